import * as v from 'valibot';
import { PROTECTED_BY_DEFAULT } from '../paths';

export const CONFIG_VERSION = 1;

const about = <S extends v.GenericSchema>(
  schema: S,
  text: string,
): v.SchemaWithPipe<readonly [S, v.DescriptionAction<v.InferOutput<S>, string>]> =>
  v.pipe(schema, v.description(text));

const text = v.pipe(v.string(), v.nonEmpty());
const texts = v.array(text);
const count = v.pipe(v.number(), v.integer(), v.minValue(1));
const seconds = v.pipe(v.number(), v.minValue(0.1), v.maxValue(86_400));
const argv = v.pipe(v.array(v.string()), v.minLength(1));

const check = v.strictObject({
  name: text,
  run: about(text, 'A shell command line, run in the tree under test.'),
  decides: v.optional(about(text, 'What this check settles, so that reviewers need not judge it.')),
  timeoutSeconds: v.optional(seconds, 900),
  produces: v.optional(about(texts, 'Globs of files to keep with the log, such as screenshots.'), []),
});

const seat = v.union([text, v.strictObject({ tool: v.optional(text), model: v.optional(text) })]);

const agent = v.strictObject({
  vendor: v.optional(about(text, 'Who makes the model. A reviewer from another vendor is preferred.')),
  implement: v.optional(about(argv, 'Works on a task in a terminal. {promptFile} holds the prompt.')),
  headless: v.optional(about(argv, 'Works on a task with no terminal. Defaults to implement.')),
  resume: v.optional(about(argv, 'Continues a stopped session. Defaults to implement.')),
  review: v.optional(about(argv, 'Reads a prompt on stdin and prints a verdict.')),
});

const specialist = v.strictObject({
  paths: v.optional(about(texts, 'Wakes when a changed path matches.'), []),
  always: v.optional(v.boolean(), false),
  onHighRisk: v.optional(about(v.boolean(), 'Wakes for a task with risk: high.'), false),
});

export const configSchema = v.strictObject({
  $schema: v.optional(v.string()),
  version: v.literal(CONFIG_VERSION),
  checks: v.optional(
    about(v.array(check), 'Commands that must pass before review and on the merged result.'),
    [],
  ),
  setup: v.optional(about(text, 'A shell command line that makes a fresh checkout runnable.')),
  checkCaches: v.optional(
    about(
      v.array(text),
      'Ignored files that may stay from one run of the checks to the next, in gitignore syntax.',
    ),
    [],
  ),
  seats: v.optional(
    about(
      v.partial(v.strictObject({ implementer: seat, reviewer: seat, specialist: seat, planner: seat })),
      'Which agent CLI, and which model, takes each seat.',
    ),
    {},
  ),
  agents: v.optional(
    about(v.record(text, agent), 'Custom agent commands, or overrides of the built-in ones.'),
    {},
  ),
  sameVendorReview: v.optional(
    about(
      v.picklist(['allow', 'forbid']),
      "Whether the author's own vendor may review when no other is available.",
    ),
    'allow',
  ),
  reviewChain: v.optional(
    about(v.pipe(texts, v.minLength(1)), 'Roles that must all approve the same change, in order.'),
    ['reviewer'],
  ),
  reviewTimeoutSeconds: v.optional(seconds, 900),
  specialists: v.optional(
    about(v.record(text, specialist), 'Read-only reviewers with one question each, by role name.'),
    {},
  ),
  maxRounds: v.optional(about(count, 'Rejected rounds that freeze a task.'), 3),
  maxAgents: v.optional(about(count, 'How many agents the queue runs at once.'), 4),
  agentTimeoutSeconds: v.optional(about(seconds, 'How long a headless implementer may run.'), 7200),
  limits: v.optional(
    about(
      v.partial(v.strictObject({ active: count, review: count })),
      'No task enters active while one of these columns is full.',
    ),
    {},
  ),
  autoLand: v.optional(about(v.boolean(), 'Lets the queue land what the gate passes.'), false),
  strictSpecs: v.optional(
    about(v.boolean(), 'Ready also needs a scope and an Open questions section.'),
    false,
  ),
  pairedChanges: v.optional(
    about(
      v.array(v.strictObject({ when: text, require: text })),
      'A change to a path matching "when" ships with one matching "require".',
    ),
    [],
  ),
  protectedPaths: v.optional(
    about(texts, "Paths that change only with a person's acceptance."),
    PROTECTED_BY_DEFAULT,
  ),
  generatedPaths: v.optional(about(texts, 'Paths that do not count towards the size budget.'), []),
  sizeBudget: v.optional(about(count, 'Changed lines above which a finding is raised.'), 400),
  format: v.optional(about(argv, "A formatter to run after an agent's edit. {file} is the edited file.")),
  landingsOnly: v.optional(
    about(v.boolean(), 'The base accepts only landings and board commits, from anyone.'),
    false,
  ),
  land: v.optional(about(v.picklist(['merge', 'pr']), 'How a task reaches the base.'), 'merge'),
  base: v.optional(
    about(text, "What tasks are cut from and land on. Defaults to the board checkout's branch."),
  ),
  worktrees: v.optional(about(text, 'Folder for task worktrees. Defaults to ../<repository>.worktrees.')),
  repositories: v.optional(about(texts, 'Other boards that queue --all and pulse cover.'), []),
  packs: v.optional(about(texts, 'Packs that init has applied.'), []),
});

export type Config = v.InferOutput<typeof configSchema>;
export type Check = Config['checks'][number];
