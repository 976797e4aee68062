/** How one agent CLI is told to call `workgate hook agent`. */
export interface HookFormat {
  /** The project's settings file, from the top of a checkout. */
  file: string;
  /** The event that can deny a tool call, and the tools that can change something. */
  guard: { event: string; matcher: string };
  /** The event that can send a stopping agent back. */
  stop: string;
  /** Events that are only listened to. */
  others: string[];
  /** How many of the CLI's time units make a second. */
  perSecond: number;
  /** What makes the guard's handler block the call when it fails. */
  guardKeys: object;
  /** The keys that name the command. */
  run: { command: string; commandWindows?: string };
}

const VENDORED = '.workgate/bin/workgate.cjs';

/**
 * Runs the first copy there is: the launcher's, the git hooks' (which no branch can edit), the checkout's.
 * It names no version, task or machine, because it is committed and an edit voids Codex's trust in it.
 */
const POSIX = `sh -c '${[
  'run() { [ ! -f "$1" ] || ELECTRON_RUN_AS_NODE=1 exec "${WORKGATE_NODE:-node}" "$1" hook agent; }',
  'at() { git -C "${CLAUDE_PROJECT_DIR:-.}" rev-parse --path-format=absolute "$1"; }',
  'run "$WORKGATE_CLI"',
  'run "$(at --git-common-dir)/workgate-hooks/workgate.cjs"',
  `run "$(at --show-toplevel)/${VENDORED}"`,
].join('; ')}'`;

const POWERSHELL = `node "$(git rev-parse --show-toplevel)/${VENDORED}" hook agent`;

const FILE_SERVERS = 'mcp_.*_(write_file|edit_file|move_file)';

export const HOOK_FORMATS = {
  claude: {
    file: '.claude/settings.json',
    guard: {
      event: 'PreToolUse',
      matcher: `^(Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit|${FILE_SERVERS})$`,
    },
    stop: 'Stop',
    others: ['SessionStart', 'UserPromptSubmit', 'PostToolUse', 'PermissionRequest', 'StopFailure'],
    perSecond: 1,
    guardKeys: { onFailure: 'block' },
    run: { command: POSIX },
  },
  codex: {
    file: '.codex/hooks.json',
    guard: { event: 'PreToolUse', matcher: `^(Bash|apply_patch|${FILE_SERVERS})$` },
    stop: 'Stop',
    others: ['SessionStart', 'UserPromptSubmit', 'PostToolUse', 'PermissionRequest'],
    perSecond: 1,
    guardKeys: { onFailure: 'block' },
    run: { command: POSIX, commandWindows: POWERSHELL },
  },
  gemini: {
    file: '.gemini/settings.json',
    guard: { event: 'BeforeTool', matcher: `^(run_shell_command|write_file|replace|${FILE_SERVERS})$` },
    stop: 'AfterAgent',
    others: ['SessionStart', 'BeforeAgent', 'AfterTool', 'Notification'],
    perSecond: 1000,
    // Gemini CLI reads exit 1 as a warning and any other failure as a block, whatever the event.
    ...(process.platform === 'win32'
      ? { guardKeys: {}, run: { command: POWERSHELL } }
      : { guardKeys: { command: `${POSIX} || exit 2` }, run: { command: `${POSIX} || exit 1` } }),
  },
} satisfies Record<string, HookFormat>;

export type HookedTool = keyof typeof HOOK_FORMATS;
