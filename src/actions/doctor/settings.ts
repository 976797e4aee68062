import { matcher } from '../../core/globs';
import { CONFIG_PATH } from '../../core/paths';
import type { TaskHead } from '../../core/task/task';
import { some } from '../../core/words';
import { configuredSeat, pickTool, type SeatName } from '../../host/agents/tools';
import { loadBoard } from '../../host/board-files';
import { Git } from '../../host/git';
import { readRole, roleNames } from '../../host/roles';
import { rolePath } from '../../host/territory';
import type { Workspace } from '../../host/workspace';
import { mainCheckout } from '../../host/worktrees';
import { type Examination, problem, type Symptom, warning } from './symptom';

/** A name or a glob, and where it stands. */
type Mention = [what: string, where: string];

function openTasks(ws: Workspace): TaskHead[] {
  return loadBoard(ws)
    .entries.filter(({ state }) => state !== 'done')
    .map((entry) => entry.head());
}

function byName(mentions: Mention[]): [what: string, where: string][] {
  const places = new Map<string, Set<string>>();
  for (const [what, where] of mentions) places.set(what, (places.get(what) ?? new Set<string>()).add(where));
  return [...places].map(([what, where]) => [what, some([...where], 3)]);
}

/** Reading the config is the test: it throws what is wrong. */
export const config: Examination = ({ ws }) => {
  const { land, base } = ws.config;
  const fix = `Set "base" in ${CONFIG_PATH}, such as "origin/main".`;
  return land === 'pr' && base === undefined
    ? [problem('invalid-config', '"land": "pr" has no "base" to open pull requests against.', fix)]
    : [];
};

/** A rule whose glob is mistyped guards nothing, and nothing else would say so. */
export const deadGlobs: Examination = async ({ ws }) => {
  const { pairedChanges, specialists, generatedPaths } = ws.config;
  const files = await new Git(mainCheckout(ws)).list(['ls-files', '-z']);
  const dead = (mentions: Mention[]): Mention[] =>
    byName(mentions).filter(([glob]) => !glob.startsWith('!') && !files.some(matcher([glob])));
  const inConfig = dead([
    ...pairedChanges.flatMap(({ when, require }) =>
      [when, require].map((glob): Mention => [glob, 'pairedChanges']),
    ),
    ...Object.entries(specialists).flatMap(([name, { paths }]) =>
      paths.map((glob): Mention => [glob, `specialists.${name}`]),
    ),
    ...generatedPaths.map((glob): Mention => [glob, 'generatedPaths']),
  ]);
  // A task's scope is left out: it often names files that the task is to create.
  const elsewhere = dead([
    ...roleNames(ws.root).flatMap(
      (name) => readRole(ws.root, name)?.territory.map((glob): Mention => [glob, rolePath(name)]) ?? [],
    ),
    ...openTasks(ws).flatMap(({ id, mustNotTouch }) =>
      mustNotTouch.map((glob): Mention => [glob, `must_not_touch of ${id}`]),
    ),
  ]);
  const says = ([glob, where]: Mention): string => `The glob ${glob} (${where}) matches no tracked file.`;
  return [
    ...inConfig.map((mention) =>
      problem('dead-glob', says(mention), `Correct it in ${CONFIG_PATH}, or take it out.`),
    ),
    ...elsewhere.map((mention) =>
      warning('dead-glob', says(mention), 'Correct it, unless those files are yet to come.'),
    ),
  ];
};

export const absentRoles: Examination = ({ ws }) =>
  byName([
    ...ws.config.reviewChain.map((name): Mention => [name, 'reviewChain']),
    ...Object.keys(ws.config.specialists).map((name): Mention => [name, 'specialists']),
    ...openTasks(ws).flatMap(({ id, role }): Mention[] => (role === undefined ? [] : [[role, id]])),
  ])
    .filter(([name]) => readRole(ws.root, name) === undefined)
    .map(([name, where]) =>
      problem(
        'role-absent',
        `The role "${name}" (${where}) does not exist.`,
        `Write ${rolePath(name)}, or use one of ${some(roleNames(ws.root), 20)}.`,
      ),
    );

export const absentAgents: Examination = ({ ws }) => {
  const { config } = ws;
  const inSeats = (...seats: SeatName[]): Mention[] =>
    seats.flatMap((seat): Mention[] => {
      const { tool } = configuredSeat(config, seat);
      return tool === undefined ? [] : [[tool, `seats.${seat}`]];
    });
  const inTasks = openTasks(ws).flatMap(({ id, tool }): Mention[] =>
    tool === undefined ? [] : [[tool, id]],
  );
  const absent = (job: 'implement' | 'review', mentions: Mention[]): Symptom[] =>
    byName(mentions).flatMap(([name, where]) => {
      const picked = pickTool(config, ws.root, job, name);
      return picked.ok
        ? []
        : picked.reasons.map(({ message, fix }) =>
            problem('agent-absent', `${where} names "${name}". ${message}`, fix),
          );
    });
  return [
    ...absent('implement', [...inSeats('implementer', 'planner'), ...inTasks]),
    ...absent('review', inSeats('reviewer', 'specialist')),
  ];
};
