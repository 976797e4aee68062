import type { LaunchMode } from '../../core/agent/live';
import type { Usage } from '../../core/ledger/record';

interface Request {
  cwd: string;
  /** The board's checkout. */
  board: string;
  /** A temporary folder of this run's own, for settings and schemas. */
  scratch: string;
  prompt: string;
  /** In a folder that holds nothing else, so that an agent can be let in to read it. */
  promptFile: string;
  task?: string;
  model?: string;
}

/** An agent at work: the implementer or the planner. */
export interface Session extends Request {
  mode: LaunchMode;
  sessionId?: string;
  /** Continue `sessionId` rather than begin it. */
  resume: boolean;
  /** Starts Workgate's MCP server. */
  mcp: { command: string; args: string[]; env: Record<string, string> };
}

/** One read-only question with a JSON answer: a review, a specialist's report, a draft's score. */
export interface Question extends Request {
  jsonSchema: object;
}

/** A process to run. */
export interface Invocation {
  argv: string[];
  env?: Record<string, string>;
  /** What it reads when it has no terminal. Defaults to the prompt. */
  stdin?: string;
  /** Written for the length of the run, by absolute path. */
  files?: Record<string, string>;
  folders?: string[];
}

/** What a run without a terminal printed, out of its CLI's envelope. */
export interface Reply {
  text: string;
  /** Set when the CLI reports a failure, whatever its exit code. */
  error?: string;
  sessionId?: string;
  usage?: Usage;
}

/** All that Workgate knows of one agent CLI. Adapters build and read; they run nothing. */
export interface Adapter {
  /** Its name in config, and its program. */
  name: string;
  label: string;
  vendor: string;
  install: string;
  /** Only names that stay valid across the vendor's releases. */
  models: { fast?: string; strong?: string };
  /** Whether a new session takes its id from us. Otherwise a hook or the reply tells it. */
  takesSessionId: boolean;
  /** Globs of the files in a checkout that instruct or configure it. */
  steering: string[];
  work(session: Session): Invocation;
  ask(question: Question): Invocation;
  read(stdout: string, stderr: string): Reply;
}

/** A flag and its value, or nothing. */
export function flag(name: string, value: string | undefined): string[] {
  return value === undefined ? [] : [name, value];
}

/** The opening message in a terminal, where stdin is the user's. */
export function pointerTo(promptFile: string): string {
  return `Read ${promptFile} in full and do what it says.`;
}
