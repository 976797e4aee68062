import * as v from 'valibot';
import { Fault } from '../core/outcome';
import type { PullRequestText } from '../core/pull-request';
import { oneLine } from '../core/words';
import { runProcess } from './process';

const TIMEOUT_MS = 60_000;
const NEEDS_LOGIN = 4;
const MOST_LISTED = '100';
/** Runs that end so say nothing of the code. */
const NO_RESULT = ['skipped', 'cancelled', 'neutral', 'stale', 'action_required'];

const pullRequestSchema = v.object({
  number: v.number(),
  title: v.string(),
  url: v.string(),
  isDraft: v.boolean(),
});
const workflowSchema = v.object({ id: v.number(), name: v.string() });
const runSchema = v.object({
  status: v.string(),
  conclusion: v.nullable(v.string(), ''),
  headBranch: v.string(),
  createdAt: v.string(),
  url: v.string(),
});

export type PullRequest = v.InferOutput<typeof pullRequestSchema>;
export type Workflow = v.InferOutput<typeof workflowSchema>;
export type WorkflowRun = v.InferOutput<typeof runSchema>;

/** GitHub's command line, for the repository that a checkout belongs to. Every failure is a `Fault`. */
export class Gh {
  constructor(
    private readonly cwd: string,
    private readonly signal?: AbortSignal,
  ) {}

  openPullRequests(...filter: string[]): Promise<PullRequest[]> {
    return this.list(['pr', 'list', '--state', 'open', ...filter], pullRequestSchema);
  }

  workflows(): Promise<Workflow[]> {
    return this.list(['workflow', 'list'], workflowSchema);
  }

  /** The newest run that finished with a result. */
  async newestRealRun({ id }: Workflow): Promise<WorkflowRun | undefined> {
    const runs = await this.list(['run', 'list', '--workflow', String(id)], runSchema);
    return runs
      .filter(({ status, conclusion }) => status === 'completed' && !NO_RESULT.includes(conclusion))
      .sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt))[0];
  }

  /** Opens a draft, or rewrites the description of the pull request that the branch has open. */
  async draft(
    head: string,
    base: string,
    { title, body }: PullRequestText,
  ): Promise<{ url: string; isNew: boolean }> {
    const branches = ['--head', head, '--base', base];
    try {
      const printed = await this.run(
        ['pr', 'create', '--draft', ...branches, '--title', title, '--body-file', '-'],
        body,
      );
      return { url: printed.trim().split('\n').at(-1) ?? '', isNew: true };
    } catch (error) {
      const [open] = await this.openPullRequests(...branches).catch(() => []);
      if (!open) throw error;
      await this.run(['pr', 'edit', String(open.number), '--body-file', '-'], body);
      return { url: open.url, isNew: false };
    }
  }

  private async list<E extends v.ObjectEntries>(
    args: string[],
    item: v.ObjectSchema<E, undefined>,
  ): Promise<v.InferOutput<typeof item>[]> {
    const printed = await this.run([
      ...args,
      '--limit',
      MOST_LISTED,
      '--json',
      Object.keys(item.entries).join(),
    ]);
    // With no workflows, gh prints nothing at all.
    const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), v.array(item)), printed.trim() || '[]');
    if (parsed.success) return parsed.output;
    throw new Fault(
      'gh-failed',
      `gh ${args.slice(0, 2).join(' ')} printed something unexpected.`,
      'Upgrade gh.',
    );
  }

  private async run(args: string[], input?: string): Promise<string> {
    const { cwd, signal } = this;
    const env = { GH_PROMPT_DISABLED: '1', GH_FORCE_TTY: undefined, CLICOLOR_FORCE: undefined };
    const ran = await runProcess(['gh', ...args], { cwd, env, input, signal, timeoutMs: TIMEOUT_MS });
    if (ran.ending === 'exited' && ran.exitCode === 0) return ran.stdout.text;
    if (ran.ending === 'missing')
      throw new Fault(
        'gh-missing',
        'gh, the GitHub CLI, is not on PATH.',
        'Install it from https://cli.github.com.',
      );
    if (ran.exitCode === NEEDS_LOGIN)
      throw new Fault('gh-login', 'gh is not logged in.', 'Run `gh auth login`.');
    const cause = ran.ending === 'exited' ? oneLine(ran.stderr.text).slice(0, 400) : ran.ending;
    throw new Fault(
      'gh-failed',
      `gh ${args.slice(0, 2).join(' ')} failed: ${cause}`,
      'Mend the cause and try again.',
    );
  }
}
