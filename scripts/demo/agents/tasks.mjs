/**
 * The demo's tasks, with the answers that the scripted agents know.
 *
 * A task with `code` is one module, src/`module`.js. Each of its criteria is a call and what it must give, from
 * which the writer makes a test and which the reviewer tries for itself. With a `mistake`, the writer's first
 * attempt has `wrong` in place of `right` and no test for criterion `breaks`, so the checks pass and review does not.
 */
export const TASKS = [
  {
    id: 'TASK-001',
    title: 'Parse amounts into whole cents',
    spec: 'Amounts arrive as text. Keep them as integers from the edge inward, so that no sum ever drifts.',
    labels: ['core'],
    module: 'money',
    code: String.raw`export function toCents(text) {
  const match = /^(\d+)(?:\.(\d{1,2}))?$/.exec(text.trim());
  if (!match) throw new RangeError('Not an amount: ' + text);
  const [, whole, fraction = ''] = match;
  return Number(whole) * 100 + Number(fraction.padEnd(2, '0'));
}`,
    criteria: [
      { text: '"12.5" is 1250 cents', call: `toCents('12.5')`, gives: 1250 },
      { text: 'Text that is no amount is refused', call: `toCents('12,5')`, throws: 'RangeError' },
    ],
  },
  {
    id: 'TASK-002',
    title: 'Split a bill evenly',
    spec: 'Divide an amount among a number of people. The first people in the list carry the odd cents.',
    labels: ['core'],
    dependsOn: ['TASK-001'],
    module: 'split',
    code: `export function splitEvenly(cents, people) {
  const share = Math.floor(cents / people);
  return Array.from({ length: people }, (_, index) => share + Number(index < cents % people));
}`,
    criteria: [
      { text: '900 among three is 300 each', call: 'splitEvenly(900, 3)', gives: [300, 300, 300] },
      { text: 'The shares always add up to the bill', call: 'splitEvenly(1000, 3)', gives: [334, 333, 333] },
    ],
    mistake: {
      right: '(_, index) => share + Number(index < cents % people)',
      wrong: '() => share',
      breaks: 2,
      finding: 'The remainder is dropped, so 1000 among three loses a cent.',
      fix: 'The first shares now carry the odd cents.',
    },
  },
  {
    id: 'TASK-003',
    title: 'Work out who owes what',
    spec: 'From a list of expenses, give each member a balance: positive when the group owes them.',
    labels: ['core'],
    dependsOn: ['TASK-002'],
    module: 'balances',
    code: `import { splitEvenly } from './split.js';

export function balances(members, expenses) {
  const balance = Object.fromEntries(members.map((member) => [member, 0]));
  for (const { payer, cents } of expenses) {
    balance[payer] += cents;
    splitEvenly(cents, members.length).forEach((share, index) => (balance[members[index]] -= share));
  }
  return balance;
}`,
    criteria: [
      {
        text: 'The payer is owed the shares of the others',
        call: `balances(['a', 'b'], [{ payer: 'a', cents: 500 }])`,
        gives: { a: 250, b: -250 },
      },
      { text: 'With no expenses, everyone is even', call: `balances(['a'], [])`, gives: { a: 0 } },
    ],
  },
  {
    id: 'TASK-004',
    title: 'Format cents for display',
    spec: 'Turn cents back into text for reports, with two decimals and a leading sign for debts.',
    labels: ['reports'],
    dependsOn: ['TASK-001'],
    module: 'format',
    code: `export function formatCents(cents) {
  const digits = String(Math.abs(cents)).padStart(3, '0');
  return (cents < 0 ? '-' : '') + digits.slice(0, -2) + '.' + digits.slice(-2);
}`,
    criteria: [
      { text: '1205 cents reads "12.05"', call: 'formatCents(1205)', gives: '12.05' },
      { text: 'A small debt keeps its sign', call: 'formatCents(-5)', gives: '-0.05' },
    ],
  },
  {
    id: 'TASK-005',
    title: 'Import expenses from CSV',
    spec: 'Read lines of `payer,amount,note`, as a spreadsheet exports them. The first line is a header.',
    labels: ['import'],
    priority: 'high',
    dependsOn: ['TASK-001'],
    module: 'csv',
    code: String.raw`import { toCents } from './money.js';

export function readExpenses(csv) {
  const [, ...rows] = csv.trim().split(/\r?\n/);
  return rows.map((row) => {
    const [payer, amount, ...note] = row.split(',');
    return { payer, cents: toCents(amount), note: note.join(',') };
  });
}`,
    criteria: [
      {
        text: 'Each row becomes an expense in cents',
        call: String.raw`readExpenses('payer,amount,note\na,4.20,tea')`,
        gives: [{ payer: 'a', cents: 420, note: 'tea' }],
      },
      {
        text: 'A row with a bad amount is refused',
        call: String.raw`readExpenses('payer,amount,note\na,lots,tea')`,
        throws: 'RangeError',
      },
      {
        text: 'A note may hold commas',
        call: String.raw`readExpenses('payer,amount,note\na,9,tea, cake')[0].note`,
        gives: 'tea, cake',
      },
    ],
    mistake: {
      right: `note: note.join(',')`,
      wrong: 'note: note[0]',
      breaks: 3,
      finding: 'Everything after the first comma of a note is lost without a word.',
      fix: 'The rest of the row is joined back into the note.',
    },
  },
  {
    id: 'TASK-006',
    title: 'Print balances as a table',
    spec: 'Give the balances as a markdown table that can be pasted into a chat, largest debt first.',
    labels: ['reports'],
    priority: 'low',
    dependsOn: ['TASK-003'],
    module: 'table',
    code: String.raw`export function balanceTable(balance) {
  const rows = Object.entries(balance)
    .sort(([, a], [, b]) => a - b)
    .map(([member, cents]) => '| ' + member + ' | ' + (cents / 100).toFixed(2) + ' |');
  return ['| Member | Balance |', '| --- | --: |', ...rows].join('\n');
}`,
    criteria: [
      {
        text: 'The largest debt comes first',
        call: String.raw`balanceTable({ a: 250, b: -250 }).split('\n')[2]`,
        gives: '| b | -2.50 |',
      },
    ],
    strays: {
      'docs/table.md': '# The balance table\n\n`balanceTable(balances(members, expenses))` gives markdown.\n',
    },
  },
  {
    id: 'TASK-007',
    title: 'Split a bill by shares',
    spec: 'A couple counts double. Divide an amount by whole-number weights.',
    labels: ['core'],
    dependsOn: ['TASK-002'],
    module: 'shares',
    code: `export function splitByShares(cents, weights) {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const parts = weights.map((weight) => Math.floor((cents * weight) / total));
  const left = cents - parts.reduce((sum, part) => sum + part, 0);
  parts[weights.indexOf(Math.max(...weights))] += left;
  return parts;
}`,
    criteria: [
      {
        text: 'Weights 2 and 1 split 900 into 600 and 300',
        call: 'splitByShares(900, [2, 1])',
        gives: [600, 300],
      },
      {
        text: 'The largest share carries the odd cents',
        call: 'splitByShares(100, [1, 2])',
        gives: [33, 67],
      },
    ],
  },
  {
    id: 'TASK-008',
    title: 'Start here: add a tip to a bill',
    spec: 'Add a percentage to an amount before it is split. The README says how to take this task to done.',
    labels: ['core', 'tour'],
    priority: 'high',
    dependsOn: ['TASK-002'],
    module: 'tip',
    code: `export function addTip(cents, percent) {
  if (percent < 0) throw new RangeError('A tip cannot be negative.');
  return cents + Math.round((cents * percent) / 100);
}`,
    criteria: [
      { text: '15% on 1000 cents gives 1150', call: 'addTip(1000, 15)', gives: 1150 },
      { text: 'A negative tip is refused', call: 'addTip(1000, -5)', throws: 'RangeError' },
      { text: 'The result is always whole cents', call: 'addTip(1999, 15)', gives: 2299 },
    ],
    mistake: {
      right: 'Math.round((cents * percent) / 100)',
      wrong: '(cents * percent) / 100',
      breaks: 3,
      finding: 'The tip is never rounded, so 15% on 1999 leaves a fraction of a cent for the split to lose.',
      fix: 'The tip is rounded to the nearest cent.',
    },
  },
  {
    id: 'TASK-009',
    title: 'Settle up in few payments',
    spec: 'Turn balances into payments. The largest debtor pays the largest creditor, until all are even.',
    labels: ['core'],
    dependsOn: ['TASK-003'],
    module: 'settle',
    code: `export function settle(balance) {
  const open = Object.entries(balance).filter(([, cents]) => cents !== 0);
  if (open.length < 2) return [];
  open.sort(([, a], [, b]) => a - b);
  const [[from, debt], [to, credit]] = [open[0], open.at(-1)];
  const cents = Math.min(-debt, credit);
  if (cents <= 0) throw new RangeError('The balances do not add up to zero.');
  return [{ from, to, cents }, ...settle({ ...balance, [from]: debt + cents, [to]: credit - cents })];
}`,
    criteria: [
      {
        text: 'One debt is one payment',
        call: 'settle({ a: 250, b: -250 })',
        gives: [{ from: 'b', to: 'a', cents: 250 }],
      },
      { text: 'A group that is even pays nothing', call: 'settle({ a: 0, b: 0 })', gives: [] },
    ],
  },
  {
    id: 'TASK-010',
    title: 'Settle a trip straight from its CSV',
    spec: 'Join the pieces: a CSV of expenses in, the payments out. Everyone who paid is a member.',
    labels: ['import'],
    priority: 'high',
    dependsOn: ['TASK-005', 'TASK-009'],
    module: 'trip',
    code: `import { balances } from './balances.js';
import { readExpenses } from './csv.js';
import { settle } from './settle.js';

export function settleTrip(csv) {
  const expenses = readExpenses(csv);
  return settle(balances([...new Set(expenses.map(({ payer }) => payer))], expenses));
}`,
    criteria: [
      {
        text: 'Whoever paid less pays the difference',
        call: String.raw`settleTrip('payer,amount,note\na,30,fuel\nb,10,tea')`,
        gives: [{ from: 'b', to: 'a', cents: 1000 }],
      },
    ],
  },
  {
    id: 'TASK-011',
    title: 'Drop expenses that were imported twice',
    spec: 'Importing one file twice must not double the bill. Two expenses are the same when all their fields are.',
    labels: ['import'],
    dependsOn: ['TASK-005'],
    module: 'duplicates',
    code: `export function withoutDuplicates(expenses) {
  const key = ({ payer, cents, note }) => JSON.stringify([payer, cents, note]);
  return [...new Map(expenses.map((expense) => [key(expense), expense])).values()];
}`,
    criteria: [
      {
        text: 'An exact repeat is kept once',
        call: `withoutDuplicates([{ payer: 'a', cents: 1 }, { payer: 'a', cents: 1 }]).length`,
        gives: 1,
      },
    ],
  },
  {
    id: 'TASK-012',
    title: 'Take expenses in other currencies',
    spec: 'A trip abroad mixes currencies. Convert each expense into the currency of the group.',
    labels: ['core'],
    priority: 'low',
    dependsOn: ['TASK-004', 'TASK-010'],
    module: 'currency',
    criteria: [{ text: 'An expense in another currency is converted before it is split' }],
    question: 'Which rate counts: that of the day of the expense, or of the day of settling?',
  },
  { id: 'TASK-013', title: 'Attach photos of receipts', labels: ['idea'], priority: 'low', criteria: [] },
];
