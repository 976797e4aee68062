import { judge } from '../core/gate/judge';
import type { Reason } from '../core/gate/reason';
import { chainsOf, inQueueOrder } from '../core/graph';
import type { Task } from '../core/task/task';
import { loadBoard } from '../host/board-files';
import { namedFolder } from '../host/files';
import { readLedger } from '../host/ledger-files';
import { openNamedWorkspace, type Workspace } from '../host/workspace';
import { mainCheckout } from '../host/worktrees';
import { type Context, moverOf } from './context';
import { subjectOnPaper } from './situation';

export interface Queued {
  task: Task;
  /** Why it cannot start now; empty if it can. */
  waits: Reason[];
  /** The length of the longest chain of tasks that waits for it. */
  chain: number;
}

/** The tasks in ready, in the order to start them: by priority, then by the chain that waits behind each. */
export function queueOf({ ws, caller }: Pick<Context, 'ws' | 'caller'>, board = loadBoard(ws)): Queued[] {
  const [chains, config] = [chainsOf(board), ws.config];
  return inQueueOrder(chains, board.tasks('ready')).map((task) => {
    const subject = subjectOnPaper({ task, ledger: readLedger(ws, task.id), board }, config);
    return {
      task,
      waits: judge(subject, { to: 'active', by: moverOf(caller) }).reasons,
      chain: chains.chainBehind.get(task.id) ?? 0,
    };
  });
}

/** This board, then those that its config lists under `repositories`, each once. */
export function allWorkspaces(ws: Workspace): Workspace[] {
  const listed = ws.config.repositories.map((folder) =>
    openNamedWorkspace(namedFolder(ws.noGit ? ws.root : mainCheckout(ws), folder)),
  );
  return [...new Map([ws, ...listed].map((each) => [each.root, each])).values()];
}
