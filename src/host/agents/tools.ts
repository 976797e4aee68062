import { dirname } from 'node:path';
import type { Config } from '../../core/config/schema';
import type { Seat } from '../../core/ledger/record';
import { refuse, type Outcome } from '../../core/outcome';
import type { Adapter, Invocation, Question, Reply, Session } from './adapter';
import { claude } from './claude';
import { codex } from './codex';
import { gemini } from './gemini';
import { findProgram } from './programs';

export const ADAPTERS: readonly Adapter[] = [claude, codex, gemini];

export type SeatName = keyof Config['seats'];
type Commands = Config['agents'][string];

/** An agent as the user names it: a built-in CLI, commands from config, or the one overridden by the other. */
export interface Tool {
  name: string;
  label: string;
  vendor: string;
  adapter?: Adapter;
  commands: Commands;
}

/** Built-in tools first. */
export function listTools(config: Config): Tool[] {
  const configured = new Map(Object.entries(config.agents));
  return [...new Set([...ADAPTERS.map(({ name }) => name), ...configured.keys()])].map((name) => {
    const adapter = ADAPTERS.find((each) => each.name === name);
    const commands = configured.get(name) ?? {};
    const vendor = commands.vendor ?? adapter?.vendor ?? name;
    return { name, label: adapter?.label ?? name, vendor, adapter, commands };
  });
}

/** Why a tool cannot do that job on this machine, as in "codex is not installed". Undefined if it can. */
export function whyUnavailable(tool: Tool, job: 'implement' | 'review', board: string): string | undefined {
  const own = job === 'review' ? tool.commands.review : (tool.commands.implement ?? tool.commands.headless);
  const program = own?.[0]?.replaceAll('{board}', board) ?? tool.adapter?.name;
  if (program === undefined) return `has no "${job}" command`;
  if (findProgram(program, board)) return undefined;
  return own ? `needs ${program}, which was not found` : 'is not installed';
}

/** The tools that can implement on this machine. */
export function installedTools(config: Config, board: string): Tool[] {
  return listTools(config).filter((tool) => !whyUnavailable(tool, 'implement', board));
}

export function configuredSeat(config: Config, name: SeatName): { tool?: string; model?: string } {
  const seat = config.seats[name];
  return typeof seat === 'string' ? { tool: seat } : (seat ?? {});
}

/** A model named beside one tool is never given to another. By default the fast model writes. */
export function seatOf(config: Config, name: SeatName, tool: Tool): Seat {
  const wanted = configuredSeat(config, name);
  const byDefault = tool.adapter?.models[name === 'implementer' ? 'fast' : 'strong'];
  const model = ((wanted.tool ?? tool.name) === tool.name ? wanted.model : undefined) ?? byDefault;
  return { tool: tool.name, vendor: tool.vendor, ...(model && { model }) };
}

export function findTool(config: Config, name: string): Outcome<{ tool: Tool }> {
  const tools = listTools(config);
  const tool = tools.find((each) => each.name === name);
  if (tool) return { ok: true, tool };
  return refuse(
    'unknown-agent',
    `No agent is called "${name}".`,
    `Use one of ${tools.map((each) => each.name).join(', ')}, or add it under "agents" in .workgate/config.json.`,
  );
}

/** The named tool, or with no name the first that is installed. A command from config comes before a built-in. */
export function pickTool(
  config: Config,
  board: string,
  job: 'implement' | 'review',
  name: string | undefined,
): Outcome<{ tool: Tool }> {
  if (name === undefined) {
    const usable = listTools(config).filter((each) => !whyUnavailable(each, job, board));
    const tool = usable.find((each) => !each.adapter) ?? usable[0];
    if (tool) return { ok: true, tool };
    const ways = ADAPTERS.map(({ label, install }) => `${label} (${install})`).join(', ');
    return refuse(
      'no-agent',
      'No agent CLI is installed.',
      `Install one of ${ways}, or add your own command under "agents" in .workgate/config.json.`,
    );
  }
  const found = findTool(config, name);
  if (!found.ok) return found;
  const { label, adapter } = found.tool;
  const why = whyUnavailable(found.tool, job, board);
  if (!why) return found;
  const fix = adapter
    ? `Install it with ${adapter.install}`
    : `Mend "agents.${name}" in .workgate/config.json`;
  return refuse('no-agent', `${label} ${why}.`, `${fix}, or choose another agent.`);
}

/** Fills placeholders. An argument with an empty one is dropped, and so is the flag whose value it is. */
export function expand(argv: readonly string[], values: Record<string, string | undefined>): string[] {
  const known = new Map(Object.entries(values));
  const placeholder = /\{(\w+)\}/g;
  const isEmpty = (arg: string): boolean =>
    [...arg.matchAll(placeholder)].some(([, name = '']) => known.has(name) && !known.get(name));
  const isValue = (arg: string | undefined): arg is string => arg !== undefined && !arg.startsWith('-');
  return argv
    .filter((arg, i) => {
      const next = argv[i + 1];
      return !isEmpty(arg) && !(/^-[^=]+$/.test(arg) && isValue(next) && isEmpty(next));
    })
    .map((arg) => arg.replace(placeholder, (whole, name: string) => known.get(name) ?? whole));
}

/** An override replaces a built-in's arguments, and keeps the files and environment that wire it up. */
function invocation(
  builtIn: Invocation | undefined,
  own: string[] | undefined,
  {
    board,
    cwd,
    scratch,
    promptFile,
    task,
    model,
    sessionId,
  }: Omit<Question, 'jsonSchema'> & Partial<Session>,
): Invocation {
  const values = {
    board,
    cwd,
    scratch,
    promptFile,
    promptFolder: dirname(promptFile),
    task,
    model,
    sessionId,
  };
  return { ...builtIn, argv: own ? expand(own, values) : (builtIn?.argv ?? []) };
}

export function workInvocation({ adapter, commands }: Tool, session: Session): Invocation {
  const { implement, headless, resume } = commands;
  const own =
    session.mode === 'headless'
      ? (headless ?? (session.resume ? resume : undefined) ?? implement)
      : ((session.resume ? resume : undefined) ?? implement ?? (adapter ? undefined : headless));
  return invocation(adapter?.work(session), own, session);
}

export function askInvocation({ adapter, commands }: Tool, question: Question): Invocation {
  return invocation(adapter?.ask(question), commands.review, question);
}

/** An overriding command may print its CLI's envelope or a bare answer. */
export function readReply({ adapter, commands }: Tool, stdout: string, stderr: string): Reply {
  const reply = adapter?.read(stdout, stderr);
  return reply && (reply.text || reply.error || !commands.review) ? reply : { ...reply, text: stdout };
}
