import { fixedPrefix, matcher } from '../../core/globs';
import { CONFIG_PATH } from '../../core/paths';
import type { TaskHead } from '../../core/task/task';
import { some } from '../../core/words';
import { configuredSeat, pickTool, type SeatName } from '../../host/agents/tools';
import { loadBoard } from '../../host/board-files';
import { Git } from '../../host/git';
import { readRole, roleNames } from '../../host/roles';
import { loadPack, processLayer } from '../../host/scaffold/packs';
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

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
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
  const isDead = (glob: string): boolean => {
    const [prefix, matches] = [fixedPrefix(glob), matcher([glob])];
    return !glob.startsWith('!') && !files.some((file) => file.startsWith(prefix) && matches(file));
  };
  const dead = (mentions: Mention[]): Mention[] => byName(mentions).filter(([glob]) => isDead(glob));
  // A specialist's paths and a role's territory list alternatives, so one live glob will do.
  const inConfig = dead([
    ...pairedChanges.flatMap(({ when, require }) =>
      [when, require].map((glob): Mention => [glob, 'pairedChanges']),
    ),
    ...Object.entries(specialists)
      .filter(([, { paths }]) => paths.every(isDead))
      .flatMap(([name, { paths }]) => paths.map((glob): Mention => [glob, `specialists.${name}`])),
    ...generatedPaths.map((glob): Mention => [glob, 'generatedPaths']),
  ]);
  const packs = ws.config.packs.flatMap((name) => loadPack(name, ws.root) ?? []);
  const offered = new Set(packs.flatMap(({ settings }) => textsIn(settings)));
  const ofPacks = inConfig.map(([glob]) => glob).filter((glob) => offered.has(glob));
  const isBundled = (role: string): boolean =>
    [processLayer(), ...packs].some((layer) => layer.files.has(rolePath(role)));
  const tasks = openTasks(ws);
  const lost = roleNames(ws.root)
    .filter((name) => !isBundled(name) || tasks.some(({ role }) => role === name))
    .map((name) => ({ name, territory: readRole(ws.root, name)?.territory ?? [] }))
    .filter(({ territory }) => territory.length > 0 && !files.some(matcher(territory)));
  // A scope that names one file often names it before the task creates it.
  const inTasks = dead(
    tasks.flatMap(({ id, scope, mustNotTouch }) =>
      [...scope.filter((glob) => glob.includes('*')), ...mustNotTouch].map((glob): Mention => [glob, id]),
    ),
  ).map(([glob, where]) => `${glob} (${where})`);

  const unlessNew = 'Correct that, unless those files are yet to come.';
  return [
    ...inConfig
      .filter(([glob]) => !offered.has(glob))
      .map(([glob, where]) =>
        problem(
          'dead-glob',
          `The glob ${glob} (${where}) matches no tracked file.`,
          `Correct it in ${CONFIG_PATH}, or take it out.`,
        ),
      ),
    ...(ofPacks.length > 0
      ? [
          warning(
            'idle-pack-glob',
            `A pack brought globs for files that this repository does not have: ${some(ofPacks)}.`,
            `They do nothing until it does. If yours lie elsewhere, say where in ${CONFIG_PATH}.`,
          ),
        ]
      : []),
    ...lost.map(({ name, territory }) =>
      warning(
        'dead-glob',
        `The territory in ${rolePath(name)}, ${some(territory)}, matches no tracked file.`,
        unlessNew,
      ),
    ),
    ...(inTasks.length > 0
      ? [warning('dead-glob', `No tracked file matches ${some(inTasks, 10)}.`, unlessNew)]
      : []),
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
            problem('agent-absent', `"${name}" is named by ${where}. ${message}`, fix),
          );
    });
  return [
    ...absent('implement', [...inSeats('implementer', 'planner'), ...inTasks]),
    ...absent('review', inSeats('reviewer', 'specialist')),
  ];
};
