import type { Reason } from '../core/gate/reason';
import { type Outcome, reasonOf } from '../core/outcome';
import { type Context, unlessHuman } from './context';
import { agentHooks, gitHooks, vendoredCli } from './doctor/arming';
import { cycles, duplicateIds, ledgers, roadmapRows } from './doctor/board';
import { absentAgents, absentRoles, config, deadGlobs } from './doctor/settings';
import type { Examination, Symptom } from './doctor/symptom';
import { leftoverWorktrees } from './doctor/worktrees';

/** In the order of repair: an id is made unique before its roadmap row is mended. */
const EXAMINATIONS: [id: string, label: string, examine: Examination][] = [
  ['config', 'The config is valid', config],
  ['git-hooks', 'The git hooks fire', gitHooks],
  ['agent-hooks', "The agent CLIs' hooks are in place", agentHooks],
  ['vendored-cli', 'The vendored CLI is this version', vendoredCli],
  ['globs', 'Globs match tracked files', deadGlobs],
  ['roles', 'Named roles exist', absentRoles],
  ['agents', 'Named agents are installed', absentAgents],
  ['ids', 'Task ids are unique', duplicateIds],
  ['cycles', 'Dependencies have no cycle', cycles],
  ['ledgers', 'Ledgers are sound', ledgers],
  ['roadmap', 'Roadmap rows follow the folders', roadmapRows],
  ['worktrees', 'No worktree is left over', leftoverWorktrees],
];

export interface Ailment extends Reason {
  severity: Symptom['severity'];
  /** `--fix` would mend it. */
  fixable: boolean;
}

export interface Examined {
  id: string;
  label: string;
  ailments: Ailment[];
  /** What was repaired. */
  fixed: string[];
}

export interface Diagnosis {
  /** No problem is left. Warnings may be. */
  healthy: boolean;
  examined: Examined[];
}

/** Proves that the hooks fire, and looks for drift. With `fix`, mends what is safe to mend, and looks again. */
export async function doctor(
  ctx: Context,
  { fix = false }: { fix?: boolean } = {},
): Promise<Outcome<Diagnosis>> {
  if (ctx.ws.noGit) throw ctx.ws.noGit;
  // A repair copies the running build into the hooks, and an agent's could be its branch's.
  const forbidden = fix ? unlessHuman(ctx, 'Repairing the gate') : undefined;
  if (forbidden) return forbidden;

  const examined: Examined[] = [];
  const reported = new Set<string>();
  for (const [id, label, examine] of EXAMINATIONS) {
    ctx.progress?.(label);
    let symptoms = await attempt(ctx, examine);
    const { fixed, failures } = fix ? await repair(symptoms) : { fixed: [], failures: [] };
    if (fixed.length > 0) symptoms = await attempt(ctx, examine);
    const ailments = [...symptoms, ...failures].map((symptom) =>
      reported.has(symptom.message) ? NOT_EXAMINED : ailmentOf(symptom),
    );
    for (const { message } of symptoms) reported.add(message);
    examined.push({ id, label, ailments, fixed });
  }
  const healthy = examined.every(({ ailments }) => ailments.every(({ severity }) => severity === 'warning'));
  return { ok: true, healthy, examined };
}

/** One broken file stops many examinations, and is named once. */
const NOT_EXAMINED: Ailment = {
  code: 'not-examined',
  message: 'Not examined, because of a problem above.',
  fix: 'Mend that first.',
  severity: 'warning',
  fixable: false,
};

function ailmentOf({ code, message, fix, severity, repair }: Symptom): Ailment {
  return { code, message, fix, severity, fixable: repair !== undefined };
}

async function attempt(ctx: Context, examine: Examination): Promise<Symptom[]> {
  try {
    return await examine(ctx);
  } catch (error) {
    return [{ ...reasonOf(error), severity: 'problem' }];
  }
}

async function repair(symptoms: readonly Symptom[]): Promise<{ fixed: string[]; failures: Symptom[] }> {
  const [fixed, failures]: [string[], Symptom[]] = [[], []];
  for (const mend of new Set(symptoms.flatMap((symptom) => symptom.repair ?? []))) {
    try {
      fixed.push(await mend());
    } catch (error) {
      failures.push({ ...reasonOf(error), severity: 'problem' });
    }
  }
  return { fixed, failures };
}
