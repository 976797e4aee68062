import * as vscode from 'vscode';
import { Fault } from '../../core/outcome';
import { isBefore, type State, STATES } from '../../core/task/task';
import { type Action, parseToHost } from '../../protocol';
import type { Entry, Host } from '../api';
import { plain } from '../text';
import { taskIn } from './register';

type Offer = (entry: Entry) => boolean;

export const isIn =
  (...states: State[]): Offer =>
  ({ task }) =>
    states.includes(task.state);

export const isOpen: Offer = ({ task }) => task.state !== 'done';
export const isUnderWay = isIn('active', 'review');
const hasAgent: Offer = ({ repo, task }) => repo.agent(task.id) !== undefined;

/** Commands that do just what a button on the card does, and the tasks that each offers to pick from. */
const BUTTONS: Record<string, [Action, Offer?]> = {
  openTask: [{ do: 'edit-task' }],
  moveBack: [{ do: 'move-back' }, (entry) => entry.repo.standing(entry)?.kind === 'invalid'],
  approveSpec: [{ do: 'approve-spec' }, isOpen],
  startAgent: [{ do: 'start' }, isOpen],
  showAgent: [{ do: 'show-agent' }, hasAgent],
  resumeAgent: [{ do: 'resume' }, (entry) => isUnderWay(entry) && hasAgent(entry)],
  handOver: [{ do: 'hand-over' }, isUnderWay],
  check: [{ do: 'check' }, isUnderWay],
  submit: [{ do: 'submit' }, isUnderWay],
  runReviewer: [{ do: 'run-reviewer' }, isIn('review')],
  reviewMyself: [{ do: 'review-myself' }, isUnderWay],
  sendBack: [{ do: 'send-back' }, isUnderWay],
  attest: [{ do: 'attest' }, isUnderWay],
  override: [{ do: 'override' }, isOpen],
  cancel: [{ do: 'cancel' }, ({ repo, task }) => repo.progress(task.id)?.cancellable === true],
};

/** Each column says beforehand whether it would take the task. */
async function pickState(entry: Entry): Promise<State | undefined> {
  const { repo, task } = entry;
  await repo.ask('lookAgain', entry.key);
  const choices = STATES.filter((state) => state !== task.state).map(async (state) => {
    if (isBefore(state, task.state)) return { label: `$(arrow-left) ${state}`, state };
    const [first] = (await repo.gate(entry, state)).reasons;
    return {
      label: `$(${first ? 'lock' : 'pass'}) ${state}`,
      description: first && plain(first.message),
      state,
    };
  });
  const title = plain(`Move ${task.id} from ${task.state}`);
  return (await vscode.window.showQuickPick(Promise.all(choices), { title }))?.state;
}

async function pickStrays(entry: Entry): Promise<string[] | undefined> {
  const { reasons } = await entry.repo.gate(entry, 'done');
  const remedies = reasons.flatMap((reason) => reason.remedies ?? []);
  const paths = remedies.flatMap((remedy) => (remedy.do === 'accept' ? remedy.paths : []));
  if (paths.length === 0) {
    throw new Fault(
      'nothing-to-accept',
      `${entry.task.id} changes nothing outside its scope.`,
      'There is nothing to accept.',
    );
  }
  const items = paths.map((path) => ({ label: plain(path), path, picked: true }));
  const title = plain(`Let ${entry.task.id} change these files`);
  return (await vscode.window.showQuickPick(items, { title, canPickMany: true }))?.map(({ path }) => path);
}

export function registerTaskCommands(host: Host): void {
  for (const [name, [action, offer]] of Object.entries(BUTTONS)) {
    host.taskCommand(name, (entry) => host.act(entry, action), offer);
  }
  host.taskCommand('explainGate', (entry) => host.reveal(entry, 'gate'));
  host.taskCommand('move', async (entry) => {
    const to = await pickState(entry);
    if (to) await host.act(entry, { do: 'move', to });
  });
  host.taskCommand(
    'accept',
    async (entry) => {
      const paths = await pickStrays(entry);
      if (paths?.length) await host.act(entry, { do: 'accept', paths });
    },
    isUnderWay,
  );
  host.command('act', async (key, action) => {
    await host.boards.read();
    const message = parseToHost({ type: 'act', request: 0, key, action });
    const entry = taskIn(host.boards, message);
    if (entry && message.type === 'act') await host.act(entry, message.action);
  });
}
