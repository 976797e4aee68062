import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { Landed } from '../actions/land';
import type { Reason } from '../core/gate/reason';
import { lastOf } from '../core/ledger/history';
import { Fault, type Outcome, reasonOf } from '../core/outcome';
import { isBefore, type State } from '../core/task/task';
import { logFileOf } from '../host/checks';
import { inside } from '../host/files';
import { type Action, cardKey } from '../protocol';
import { wordingOf } from '../wording';
import type { Agents } from './agents';
import type { Native } from './api';
import type { Call, Jobs, Result } from './jobs';
import type { Entry } from './model/repository';
import type { BoardPanel } from './panel/panel';
import { askText } from './prompts';
import { parseRevision } from './revision';
import type { ActionName } from './runner/actions';
import { plain } from './text';

/** Resolves to the reasons for a refusal, and to none when it is done or the user dismissed it. Never rejects. */
export type Act = (entry: Entry, action: Action) => Promise<Reason[]>;

interface Parts {
  jobs: Jobs;
  agents: Agents;
  panel: BoardPanel;
  native: Native;
}

async function openFile(uri: vscode.Uri, line?: number): Promise<void> {
  const selection = line === undefined ? undefined : new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.window.showTextDocument(uri, { selection });
}

function openLog({ repo }: Entry, log: string): Promise<void> {
  const file = repo.ws && logFileOf(repo.ws, { log });
  if (file && existsSync(file)) return openFile(vscode.Uri.file(file));
  throw new Fault(
    'no-log',
    'This clone does not have that log.',
    'Logs stay on the machine that ran the check.',
  );
}

