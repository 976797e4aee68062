import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { boardRepo, CLI } from '../../support/repo.ts';

interface Script {
  /** What the writer puts in the task's file at each launch. The reviewer approves only `right`. */
  attempts?: ('right' | 'wrong')[];
  /** More files that it writes. */
  also?: string[];
  /** It writes, and then waits for `release` before it submits. */
  held?: boolean;
}

/** A repository whose seats are taken by scripts, with a second writer to hand over to. */
export function scriptedBoard(config: object = {}) {
  const repo = boardRepo();
  const control = (name = '') => join(repo.base, 'control', name);
  const script = (name: string) => [process.execPath, join(import.meta.dirname, name)];
  const implement = [...script('writer.mjs'), CLI, control(), '{task}', '{promptFile}'];
  repo.configure({
    seats: { implementer: 'writer', reviewer: 'critic' },
    agents: {
      writer: { vendor: 'one', implement },
      understudy: { vendor: 'two', implement },
      critic: { vendor: 'three', review: [...script('reviewer.mjs'), '{task}'] },
    },
    ...config,
  });

  const direct = (id: string, { attempts = ['right'], also = [], held = false }: Script = {}) => {
    repo.write(control(`${id}.json`), JSON.stringify({ attempts, also, launches: 0 }));
    if (held) repo.write(control(`${id}.hold`), '');
  };
  let count = 0;

  return {
    repo,
    direct,
    /** Creates a task in backlog, scoped to its own file. */
    task(title: string, how?: Script, ...options: string[]) {
      const id = repo.task(title, '--scope', `src/TASK-${String(++count).padStart(3, '0')}.txt`, ...options);
      direct(id, how);
      return id;
    },
    release: (id: string) => rmSync(control(`${id}.hold`)),
    /** What the writer noted at its latest launch. */
    writer: (id: string) =>
      JSON.parse(repo.read(control(`${id}.json`))) as { launches: number; pid: number; cwd: string },
    prompt: (id: string) => repo.read(control(`${id}.prompt`)),
  };
}
