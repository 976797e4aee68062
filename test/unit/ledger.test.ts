import { expect, test } from 'vitest';
import { appendEvents, parseLedger, sealLine } from '../../src/core/ledger/ledger';
import { idOfLedger, ledgerPath } from '../../src/core/paths';

const stamp = (minute: number) => ({
  actor: { kind: 'person', name: 'Test User' },
  at: `2027-01-02T09:0${minute}:00.000Z`,
});
const add = (text: string, spec: string, minute = 0) =>
  appendEvents(parseLedger('T-1', text), [{ type: 'spec-approved', spec }], stamp(minute));
const specs = (text: string, id = 'T-1') =>
  parseLedger(id, text).records.map((record) => record.spec ?? record.type);
const harm = (text: string, id = 'T-1') => parseLedger(id, text).damage.map(({ why }) => why);
const three = add(add(add('', 'a'), 'b'), 'c');

test('records read back in order, whatever the line ends', () => {
  expect(specs(`\ufeff${three.replaceAll('\n', '\r\n')}\n`)).toEqual(['a', 'b', 'c']);
  expect(harm(three)).toEqual([]);
});

test('a line that was typed, altered, cut, dropped or copied from another task is damage', () => {
  expect(harm(`${three}{"type":"reviewed","verdict":"approve"}\n`)).toEqual([
    'is not a record that Workgate wrote',
  ]);
  expect(harm(three.replace('"c"', '"x"'))).toEqual(['does not match its digest']);
  expect(harm(three.slice(0, -9))).toEqual(['is cut short or is not JSON']);
  expect(harm(three.split('\n').toSpliced(1, 1).join('\n'))).toEqual(['follows a record that is missing']);
  expect(harm(three, 'T-2')).toContain('belongs to T-1');
  expect(specs(three, 'T-2')).toEqual([]);
});

test('the next record mends damage, and keeps what it takes out', () => {
  for (const damaged of [
    `<<<<<<< HEAD\n${three}=======\n>>>>>>> other\n`,
    three.replace('"b"', '"x"'),
    three.slice(0, -9),
  ]) {
    const mended = parseLedger('T-1', add(damaged, 'd', 1));
    expect(mended.damage).toEqual([]);
    expect(mended.records.at(-2).dropped).toEqual(
      parseLedger('T-1', damaged)
        .damage.map(({ text }) => text)
        .filter(Boolean),
    );
  }
});

test('two clones merge by union into one order, and the next record follows both', () => {
  const [ours, theirs] = [add(add(three, 'ours', 1), 'last', 3), add(three, 'theirs', 2)];
  expect(specs(ours + theirs)).toEqual(['a', 'b', 'c', 'ours', 'theirs', 'last']);
  expect(specs(theirs + ours)).toEqual(specs(ours + theirs));
  expect(parseLedger('T-1', add(ours + theirs, 'next', 4)).records.at(-1).prev).toHaveLength(2);
});

test('a clock that runs behind never puts a record ahead of one that it follows', () => {
  const late = add('', 'a', 9);
  expect(specs(add(late, 'b', 1) + add(late, 'c', 2))).toEqual(['a', 'b', 'c']);
});

test('a renumbered task takes its records along', () => {
  const leaves = `${three}${sealLine('T-1', { type: 'renumbered', from: 'T-1', to: 'T-2' }, stamp(5), [parseLedger('T-1', three).records[2].digest])}\n`;
  expect(specs(add('', 'stays', 1) + leaves)).toEqual(['stays']);
  expect(specs(leaves, 'T-2')).toEqual(['a', 'b', 'c', 'renumbered']);
  expect(harm(leaves, 'T-2')).toEqual([]);
});

test('a newer version is known as such', () => {
  expect(parseLedger('T-1', `${three}{"v":2}\n`)).toMatchObject({ newer: true, damage: [] });
});

test.each(['TASK-1.2', '../../x', 'a/b\\c:d', '-rf', 'x.lock', '所有者', '100%25'])(
  'the id %j stays inside the ledger folder',
  (id) => {
    expect(ledgerPath(id)).toMatch(/^\.workgate\/ledger\/[^-./\\:][^/\\:]*\.jsonl$/);
    expect(idOfLedger(ledgerPath(id))).toBe(id);
  },
);
