// A scripted reviewer: node reviewer.mjs TASK. It approves a task whose file begins with "right".
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

await text(process.stdin);
const file = `src/${process.argv[2]}.txt`;
const quote = readFileSync(file, 'utf8').trim();
const met = quote.startsWith('right');

console.log(
  JSON.stringify({
    verdict: met ? 'approve' : 'changes-requested',
    criteria: [{ n: 1, met, evidence: `The file says "${quote}".` }],
    findings: met ? [] : [{ severity: 'blocker', file, line: 1, quote, message: 'This line is mistaken.' }],
    note: 'Scripted review.',
  }),
);
