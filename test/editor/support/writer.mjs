// A scripted implementer: node writer.mjs CLI CONTROL TASK PROMPT_FILE. Tests steer it with files in CONTROL.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const [cli, control, id, promptFile] = process.argv.slice(2);
const workgate = (...args) => execFileSync(process.execPath, [cli, ...args], { encoding: 'utf8' });

const script = JSON.parse(readFileSync(join(control, `${id}.json`), 'utf8'));
const attempt = script.launches++;
writeFileSync(
  join(control, `${id}.json`),
  JSON.stringify({ ...script, pid: process.pid, cwd: process.cwd() }),
);
copyFileSync(promptFile, join(control, `${id}.prompt`));
console.log(`Scripted writer at work on ${id}`);

mkdirSync('src', { recursive: true });
const word = script.attempts[attempt] ?? script.attempts.at(-1);
for (const file of [`src/${id}.txt`, ...script.also]) writeFileSync(file, `${word} ${attempt}\n`);

// Ends with the test's folder, should the test fail while it is held.
while (existsSync(join(control, `${id}.hold`))) await sleep(50);

for (const finding of JSON.parse(workgate('show', id, '--json')).findings) {
  if (finding.status === 'open' && finding.source === 'reviewer')
    workgate('answer', id, finding.id, '--fixed', 'Rewrote it.');
}
console.log(workgate('submit', id));
