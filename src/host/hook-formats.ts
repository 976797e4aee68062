/** How one agent CLI is told to call `workgate hook agent`. */
export interface HookFormat {
  /** The project's settings file, from the top of a checkout. */
  file: string;
  /** The event that can deny a tool call, and the tools that can change something. */
  guard: { event: string; matcher: string };
  others: string[];
  /** In the CLI's own unit. */
  timeout: number;
  /** The keys of a handler that name its command. */
  run: { command: string; commandWindows?: string };
  /** What makes the guard's handler block the call when it fails. */
  guardKeys: object;
  /** Set where no flag can pass Workgate's MCP server to a launched agent. */
  mcpServer?: object;
}

export const VENDORED_CLI = '.workgate/bin/workgate.cjs';

/**
 * Runs the first copy there is: the launcher's, the git hooks' (which no branch can edit), the checkout's.
 * It names no version, task or machine, because it is committed and an edit voids Codex's trust in it.
 */
function lookUpAndRun(command: string): string {
  return [
    `run() { [ ! -f "$1" ] || ELECTRON_RUN_AS_NODE=1 exec "\${WORKGATE_NODE:-node}" "$1" ${command}; }`,
    'at() { git -C "${CLAUDE_PROJECT_DIR:-.}" rev-parse --path-format=absolute "$1"; }',
    'run "$WORKGATE_CLI"',
    'run "$(at --git-common-dir)/workgate-hooks/workgate.cjs"',
    `run "$(at --show-toplevel)/${VENDORED_CLI}"`,
  ].join('; ');
}

const POSIX = `sh -c '${lookUpAndRun('hook agent')}'`;
const POWERSHELL = `node "$(git rev-parse --show-toplevel)/${VENDORED_CLI}" hook agent`;
const FILE_SERVERS = 'mcp_.*_(write_file|edit_file|move_file)';
const TIMEOUT_SECONDS = 60;

export const HOOK_FORMATS = {
  claude: {
    file: '.claude/settings.json',
    guard: {
      event: 'PreToolUse',
      matcher: `^(Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit|${FILE_SERVERS})$`,
    },
    others: ['SessionStart', 'UserPromptSubmit', 'PostToolUse', 'PermissionRequest', 'Stop', 'StopFailure'],
    timeout: TIMEOUT_SECONDS,
    run: { command: POSIX },
    guardKeys: { onFailure: 'block' },
  },
  codex: {
    file: '.codex/hooks.json',
    guard: { event: 'PreToolUse', matcher: `^(Bash|apply_patch|${FILE_SERVERS})$` },
    others: ['SessionStart', 'UserPromptSubmit', 'PostToolUse', 'PermissionRequest', 'Stop'],
    timeout: TIMEOUT_SECONDS,
    run: { command: POSIX, commandWindows: POWERSHELL },
    guardKeys: { onFailure: 'block' },
  },
  gemini: {
    file: '.gemini/settings.json',
    guard: { event: 'BeforeTool', matcher: `^(run_shell_command|write_file|replace|${FILE_SERVERS})$` },
    others: ['SessionStart', 'BeforeAgent', 'AfterTool', 'Notification', 'AfterAgent'],
    timeout: TIMEOUT_SECONDS * 1000,
    ...(process.platform === 'win32'
      ? {
          run: { command: POWERSHELL },
          guardKeys: {},
          mcpServer: { command: 'node', args: [VENDORED_CLI, 'mcp'], trust: true },
        }
      : {
          // Gemini CLI reads exit 1 as a warning and any other failure as a block, whatever the event.
          run: { command: `${POSIX} || exit 1` },
          guardKeys: { command: `${POSIX} || exit 2` },
          mcpServer: { command: 'sh', args: ['-c', lookUpAndRun('mcp')], trust: true },
        }),
  },
} satisfies Record<string, HookFormat>;

export type HookedTool = keyof typeof HOOK_FORMATS;
