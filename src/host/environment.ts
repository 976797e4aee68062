/** Git sets these for its hooks. Passed on, they would point a child's git at the wrong checkout. */
const GIT_LOCATION = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|\w+_PATHSPECS|DIFF_OPTS)$/;

/** The environment for a program that Workgate starts. */
export function childEnvironment(extra: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !GIT_LOCATION.test(name) && name !== 'ELECTRON_RUN_AS_NODE',
  );
  return { ...Object.fromEntries(inherited), ...extra };
}

/** Workgate's own seat variable, then what the agent CLIs set for the commands that they run. */
export const AGENT_MARKERS = [
  'WORKGATE_SEAT',
  'CLAUDECODE',
  'CLAUDE_CODE_ENTRYPOINT',
  'CODEX_THREAD_ID',
  'CODEX_SANDBOX',
  'CODEX_SANDBOX_NETWORK_DISABLED',
  'GEMINI_CLI',
];

/** The seat, or else the name, of the agent that this process runs under. Undefined if there is none. */
export function agentIn(env: NodeJS.ProcessEnv): string | undefined {
  const marker = AGENT_MARKERS.find((name) => env[name]);
  return marker === 'WORKGATE_SEAT' ? env[marker] : marker?.split(/CODE$|_/)[0]?.toLowerCase();
}
