// Creates the demo repository: node scripts/demo/create.mjs FOLDER. It needs a build.
import { existsSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { main } from '../tools/programs.mjs';
import { DemoRepository } from './repository.mjs';

const [HOUR, DAY] = [60, 24 * 60];

function tellHistory(demo) {
  demo.ago(17 * DAY).begin();
  demo.file('TASK-001', 'TASK-002', 'TASK-003');
  demo.ago(16 * DAY).approve('TASK-001');
  demo.ago(16 * DAY - HOUR).write('TASK-001');
  demo
    .ago(16 * DAY - 2 * HOUR)
    .review('TASK-001')
    .land('TASK-001');

  demo.ago(10 * DAY).approve('TASK-002');
  demo.ago(9 * DAY).write('TASK-002');
  demo.ago(9 * DAY - HOUR).review('TASK-002');
  demo.ago(9 * DAY - 2 * HOUR).rewrite('TASK-002');
  demo
    .ago(9 * DAY - 3 * HOUR)
    .review('TASK-002')
    .land('TASK-002')
    .approve('TASK-003');
  demo.ago(9 * DAY - 5 * HOUR).write('TASK-003');
  demo
    .ago(8 * DAY)
    .review('TASK-003')
    .land('TASK-003');

  demo.ago(2 * DAY).file('TASK-004', 'TASK-005', 'TASK-006', 'TASK-007', 'TASK-008');
  demo.file('TASK-009', 'TASK-010', 'TASK-011', 'TASK-012', 'TASK-013');
  demo.ago(DAY).approve('TASK-004', 'TASK-005', 'TASK-006', 'TASK-007', 'TASK-008', 'TASK-009');
  demo.workgate('approve', 'TASK-010');
  demo.ago(3 * HOUR).write('TASK-004');
  demo.ago(2 * HOUR).write('TASK-005');
  demo.ago(HOUR).review('TASK-004');
  demo.ago(40).review('TASK-005');
  demo.ago(25).write('TASK-006');
  demo.ago(10).workgate('start', 'TASK-007', '--no-launch');
  demo.edit('TASK-007', 'by whole-number weights.', 'by whole-number weights. A weight of 0 pays nothing.');
  demo.commit('Let a weight be zero');
}

await main(([argument]) => {
  if (argument === undefined) throw new Error('Name a folder: node scripts/demo/create.mjs FOLDER');
  const folder = resolve(argument);
  if (existsSync(folder) && readdirSync(folder).length > 0) throw new Error(`${folder} is not empty.`);
  tellHistory(new DemoRepository(folder));
});
