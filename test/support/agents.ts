import { join } from 'node:path';
import { expect } from 'vitest';
import { boardRepo } from './repo';

const AGENT = join(import.meta.dirname, 'scripted-agent.mjs');

export const APPROVE = {
  verdict: 'approve',
  criteria: [{ n: 1, met: true, evidence: 'Read it.' }],
  findings: [],
  note: 'Good.',
};
export const FINDING = {
  severity: 'major',
  file: 'src/greet.js',
  line: 1,
  quote: 'hello',
  message: 'Too curt.',
};
export const REJECT = {
  verdict: 'changes-requested',
  criteria: [{ n: 1, met: false, evidence: 'It says too little.' }],
  findings: [FINDING],
  note: 'Not yet.',
};

/** Shell lines for scripts. `$ID` is the task, and `$STAGE` a folder that the test and its agents share. */
export const WORK = 'mkdir -p src; echo "$ID" >> "src/$ID.js"';
export const SUBMIT = 'workgate submit "$ID"';
export const ANSWER_ALL = `for f in $(workgate show "$ID" | sed -n 's/^ *\\(F-[0-9a-z]*\\) open.*/\\1/p'); do workgate answer "$ID" $f --fixed "Mended."; done`;
export const FINISH = `${WORK}; ${ANSWER_ALL}; ${SUBMIT}`;
export const print = (value: object) => `echo '${JSON.stringify(value)}'`;
export const waitFor = (name: string) => `until [ -e "$STAGE/${name}" ]; do sleep 0.05; done`;
export const mark = (name: string) => `touch "$STAGE/${name}"`;
export const LEAVE_CHILD = 'sleep 600 & echo $! > "$STAGE/child"';
export const HANG = `${LEAVE_CHILD}; ${mark('up')}; wait`;

export const until = (read: () => unknown) => expect.poll(read, { timeout: 60_000, interval: 100 });

/**
 * A board whose agents are scripted: `writer` from acme and `judge` from bolt. Scripts are keyed by role, by
 * "role tool" or by "role task". Each run takes the next step, and the last one repeats. A step is a shell
 * script, or an object to print.
 */
export function agentRepo(scripts: Record<string, (string | object)[]>, config = {}, files = {}) {
  const repo = boardRepo(undefined, files);
  const stage = (name = '') => join(repo.base, 'stage', name);
  const command = (tool: string, ...args: string[]) => [process.execPath, AGENT, stage(), tool, ...args];
  const agent = (tool: string, vendor: string) => ({
    vendor,
    implement: command(tool, '{promptFile}', '--model', '{model}'),
    resume: command(tool, '{promptFile}', '--resume', '{sessionId}'),
    review: command(tool),
  });
  const settings = {
    checks: [{ name: 'test', run: '! grep -r BROKEN src' }],
    seats: { implementer: 'writer' },
    agents: { writer: agent('writer', 'acme'), judge: agent('judge', 'bolt') },
    ...config,
  };
  repo.configure(settings);
  repo.write(stage('calls.jsonl'), '');
  repo.write(stage('scripts.json'), JSON.stringify(scripts));

  return Object.assign(repo, {
    stage,
    agent,
    command,
    reconfigure: (changes: object) => repo.configure(Object.assign(settings, changes)),
    calls: (role?: string) =>
      repo
        .read(stage('calls.jsonl'))
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line))
        .filter((call) => role === undefined || call.role === role),
    /** The process that `LEAVE_CHILD` left. */
    child: () => Number(repo.read(stage('child'))),
    records: (id: string, type: string) => repo.ledger(id).filter((record) => record.type === type),
    live: (id: string) => repo.ok(['agents']).agents.find((each) => each.task === id),
    /** A task in ready whose scope is the file that `WORK` writes. */
    ready(...options: string[]) {
      const next = `TASK-${String(repo.ok(['list']).length + 1).padStart(3, '0')}`;
      const id = repo.task(
        undefined,
        ...(options.includes('--scope') ? [] : ['--scope', `src/${next}.js`]),
        ...options,
      );
      repo.ok(options.includes('--depends-on') ? ['approve', id] : ['move', id, 'ready']);
      return id;
    },
  });
}
