import { existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { Fault } from '../../core/outcome';
import { AGENT_MARKERS } from '../environment';
import { inside, remove } from '../files';
import type { Invocation } from './adapter';
import { findProgram } from './programs';

export interface Site {
  cwd: string;
  /** A relative program is the board's, so that a branch cannot supply its own reviewer. */
  board: string;
  env: Record<string, string>;
}

export interface Prepared {
  argv: string[];
  /** To add to Workgate's own. */
  env: NodeJS.ProcessEnv;
  stdin: string | undefined;
}

/** Lends an invocation that is ready to start, with its files in place until `run` ends. */
export async function withInvocation<T>(
  { cwd, board, env }: Site,
  build: (scratch: string) => Invocation,
  run: (prepared: Prepared) => Promise<T>,
): Promise<T> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'workgate-agent-')));
  const safe = (path: string): string => (path.startsWith(scratch) ? path : inside(cwd, relative(cwd, path)));
  const written = [scratch];
  try {
    const { argv, env: own, stdin, files = {}, folders = [] } = build(scratch);
    const [name = '', ...args] = argv;
    const program = findProgram(name, board);
    if (!program)
      throw new Fault('no-agent', `${name} was not found.`, 'Install it, or choose another agent.');
    for (const folder of folders) if (!existsSync(folder)) mkdirSync(safe(folder));
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(safe(path)), { recursive: true });
      writeFileSync(path, text, { flag: 'wx' });
      written.push(path);
    }
    // An agent CLI that sees another's markers takes itself for a nested session.
    const unmarked = Object.fromEntries(AGENT_MARKERS.map((marker) => [marker, undefined]));
    return await run({ argv: [...program, ...args], env: { ...unmarked, ...own, ...env, PWD: cwd }, stdin });
  } finally {
    written.forEach(remove);
  }
}
