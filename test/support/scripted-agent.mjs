// An agent that does what its test tells it. See agents.ts.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';

const [folder, tool, ...args] = process.argv.slice(2);
const { WORKGATE_SEAT: seat, WORKGATE_ROLE: role = seat, WORKGATE_TASK: task } = process.env;
const prompt = fs.readFileSync(args[0] ?? 0, 'utf8');
const calls = join(folder, 'calls.jsonl');
const earlier = fs.readFileSync(calls, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
const call = { tool, seat, role, task, args, prompt, cwd: process.cwd(), pid: process.pid };
fs.appendFileSync(calls, `${JSON.stringify(call)}\n`);

const scripts = JSON.parse(fs.readFileSync(join(folder, 'scripts.json'), 'utf8'));
const steps = scripts[`${role} ${tool}`] ?? scripts[`${role} ${task}`] ?? scripts[role];
const turn = earlier.filter((each) => each.tool === tool && each.role === role && each.task === task).length;
const step = steps[Math.min(turn, steps.length - 1)];

if (typeof step === 'string') {
  const env = { ...process.env, STAGE: folder, ID: task };
  process.exitCode = spawnSync('sh', ['-ec', step], { stdio: 'inherit', env }).status ?? 1;
} else {
  console.log(JSON.stringify(step));
}
