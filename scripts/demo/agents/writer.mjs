// A script in the implementer's seat. It uses the commands that a real agent would: node writer.mjs BOARD TASK
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { inspect } from 'node:util';
import { TASKS } from './tasks.mjs';

const [board, id] = process.argv.slice(2);
const cli = join(board, '.workgate', 'bin', 'workgate.cjs');

/** Slow enough to read in a terminal, and at full speed anywhere else. */
async function say(line) {
  console.log(line);
  if (process.stdout.isTTY) await pause(900);
}

async function workgate(...args) {
  await say(`\n$ workgate ${args.map((arg) => (arg.includes(' ') ? `"${arg}"` : arg)).join(' ')}`);
  const { status } = spawnSync(process.execPath, [cli, ...args], { stdio: 'inherit' });
  if (status !== 0) process.exit(1);
}

async function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  await say(`wrote ${path}`);
}

function testFile({ module, code }, criteria) {
  const tests = criteria.map(({ text, call, gives, throws }) => {
    const assertion = throws
      ? `assert.throws(() => ${call}, ${throws});`
      : `assert.deepEqual(${call}, ${inspect(gives, { breakLength: Infinity })});`;
    return `test(${inspect(text)}, () => {\n  ${assertion}\n});\n`;
  });
  const imports = [
    `import assert from 'node:assert/strict';`,
    `import { test } from 'node:test';`,
    `import { ${/export function (\w+)/.exec(code)[1]} } from '../src/${module}.js';\n`,
  ];
  return [imports.join('\n'), ...tests].join('\n');
}

await say('scripted-writer: a script that stands in for an agent. No model is called.\n');
const task = TASKS.find((each) => each.id === id && each.code);
if (!task) {
  console.error(`The script knows only the demo's own tasks. Do ${id} yourself, or configure a real agent.`);
  process.exit(1);
}

const shown = spawnSync(process.execPath, [cli, 'show', id, '--json'], { encoding: 'utf8' });
const { findings, verdict } = JSON.parse(shown.stdout);
const mistake = verdict === null ? task.mistake : undefined;
const tested = task.criteria.filter((_, index) => index + 1 !== mistake?.breaks);

await say(`${id}: ${task.title}`);
await write(`test/${task.module}.test.js`, testFile(task, tested));
await write(
  `src/${task.module}.js`,
  `${mistake ? task.code.replace(mistake.right, mistake.wrong) : task.code}\n`,
);
for (const [path, text] of Object.entries(task.strays ?? {})) await write(path, text);

for (const finding of findings.filter(({ status, source }) => status === 'open' && source !== 'scope')) {
  const answer = finding.message.includes(task.mistake?.finding)
    ? ['--fixed', `${task.mistake.fix} A test covers it.`]
    : ['--dismiss', 'I am a script and cannot act on this. A real agent would.'];
  await workgate('answer', id, finding.id, ...answer);
}
await workgate('submit', id);
await say('\nSubmitted. The next step is a review.');
