// A script in the reviewer's seat. It tries each criterion on the copy that it is started in, and prints a verdict.
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { inspect, isDeepStrictEqual } from 'node:util';
import { TASKS } from './tasks.mjs';

const id = /TASK-\d+/.exec(await text(process.stdin))?.[0];
const task = TASKS.find((each) => each.id === id && each.code);
if (!task) {
  console.error(`The scripted reviewer knows only the demo's own tasks. Review ${id} yourself.`);
  process.exit(1);
}

const file = `src/${task.module}.js`;
const exported = await import(pathToFileURL(file).href);

function attempt({ call, gives, throws }) {
  try {
    const result = new Function(...Object.keys(exported), `return ${call};`)(...Object.values(exported));
    const shown = inspect(result, { breakLength: Infinity });
    return { met: !throws && isDeepStrictEqual(result, gives), evidence: `${call} gives ${shown}` };
  } catch (error) {
    return { met: error.name === throws, evidence: `${call} throws ${error.name}` };
  }
}

function findingsOf({ wrong, breaks, finding }) {
  const lines = readFileSync(file, 'utf8').split('\n');
  const index = lines.findIndex((line) => line.includes(wrong));
  if (criteria[breaks - 1].met || index < 0) return [];
  return [{ severity: 'blocker', file, line: index + 1, quote: lines[index].trim(), message: finding }];
}

const criteria = task.criteria.map((criterion, index) => ({ n: index + 1, ...attempt(criterion) }));
const unmet = criteria.filter(({ met }) => !met).map(({ n }) => n);
console.log(
  JSON.stringify({
    verdict: unmet.length === 0 ? 'approve' : 'changes-requested',
    criteria,
    findings: task.mistake ? findingsOf(task.mistake) : [],
    note: `Scripted review: ${unmet.length === 0 ? 'every criterion holds' : `criterion ${unmet.join(' and ')} does not hold`}.`,
  }),
);
