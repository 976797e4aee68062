import * as z from 'zod';
import { answerFinding } from '../actions/answer';
import { runTaskChecks } from '../actions/check';
import type { Context } from '../actions/context';
import { failureLogs } from '../actions/failed-checks';
import { listTasks } from '../actions/list';
import { newTask } from '../actions/new';
import { logNote, tickTodo } from '../actions/note';
import { orient } from '../actions/orient';
import { showTask } from '../actions/show';
import { submitTask } from '../actions/submit';
import { Fault, type Outcome } from '../core/outcome';
import { taskJson } from '../core/task/json';
import { PRIORITIES, STATES } from '../core/task/task';

/** The task that the agent works on, if it has one. */
export type ToolContext = Context & { task: string | undefined };

export interface Tool {
  description: string;
  input: z.ZodObject;
  readOnly?: true;
  /** Text goes to the agent as it is, and an outcome as JSON. */
  run(ctx: ToolContext, input: never): Promise<Outcome | string>;
}

const MAX_LISTED = 100;

function tool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  run: (ctx: ToolContext, input: z.infer<z.ZodObject<Shape>>) => Promise<Outcome | string>,
): Tool {
  return { description, input: z.strictObject(shape), run };
}

const reading = (definition: Tool): Tool => ({ ...definition, readOnly: true });

const id = z.coerce.string().optional().describe('Defaults to your task');
const texts = z.array(z.string()).optional();

function refOf(ctx: ToolContext, given: string | undefined): string {
  const ref = given ?? ctx.task;
  if (ref !== undefined) return ref;
  throw new Fault(
    'usage',
    'You have no task of your own, so this needs an id.',
    'The list tool shows the ids.',
  );
}

/** All that an agent may do. A person's judgments, approving a spec and landing have no tool. */
export const TOOLS: Record<string, Tool> = {
  orient: reading(
    tool(
      'Start here. Your task, its state, open findings and the next step; with no task, the board and its queue.',
      { id },
      async (ctx, input) => {
        const oriented = await orient(ctx, input.id ?? ctx.task);
        return oriented.ok ? oriented.text : oriented;
      },
    ),
  ),

  list: reading(
    tool(
      `List tasks, ${MAX_LISTED} at most.`,
      {
        state: z.enum(STATES).optional(),
        search: z.string().optional().describe('Words that the task must hold'),
      },
      async (ctx, filter) => {
        const found = await listTasks(ctx, filter);
        const tasks = found
          .slice(0, MAX_LISTED)
          .map((task) => ({ id: task.id, title: task.title, state: task.state }));
        return { ok: true, total: found.length, tasks };
      },
    ),
  ),

  show: reading(
    tool('One task: its file, branch, worktree and every finding.', { id }, async (ctx, input) => {
      const { task, text, branch, worktree, findings } = await showTask(ctx, refOf(ctx, input.id));
      return { ok: true, ...taskJson(task), branch, worktree, findings, text };
    }),
  ),

  new: tool(
    'Draft a task in the backlog. A person approves it.',
    {
      title: z.string(),
      spec: z.string().optional().describe('What and why'),
      criteria: texts.describe('Each one checkable by a stranger'),
      scope: texts.describe('Globs that it may change'),
      mustNotTouch: texts,
      dependsOn: texts,
      todos: texts,
      role: z.string().optional(),
      parent: z.string().optional(),
      priority: z.enum(PRIORITIES).optional(),
    },
    async (ctx, draft) => {
      const created = await newTask(ctx, draft);
      return created.ok ? { ok: true, id: created.task.id, path: created.task.path } : created;
    },
  ),

  log: tool(
    "Add a line to a task's log: a decision, or why you are stuck.",
    { id, text: z.string() },
    async (ctx, input) => {
      const noted = await logNote(ctx, refOf(ctx, input.id), input.text);
      return noted.ok ? { ok: true, id: noted.id, waits: noted.waits } : noted;
    },
  ),

  todo: tool(
    'Tick a todo.',
    { id, n: z.int().min(1).max(9999).describe('Its number, from 1') },
    async (ctx, input) => {
      const noted = await tickTodo(ctx, refOf(ctx, input.id), input.n);
      return noted.ok ? { ok: true, id: noted.id, todos: noted.task?.todos, waits: noted.waits } : noted;
    },
  ),

  check: tool(
    "Run the project's checks on the task's code, uncommitted edits included.",
    { id },
    async (ctx, input) => {
      const { results = [], ...checked } = await runTaskChecks(ctx, refOf(ctx, input.id));
      const checks = results.map(({ check, status }) => ({ name: check.name, status }));
      return checked.ok
        ? { ok: true, checks }
        : { ok: false, reasons: checked.reasons, checks, logs: failureLogs(ctx.ws, results) };
    },
  ),

  submit: tool(
    'Commit your work, run the checks and hand the task to review.',
    { id },
    async (ctx, input) => {
      const ref = refOf(ctx, input.id);
      const submitted = await submitTask(ctx, ref);
      const { task, checks, findings } = await showTask(ctx, ref);
      if (!submitted.ok) return { ...submitted, logs: failureLogs(ctx.ws, checks) };
      return {
        ok: true,
        id: task.id,
        state: task.state,
        openFindings: findings.filter(({ status }) => status === 'open'),
        leftOut: submitted.leftOut,
        warning: submitted.warning,
      };
    },
  ),

  answer: tool(
    'Answer a finding, with exactly one of fixed and dismiss. The next reviewer reads it.',
    {
      id,
      finding: z.string(),
      fixed: z.string().optional().describe('How you fixed it'),
      dismiss: z.string().optional().describe('Why it needs no change'),
    },
    async (ctx, { finding, fixed, dismiss, ...input }) => {
      const text = fixed ?? dismiss;
      if (text === undefined || (fixed !== undefined && dismiss !== undefined)) {
        throw new Fault('usage', 'An answer is either fixed or dismiss.', 'Give exactly one of the two.');
      }
      const kind = fixed === undefined ? 'dismissed' : 'fixed';
      const answered = await answerFinding(ctx, refOf(ctx, input.id), finding, { kind, text });
      return answered.ok ? { ok: true, finding, status: kind } : answered;
    },
  ),
};
