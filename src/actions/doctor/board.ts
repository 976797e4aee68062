import { join } from 'node:path';
import { ledgerDamage } from '../../core/gate/approval';
import { newerLedger } from '../../core/gate/spec';
import { graphOf } from '../../core/graph';
import { ROADMAP_PATH } from '../../core/paths';
import { roadmapDrift } from '../../core/roadmap';
import type { Task } from '../../core/task/task';
import { plural, some } from '../../core/words';
import { loadBoard } from '../../host/board-files';
import { commitToBoard } from '../../host/commit/write';
import { readText } from '../../host/files';
import { readLedger } from '../../host/ledger-files';
import { renumber } from './renumber';
import { type Examination, mustPass, problem, RUN_FIX, type Symptom } from './symptom';

export const duplicateIds: Examination = (ctx) => {
  const board = loadBoard(ctx.ws);
  return board.entries.flatMap((entry) => {
    const files = board.find(entry.id);
    const paths = files.map(({ path }) => path);
    const repair = async (): Promise<string> => {
      const done = [];
      for (let left = files.length; left > 1; left--) done.push(await renumber(ctx, entry.id));
      return done.join(' ');
    };
    const fix = 'Run `workgate doctor --fix` to renumber one, with its ledger.';
    return files[1] === entry
      ? problem('duplicate-id', `${some(paths)} have the same id, ${entry.id}.`, fix, repair)
      : [];
  });
};

export const cycles: Examination = ({ ws }) =>
  graphOf(loadBoard(ws)).cycles.map((ids) =>
    problem(
      'dependency-cycle',
      `These tasks form a dependency cycle: ${some(ids, 12)}.`,
      'Take one of them out of depends_on.',
    ),
  );

export const ledgers: Examination = ({ ws }) =>
  loadBoard(ws).entries.flatMap((entry): Symptom[] => {
    const ledger = readLedger(ws, entry.id);
    const damage = ledger.damage.length > 0 ? ledgerDamage({ task: entry.task(), ledger }) : [];
    return [...damage, ...(ledger.newer ? [newerLedger(entry.id)] : [])].map(({ code, message, fix }) =>
      problem(code, message, fix),
    );
  });

export const roadmapRows: Examination = ({ ws }) => {
  const drifted = (): Task[] =>
    roadmapDrift(
      readText(join(ws.root, ROADMAP_PATH)) ?? '',
      loadBoard(ws)
        .tasks()
        .filter(({ problems }) => problems.every(({ code }) => code !== 'duplicate-id')),
    );
  const ids = drifted().map(({ id }) => id);
  const repair = async (): Promise<string> => {
    mustPass(
      await commitToBoard(ws, () => ({
        message: 'Bring the roadmap in step with the board',
        files: [],
        rows: drifted(),
      })),
    );
    return `Mended ${plural(ids.length, 'row')} of the roadmap.`;
  };
  return ids.length === 0
    ? []
    : [
        problem(
          'roadmap-drift',
          `${ROADMAP_PATH} has no row, or a wrong state, for ${some(ids)}.`,
          RUN_FIX,
          repair,
        ),
      ];
};
