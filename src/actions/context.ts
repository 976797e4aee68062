import type { Mover } from '../core/gate/subject';
import type { Actor } from '../core/ledger/record';
import { type Refusal, refuse } from '../core/outcome';
import type { Workspace } from '../host/workspace';

/**
 * Who asks. A `person` is the editor, or the CLI on a terminal. A `script` is the CLI with no terminal and no
 * sign of an agent: it may approve a spec and land, but not judge.
 */
export type Caller =
  | { kind: 'person'; confirm: (question: string) => Promise<boolean> }
  | { kind: 'script' }
  | { kind: 'agent'; name: string }
  | { kind: 'workgate' };

export interface Context {
  ws: Workspace;
  caller: Caller;
  /** One short line for each step of long work. */
  progress?: (step: string) => void;
  /** What checks and setup print, as it comes. */
  output?: (text: string) => void;
  signal?: AbortSignal;
}

export function asWorkgate(ctx: Context): Context {
  return { ...ctx, caller: { kind: 'workgate' } };
}

export function moverOf({ kind }: Caller): Mover {
  return kind === 'script' ? 'person' : kind;
}

/** `user` is git's name for whoever is at the machine. */
export function actorOf(caller: Caller, user: string): Actor {
  if (caller.kind === 'agent') return { kind: 'agent', name: caller.name };
  return { kind: caller.kind, name: caller.kind === 'workgate' ? 'workgate' : user };
}

/** Refuses an agent, and Workgate itself. `what` opens a sentence, such as "Landing a task". */
export function unlessHuman({ caller }: Context, what: string): Refusal | undefined {
  if (moverOf(caller) === 'person') return undefined;
  return refuse(
    'needs-person',
    `${what} is for a person, not an agent.`,
    'Stop, and say that this needs a person.',
  );
}

/** Refuses all but a person who answers yes. */
export async function unlessConfirmed(
  ctx: Context,
  what: string,
  question: string,
): Promise<Refusal | undefined> {
  if (ctx.caller.kind === 'person') {
    return (await ctx.caller.confirm(question))
      ? undefined
      : refuse('declined', 'Nothing was recorded.', 'Answer y to go ahead.');
  }
  return (
    unlessHuman(ctx, what) ??
    refuse(
      'needs-terminal',
      `${what} is a person's judgment, and there is no terminal to ask on.`,
      'Run it in a terminal, or use the board in the editor.',
    )
  );
}
