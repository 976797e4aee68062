import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '../tools/programs.mjs';
import { TASKS } from './agents/tasks.mjs';

const here = join(projectRoot, 'scripts', 'demo');
const CLI = join(projectRoot, 'dist', 'workgate.cjs');

/** The history is the same for everyone: no git settings, credentials or agent CLI of the user's takes part. */
const INHERITED = /^(PATH|LANG|TMPDIR|TEMP|TMP|SystemRoot|ComSpec|PATHEXT)$/i;

/** Every seat is named, so that Workgate never looks for an agent CLI on PATH. */
const SETTINGS = {
  checks: [{ name: 'test', run: 'node --test --test-reporter=spec', decides: 'whether the unit tests pass' }],
  seats: { implementer: 'scripted-writer', reviewer: 'scripted-reviewer', planner: 'scripted-writer' },
  agents: {
    'scripted-writer': {
      vendor: 'demo-a',
      implement: [process.execPath, '{board}/.demo/writer.mjs', '{board}', '{task}'],
    },
    'scripted-reviewer': { vendor: 'demo-b', review: [process.execPath, '{board}/.demo/reviewer.mjs'] },
  },
  specialists: {},
  limits: { active: 4 },
};

const each = (option, values = []) => [values].flat().flatMap((value) => [option, value]);

/** The demo's repository, changed only as a user would: through git, the CLI and an editor. */
export class DemoRepository {
  #minutesAgo = 0;

  constructor(folder) {
    this.folder = folder;
  }

  /** Sets the clock of the commands that follow. */
  ago(minutes) {
    this.#minutesAgo = minutes;
    return this;
  }

  begin() {
    cpSync(join(here, 'project'), this.folder, { recursive: true });
    cpSync(join(here, 'agents'), join(this.folder, '.demo'), { recursive: true });
    this.#git('init', '--initial-branch=main');
    this.#git('config', 'user.name', 'Demo User');
    this.#git('config', 'user.email', 'demo@example.invalid');
    this.#git('config', 'commit.gpgSign', 'false');
    this.commit('Start splitbill');
    this.workgate('init');
    this.#rewrite('.workgate/config.json', (text) => {
      const config = { ...JSON.parse(text), ...SETTINGS, setup: undefined };
      return `${JSON.stringify(config, null, 2)}\n`;
    });
    this.commit('Add a Workgate board, with scripted agents');
  }

  file(...ids) {
    for (const task of TASKS.filter(({ id }) => ids.includes(id))) {
      const { id, title, spec, priority, labels, dependsOn, module, criteria, question } = task;
      this.workgate(
        ...[
          'new',
          title,
          ...each('--spec', spec),
          ...each('--priority', priority),
          ...each('--label', labels),
        ],
        ...each('--depends-on', dependsOn),
        ...each('--scope', module && [`src/${module}.js`, `test/${module}.test.js`]),
        ...criteria.flatMap(({ text }) => ['--criterion', text]),
      );
      if (!question) continue;
      this.edit(id, /^none$/m, `- ${question}`);
      this.commit(`Ask about ${id}`);
    }
  }

  approve(...ids) {
    for (const id of ids) this.workgate('move', id, 'ready');
  }

  write(id) {
    return this.workgate('start', id);
  }

  rewrite(id) {
    return this.workgate('start', id, '--resume');
  }

  /** A review that requests changes is no failure of the demo. */
  review(id) {
    this.#run([process.execPath, CLI, 'review', id], [0, 1]);
    return this;
  }

  land(id) {
    return this.workgate('move', id, 'done');
  }

  edit(id, before, after) {
    const paths = readdirSync(join(this.folder, 'work'), { recursive: true });
    const path = paths.find((name) => name.includes(`${id}-`));
    this.#rewrite(join('work', path), (text) => text.replace(before, after));
  }

  commit(message) {
    this.#git('add', '--all');
    this.#git('commit', '--message', message);
  }

  workgate(...args) {
    this.#run([process.execPath, CLI, ...args]);
    return this;
  }

  #git(...args) {
    this.#run(['git', ...args]);
  }

  #rewrite(path, change) {
    const file = join(this.folder, path);
    writeFileSync(file, change(readFileSync(file, 'utf8')));
  }

  #run([program, ...args], fine = [0]) {
    const msAgo = this.#minutesAgo * 60_000;
    const date = new Date(Date.now() - msAgo).toISOString();
    const env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
      NODE_OPTIONS: `--require ${JSON.stringify(join(here, 'clock.cjs'))}`,
      DEMO_MS_AGO: String(msAgo),
      GIT_AUTHOR_DATE: date,
      GIT_COMMITTER_DATE: date,
      GIT_CONFIG_NOSYSTEM: '1',
    };
    const { status, stdout, stderr, error } = spawnSync(program, args, {
      cwd: this.folder,
      env,
      encoding: 'utf8',
    });
    if (!fine.includes(status))
      throw new Error(`The demo failed at: ${args.join(' ')}\n${error?.message ?? stdout + stderr}`);
  }
}
