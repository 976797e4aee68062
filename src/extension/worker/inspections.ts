import type { Work } from '../../core/gate/subject';
import type { Ledger } from '../../core/ledger/ledger';
import { idSegment } from '../../core/paths';
import type { TaskHead } from '../../core/task/task';
import type { Git } from '../../host/git';
import { inspectWork } from '../../host/work/inspect';
import { topOf, treeDigest } from '../../host/work/trees';
import type { Workspace } from '../../host/workspace';
import { differing } from '../differing';

/** A task's branch, here or on a remote, or the ref that saves it. */
const TASK_REF = /\/workgate\/(?:saved\/)?([^/]+)$/;

/** Where each ref points. The checked-out branch stands for its code alone, so a board commit does not move it. */
async function readRefs(git: Git): Promise<Map<string, string>> {
  const format = '--format=%(refname) %(objectname) %(HEAD)';
  const [listed, top] = await Promise.all([
    git.text(['for-each-ref', format, 'refs/heads', 'refs/remotes', 'refs/workgate']),
    topOf(git, 'HEAD'),
  ]);
  const refs = new Map([['HEAD', treeDigest(top)]]);
  for (const [name = '', commit = '', mark] of listed.split('\n').map((line) => line.split(' ')))
    refs.set(name, mark === '*' ? 'HEAD' : commit);
  return refs;
}

/** What git said of each task's code, for display. Each answer takes many processes, so it is kept while it holds. */
export class Inspections {
  private readonly work = new Map<string, Promise<Work>>();
  private refs?: Map<string, string>;

  constructor(private readonly ws: Workspace) {}

  of(task: TaskHead, ledger: Ledger): Promise<Work> {
    const work = this.work.get(task.id) ?? inspectWork(this.ws, task, ledger);
    this.work.set(task.id, work);
    return work;
  }

  forget(id: string): void {
    this.work.delete(id);
  }

  forgetAll(): void {
    this.work.clear();
  }

  /** Forgets the tasks whose own refs moved, or all if any other did. */
  async followRefs(): Promise<void> {
    const before = this.refs;
    // A repository with no commit has no HEAD to read.
    this.refs = await readRefs(this.ws.git).catch(() => undefined);
    const owners = new Set(differing(before, this.refs).map((ref) => TASK_REF.exec(ref)?.[1]));
    if (!this.refs || owners.has(undefined)) this.forgetAll();
    for (const id of this.work.keys()) if (owners.has(idSegment(id))) this.forget(id);
  }
}
