import { judge } from '../core/gate/judge';
import { command, type KnownWork, type Subject } from '../core/gate/subject';
import { lastOf } from '../core/ledger/history';
import { Fault, type Outcome, reasonOf, type Refusal, refuse } from '../core/outcome';
import { pullRequestText, type PullRequestText } from '../core/pull-request';
import type { Task } from '../core/task/task';
import { shellWord, some } from '../core/words';
import { fetchBranch, type RemoteBranch, remoteOf } from '../host/board-branch';
import { whyNotWritable } from '../host/commit/readiness';
import { Gh } from '../host/gh';
import { isParted } from '../host/parted';
import { fetchBase } from '../host/remote';
import type { Workspace } from '../host/workspace';
import { mainCheckout, worktreeOf } from '../host/worktrees';
import type { Context } from './context';
import { decide } from './decide';
import { share } from './share';
import { situationOf, subjectOf } from './situation';

export interface Opened {
  task: Task;
  url: string;
  /** False when the branch had a pull request open, whose notes were rewritten. */
  isNew: boolean;
  warnings: string[];
}

interface Described extends PullRequestText {
  subject: Subject;
  work: KnownWork;
}

/** A pull request's title and reviewer notes. Uses no network, and writes nothing. */
export async function describePullRequest({ ws }: Context, ref: string): Promise<Outcome<Described>> {
  const subject = await subjectOf(ws, await situationOf(ws, ref), 'done');
  const { work } = subject;
  if (work.kind === 'unknown') return { ok: false, reasons: [work.reason] };
  return {
    ok: true,
    subject,
    work,
    ...pullRequestText(subject, work, judge(subject, { to: 'done', by: 'workgate' })),
  };
}

/** Pushes the task's branch and opens a draft pull request, or brings the open one up to date. */
export async function openPullRequest(ctx: Context, ref: string): Promise<Outcome<Opened>> {
  const { ws, progress, signal } = ctx;
  const blocked = await whyNotWritable(ws, ref);
  if (blocked) return blocked;
  await fetchBase(ws);
  const described = await describePullRequest(ctx, ref);
  if (!described.ok) return described;
  const { subject, work } = described;
  const { task, ledger } = subject;
  if (work.branch === undefined)
    return refuse('no-branch', `${task.id} has no branch.`, `Give it one with ${command('start', task)}.`);
  const unfit = whyNotProposable(task, work);
  if (unfit) return unfit;

  const base = await remoteOf(ws, work.base);
  const last = lastOf(ledger, 'pr-opened');
  // The pull request's CI looks for the approval on the remote's board, so that goes first.
  const shared = isParted(ws) ? await share(ctx) : undefined;
  if (shared?.ok === false) return shared;
  progress?.(`Pushing ${work.branch}`);
  const { pushCommit } = await import('../host/push');
  const checkout = worktreeOf(ws, task.id)?.top ?? mainCheckout(ws);
  await pushCommit(checkout, work.commit, { remote: base.remote, branch: work.branch }, last?.commit);
  const warnings = await extraCommits(ws, work, base);

  progress?.('Opening the pull request');
  const { branch } = work;
  const { url, isNew } = await new Gh(checkout, signal)
    .draft(branch, base.branch, described)
    .catch((error: unknown) => {
      const { code, message, fix } = reasonOf(error);
      const byHand = `Or open the pull request by hand: ${command('pr', task, '--print')} gives its text.`;
      throw new Fault(code, `${branch} is pushed, but has no pull request. ${message}`, `${fix} ${byHand}`);
    });
  const { code, commit, from } = work;
  const recorded = await decide(ctx, task.id, () =>
    last?.url === url && last.commit === commit
      ? undefined
      : {
          summary: `${isNew ? 'open' : 'update'} ${url}`,
          events: [{ type: 'pr-opened', code, commit, from, url }],
        },
  );
  const after = recorded.ok && isParted(ws) ? await share(ctx) : recorded;
  if (!after.ok) warnings.push(...after.reasons.map(({ message }) => message));
  return { ok: true, task, url, isNew, warnings };
}

/** What a move to done comes to while a protected base lacks the change: its pull request, and a reason to wait. */
export async function awaitMerge(ctx: Context, ref: string): Promise<Refusal> {
  const opened = await openPullRequest(ctx, ref);
  if (!opened.ok) return opened;
  return refuse(
    'not-merged',
    `${opened.task.id} passes the gate, and stays in ${opened.task.state} until its pull request is merged: ${opened.url}`,
    'Mark it ready and merge it. Then move the task to done again, or run `workgate sync`.',
  );
}

function whyNotProposable(task: Task, { uncommitted, paths, landing, base }: KnownWork): Refusal | undefined {
  if (uncommitted.length > 0) {
    const message = `${task.id} has work that is not committed: ${some(uncommitted)}.`;
    return refuse('uncommitted', message, `Commit it, or run ${command('submit', task)}.`);
  }
  if (paths.length === 0)
    return refuse('no-change', `${task.id} has changed nothing yet.`, 'Do the work first.');
  return landing.kind === 'present'
    ? refuse('already-merged', `${base} holds the change already.`, 'It needs no pull request.')
    : undefined;
}

/** A branch that was cut from a local base carries whatever that base has not pushed. */
async function extraCommits(
  ws: Workspace,
  { from, base }: KnownWork,
  published: RemoteBranch,
): Promise<string[]> {
  if (isParted(ws) || from === undefined) return [];
  const tip = await fetchBranch(ws, published);
  if (tip !== undefined && (await ws.git.isAncestor(from, tip))) return [];
  const push = `git push ${shellWord(published.remote)} ${shellWord(published.branch)}`;
  return [
    `The pull request also shows commits of ${base} that ${published.remote} lacks. \`${push}\` takes them out.`,
  ];
}
