import { type State, STATES } from './task/task';

export const WORK_DIR = 'work';
export const SETTINGS_DIR = '.workgate';
export const LEDGER_DIR = '.workgate/ledger';
export const CONFIG_PATH = '.workgate/config.json';
export const ROADMAP_PATH = 'work/ROADMAP.md';
export const TEMPLATE_PATH = 'work/TASK-TEMPLATE.md';
/** Where the board lives when the base is protected (`"land": "pr"`). */
export const BOARD_BRANCH = 'workgate-board';

/** Files that can switch a git hook or an agent hook off. */
export const LOCAL_GUARDS = [
  '.claude/settings*.json',
  '.codex/**',
  '.gemini/settings.json',
  '.husky/**',
  'lefthook.y*ml',
  '.pre-commit-config.yaml',
];

export const PROTECTED_BY_DEFAULT = ['.github/workflows/**', ...LOCAL_GUARDS];

/** Board files never count as code. Paths here are from the repository's root, with forward slashes. */
export function isBoardPath(path: string): boolean {
  return /^(work|\.workgate)(\/|$)/.test(path);
}

/** Config, roles, rules and the vendored CLI. */
export function isSettingsPath(path: string): boolean {
  return path.startsWith(`${SETTINGS_DIR}/`) && !path.startsWith(`${LEDGER_DIR}/`);
}

const TASK_PATH = new RegExp(
  `^work/(${STATES.join('|')})/.*\\.[mM][dD]$(?<!/[rR][eE][aA][dD][mM][eE]\\...)`,
  's',
);

/** The state of a path that may hold a task; undefined for any other path. */
export function stateOfPath(path: string): State | undefined {
  return TASK_PATH.exec(path)?.[1] as State | undefined;
}

/** Tasks, ledgers and the roadmap. The board has its own of these, so a task branch's copies are no loss. */
export function isKeptByBoard(path: string): boolean {
  return stateOfPath(path) !== undefined || path.startsWith(`${LEDGER_DIR}/`) || path === ROADMAP_PATH;
}

/** Where a task file goes in another state. Its name and subfolder stay. */
export function pathIn(path: string, state: State): string {
  return path.replace(/^work\/[^/]+/, `${WORK_DIR}/${state}`);
}

/** An id as one safe segment of a path or a git ref. Ordinary ids are unchanged. */
export function idSegment(id: string): string {
  if (/^\w[\w-]*$/.test(id)) return id;
  return id.replace(/[^\p{L}\p{N}_.-]|(?<![\p{L}\p{N}])\.|\.(?![\p{L}\p{N}])|\.(?=lock$)|^-/gu, (character) =>
    [...new TextEncoder().encode(character)].map((byte) => `%${byte.toString(16).padStart(2, '0')}`).join(''),
  );
}

export function ledgerPath(id: string): string {
  return `${LEDGER_DIR}/${idSegment(id)}.jsonl`;
}

/** The id whose ledger a path holds; undefined for any other path. */
export function idOfLedger(path: string): string | undefined {
  const segment = /^\.workgate\/ledger\/([^/]+)\.jsonl$/.exec(path)?.[1];
  return segment?.replace(/(%[0-9a-f]{2})+/g, (run) =>
    new TextDecoder().decode(Uint8Array.from(run.slice(1).split('%'), (hex) => parseInt(hex, 16))),
  );
}

export function branchOf(id: string): string {
  return `workgate/${idSegment(id)}`;
}

/** Keeps a task's commits once its branch is gone. */
export function savedRefOf(id: string): string {
  return `refs/workgate/saved/${idSegment(id)}`;
}