function openPullRequest({ repo, task }: Entry): unknown {
  // The ledger is a file that anyone may edit, so nothing but a web address is opened.
  const url = lastOf(repo.ledger(task.id), 'pr-opened')?.url ?? '';
  if (/^https?:\/\//.test(url)) return vscode.env.openExternal(vscode.Uri.parse(url));
  throw new Fault('no-pull-request', `${task.id} has no pull request on record.`, 'Open one.');
}

/** For what went well, and left something that the card does not show. */
function mention(headline: string, remarks: string[]): void {
  if (remarks.length > 0) void vscode.window.showInformationMessage(plain([headline, ...remarks].join(' ')));
}

function otherTask({ repo }: Entry, id: string): Entry {
  const other = repo.find(id);
  if (!other) throw new Fault('unknown-task', `There is no task ${id}.`, 'Correct depends_on.');
  return other;
}

/** Where an invalid done came from, as its standing says. */
function wayBack(entry: Entry): State {
  const standing = entry.repo.standing(entry);
  const remedies =
    standing?.kind === 'invalid' ? standing.reasons.flatMap((reason) => reason.remedies ?? []) : [];
  return remedies.find((remedy) => remedy.do === 'move')?.to ?? 'review';
}

type InEditor = Extract<
  Action,
  {
    do:
      | `edit-${string}`
      | `open-${string}`
      | 'show-task'
      | 'review-myself'
      | 'answer'
      | 'attend'
      | 'cancel'
      | 'sync';
  }
>;

/** What is no job on the task: it opens or shows something, or is about the whole board. */
function actInEditor({ jobs, panel, native }: Parts, entry: Entry, action: InEditor): unknown {
  const { repo } = entry;
  switch (action.do) {
    case 'edit-task':
      return openFile(entry.uri, action.line);
    case 'edit-file':
      inside(repo.root, action.path);
      return openFile(repo.uriOf(action.path));
    case 'open-log':
      return openLog(entry, action.log);
    case 'open-diff':
      return native.openDiff(entry, action.sinceLastRound);
    case 'open-finding':
      return native.openFinding(entry, action.finding);
    case 'open-commit':
      return native.openCommit(entry, action.commit);
    case 'open-pull-request':
      return openPullRequest(entry);
    case 'sync':
      return vscode.commands.executeCommand('workgate.sync', { repo: repo.id });
    case 'attend':
      return native.attend(entry);
    case 'show-task':
      panel.reveal(otherTask(entry, action.id), 'gate');
      break;
    case 'review-myself':
      panel.reveal(entry, 'review');
      break;
    case 'answer':
      panel.reveal(entry, 'findings');
      break;
    case 'cancel':
      jobs.cancel(entry);
  }
  return undefined;
}

function afterLanding(outcome: Outcome<Landed>): Outcome | undefined {
  if (outcome.ok) {
    mention(`${outcome.task.id} is done.`, outcome.leftOver);
    return outcome;
  }
  // With a protected base, a pull request that waits for its merge is the move's good end.
  const [reason] = outcome.reasons;
  if (reason?.code !== 'not-merged') return outcome;
  mention(reason.message, [reason.fix]);
  return undefined;
}

async function perform(parts: Parts, entry: Entry, action: Action): Promise<Outcome | undefined> {
  const { jobs, agents } = parts;
  const { task } = entry;
  // Of two files with one id, only the path says which is meant.
  const ref = entry.key === cardKey(entry.repo.id, task.id) ? task.id : task.path;
  const run = <Name extends ActionName>(...call: Call<Name>): Result<Name> =>
    jobs.runOn(entry, wordingOf(action).doing ?? '', ...call);

  switch (action.do) {
    case 'move':
      if (action.to === 'done') return afterLanding(await run('landTask', ref));
      return action.to === 'active' && isBefore(task.state, 'active')
        ? agents.start(entry)
        : run('moveTask', ref, action.to);
    case 'move-back':
      return run('moveTask', ref, wayBack(entry));
    case 'approve-spec':
      return run('approveSpec', ref, task.specDigest);
    case 'check':
      return run('runTaskChecks', ref);
    case 'submit': {
      const submitted = await run('submitTask', ref);
      if (submitted.ok && submitted.warning !== undefined)
        mention(`${task.id} is in review.`, [submitted.warning]);
      return submitted;
    }
    case 'run-reviewer':
      return run('reviewTask', ref);
    case 'accept':
      return run('acceptPaths', ref, action.paths);
    case 'reply':
      return run('answerFinding', ref, action.finding, { kind: action.kind, text: action.text });
    case 'verdict': {
      const { approve, criteria, note, revision } = action;
      const verdict = approve ? 'approve' : 'changes-requested';
      return run('giveVerdict', ref, { verdict, criteria, note, shown: parseRevision(revision) });
    }
    case 'attest': {
      const note = await askText(`Attest ${task.id}`, 'How did you test this code?');
      return note === undefined ? undefined : run('attest', ref, note);
    }
    case 'override': {
      const prompt =
        'Why may it go on? This lifts a freeze, a collision or a spent rerun, and goes on record.';
      const reason = await askText(`Override ${task.id}`, prompt);
      return reason === undefined ? undefined : run('override', ref, reason);
    }
    case 'start':
      return agents.start(entry);
    case 'resume':
    case 'send-back':
      return agents.resume(entry, wordingOf(action).doing ?? '');
    case 'hand-over':
      return agents.handOver(entry);
    case 'show-agent':
      return agents.show(entry);
    default:
      await actInEditor(parts, entry, action);
      return undefined;
  }
}

function unsavedEdits({ uri, task }: Entry): Reason[] {
  const isEdited = vscode.workspace.textDocuments.some(
    (open) => open.isDirty && open.uri.fsPath === uri.fsPath,
  );
  const message = `${task.id} has unsaved edits, and the gate reads only what is saved.`;
  return isEdited
    ? [{ code: 'unsaved', message, fix: 'Save the file.', remedies: [{ do: 'edit-task' }] }]
    : [];
}

/** Adds what the editor knows and the gate cannot. */
export function explained(entry: Entry, reasons: Reason[]): Reason[] {
  const asksForEdit = reasons.some(({ remedies }) => remedies?.some((remedy) => remedy.do === 'edit-task'));
  return asksForEdit ? [...reasons, ...unsavedEdits(entry)] : reasons;
}

/** The one place where a button, a drop, a menu and a command become an action. */
export async function act(parts: Parts, entry: Entry, action: Action): Promise<Reason[]> {
  try {
    const outcome = await perform(parts, entry, action);
    return outcome?.ok === false ? explained(entry, outcome.reasons) : [];
  } catch (error) {
    return [reasonOf(error)];
  }
}
