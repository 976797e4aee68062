import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, it } from 'vitest';
import { AGENT_CLIS } from '../../scripts/tools/agentless-path.mjs';
import { useDemo } from '../support/demo.ts';

const demo = useDemo();

// Any agent CLI that the demo reached for would leave a mark.
for (const name of AGENT_CLIS) {
  demo.write(join(demo.base, 'bin', name), `#!/bin/sh\ntouch '${join(demo.base, 'reached')}'\n`);
  chmodSync(join(demo.base, 'bin', name), 0o755);
}
demo.env.PATH = join(demo.base, 'bin') + delimiter + demo.env.PATH;

const statuses = (id: string) => demo.show(id).findings.map(({ status }) => status);

it('has a sound board with work in every column', () => {
  const states = demo.ok(['list']).map(({ state }) => state);
  expect(new Set(states)).toEqual(new Set(['backlog', 'ready', 'active', 'review', 'done']));
  expect(demo.git('status', '--porcelain')).toBe('');
  expect(demo.run([process.execPath, '--test']).code).toBe(0);
  demo.ok(['gate']);
  demo.ok(['audit']);
});

it('holds each task that its README names in the state that it describes', () => {
  demo.ok(['gate', 'TASK-004']);
  expect(demo.refused(['gate', 'TASK-005'])).toContain('finding-open');
  expect(demo.refused(['gate', 'TASK-006'])).toContain('out-of-scope');
  expect(demo.refused(['gate', 'TASK-007', '--to', 'active'])).toEqual(['spec-changed']);
});

it('takes the tour: start, submit, rejection, fix, approval, landing', () => {
  demo.ok(['start', 'TASK-008']);
  expect(demo.refused(['move', 'TASK-008', 'done'])).toContain('not-reviewed');

  demo.cli(['review', 'TASK-008']);
  expect(demo.show('TASK-008')).toMatchObject({
    verdict: 'changes-requested',
    findings: [{ file: 'src/tip.js', line: 3, citation: 'confirmed', status: 'open' }],
  });

  demo.ok(['start', 'TASK-008', '--resume']);
  expect(statuses('TASK-008')).toEqual(['fixed']);
  demo.ok(['review', 'TASK-008']);
  demo.ok(['move', 'TASK-008', 'done']);
  expect(demo.show('TASK-008').receipt).toMatchObject({
    independence: 'cross-vendor',
    checks: [{ name: 'test' }],
  });
  expect(demo.read('src/tip.js')).toContain('Math.round');
});

it('lets the queue take its other tasks through review, with no real agent', () => {
  demo.cli(['run']);
  for (const id of ['TASK-005', 'TASK-009']) demo.ok(['move', id, 'done']);
  demo.ok(['approve', 'TASK-007']);
  demo.ok(['start', 'TASK-007']);
  demo.ok(['move', 'TASK-011', 'ready']);
  demo.cli(['run']);
  for (const id of ['TASK-007', 'TASK-010', 'TASK-011']) demo.ok(['move', id, 'done']);
  demo.ok(['audit']);
  expect(demo.exists(join(demo.base, 'reached'))).toBe(false);
});
