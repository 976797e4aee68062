import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { reasonOf } from '../core/outcome';
import { nextState } from '../core/task/task';
import { plural } from '../core/words';
import { coalesced } from './coalesce';
import type { Boards } from './model/boards';
import type { Entry } from './model/repository';
import { type Tally, tallyOf } from './model/tally';
import { plain } from './text';

interface Indication {
  icon: string;
  text: string;
  tooltip: string[];
  tone?: 'error' | 'warning';
  /** The task whose reasons a click shows. Without one it lists the board's. */
  about?: Entry;
}

const PACE_MS = 50;

function invalidDone({ invalid }: Tally): Indication | undefined {
  const [first] = invalid;
  if (!first) return undefined;
  const text = invalid.length === 1 ? `${first.task.id} invalid done` : `${invalid.length} invalid done`;
  const standing = first.repo.standing(first);
  const tooltip = standing?.kind === 'invalid' ? standing.reasons.map(({ message }) => message) : [];
  return { icon: 'error', text: `${text}: move back`, tooltip, tone: 'error' };
}

function working({ busy }: Tally): Indication | undefined {
  const lines = busy.map(({ repo, task }) => `${task.id}: ${repo.progress(task.id)?.label ?? ''}`);
  const text = lines.length > 1 ? `Working on ${lines.length} tasks` : lines[0];
  return text === undefined ? undefined : { icon: 'sync~spin', text: text.slice(0, 48), tooltip: lines };
}

async function ofTask(about: Entry): Promise<Indication> {
  const { repo, task } = about;
  const to = nextState(task.state);
  if (to === undefined) {
    return repo.standing(about)?.kind === 'unverified'
      ? {
          icon: 'unverified',
          text: `${task.id} unverified`,
          tooltip: ['Done before Workgate, or imported.'],
          about,
        }
      : { icon: 'pass-filled', text: `${task.id} done`, tooltip: ['It passed the done gate.'], about };
  }
  const { ok, reasons } = await repo.gate(about, to);
  const tooltip = reasons.map(({ message }) => message);
  return ok
    ? { icon: 'pass', text: `${task.id} can move to ${to}`, tooltip: [`It passes the ${to} gate.`], about }
    : {
        icon: 'lock',
        text: `${task.id} held from ${to}: ${plural(reasons.length, 'reason')}`,
        tooltip,
        about,
      };
}

function ofBoard({ passing, held }: Tally): Indication {
  const tooltip = [
    `Of the tasks in review, ${passing.length} pass the done gate and ${held.length} are held.`,
  ];
  return { icon: 'shield', text: `${passing.length} pass, ${held.length} held`, tooltip };
}

function withWarnings(shown: Indication, { unarmed, notices, busy }: Tally): Indication {
  const warnings = [...notices, ...unarmed].map(({ message }) => message);
  if (warnings.length === 0) return shown;
  const text =
    unarmed.length > 0 && !shown.tone && busy.length === 0 ? `${shown.text}, gate not armed` : shown.text;
  return { ...shown, text, tooltip: [...shown.tooltip, ...warnings], tone: shown.tone ?? 'warning' };
}

/** The gate indicator, and the context keys that menus go by. */
export function showGateStatus(boards: Boards, log: vscode.LogOutputChannel): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('gate', vscode.StatusBarAlignment.Left);
  item.name = 'Workgate';
  const keys = new Map<string, boolean>();
  const setContext = (name: string, value: boolean): void => {
    if (keys.get(name) !== value)
      void vscode.commands.executeCommand('setContext', `workgate.${name}`, value);
    keys.set(name, value);
  };

  async function draw(): Promise<void> {
    const { repositories } = boards;
    const uri = vscode.window.activeTextEditor?.document.uri;
    const tally = tallyOf(repositories);
    setContext('hasBoard', repositories.length > 0);
    setContext(
      'queueRunning',
      repositories.some(({ queueRunning }) => queueRunning),
    );
    setContext('busy', tally.busy.length > 0);
    setContext('taskInEditor', Boolean(uri && boards.byUri(uri)));
    if (repositories.length === 0) {
      item.hide();
      return;
    }

    const inEditor = uri && boards.taskOf(uri);
    const main = invalidDone(tally) ?? working(tally) ?? (inEditor ? await ofTask(inEditor) : ofBoard(tally));
    const { icon, text, tooltip, tone, about } = withWarnings(main, tally);
    item.text = `$(${icon}) ${plain(text)}`;
    item.tooltip = tooltip.slice(0, 12).join('\n');
    item.accessibilityInformation = { label: `Workgate: ${text}`, role: 'button' };
    item.backgroundColor = tone && new vscode.ThemeColor(`statusBarItem.${tone}Background`);
    item.command = about
      ? { title: 'Explain Gate', command: 'workgate.explainGate', arguments: [{ key: about.key }] }
      : 'workgate.showStatus';
    item.show();
    await sleep(PACE_MS);
  }

  const refresh = coalesced(draw, (error) => log.warn(`The status bar: ${reasonOf(error).message}`));
  return vscode.Disposable.from(
    item,
    boards.onDidChange(refresh),
    vscode.window.onDidChangeActiveTextEditor(refresh),
  );
}
