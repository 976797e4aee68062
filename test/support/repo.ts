import { spawn, spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { agentlessPath } from '../../scripts/tools/agentless-path.mjs';
import { removeFolder } from './remove.ts';

export const CLI = join(import.meta.dirname, '../../dist/workgate.cjs');

export interface RunOptions {
  /** Absolute, or from the repository's root. */
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string;
}

export const AS_AGENT = { env: { WORKGATE_SEAT: 'implementer' } };
export const ONE_CHECK = { checks: [{ name: 'test', run: 'true' }] };

const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

function resultOf(code: number | null, stdout: string, stderr: string) {
  return {
    code,
    stdout,
    stderr,
    text: stdout + stderr,
    get json() {
      return JSON.parse(stdout);
    },
    /** The codes of a refusal that was printed with --json. */
    get codes(): string[] {
      return this.json.reasons?.map((reason: { code: string }) => reason.code) ?? [];
    },
  };
}

export type Result = ReturnType<typeof resultOf>;

/** A real git repository in a temporary folder, driven through the built CLI, with nothing of the user's in reach. */
export class Repo {
  readonly env: Record<string, string | undefined>;

  /** `base` holds the repository, its worktrees and its HOME. */
  constructor(
    readonly base: string,
    readonly root = join(base, 'repo'),
  ) {
    mkdirSync(join(base, 'home'), { recursive: true });
    mkdirSync(root, { recursive: true });
    this.env = {
      PATH: agentlessPath(base),
      HOME: join(base, 'home'),
      LANG: 'C.UTF-8',
      GIT_CONFIG_NOSYSTEM: '1',
      TMPDIR: process.env.TMPDIR,
    };
  }

  path(first = '', ...rest: string[]) {
    return isAbsolute(first) ? join(first, ...rest) : join(this.root, first, ...rest);
  }

  read(path: string) {
    return readFileSync(this.path(path), 'utf8');
  }

  exists(path: string) {
    return existsSync(this.path(path));
  }

  write(path: string, text: string | Uint8Array) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), text);
  }

  edit(path: string, from: string | RegExp, to: string) {
    const text = this.read(path);
    expect(text).toMatch(from);
    this.write(path, text.replace(from, to));
  }

  private options({ cwd = '', env }: RunOptions) {
    return { cwd: this.path(cwd), env: { ...this.env, ...env } };
  }

  run([program, ...args]: string[], options: RunOptions = {}) {
    const ran = spawnSync(program!, args, {
      ...this.options(options),
      input: options.input ?? '',
      encoding: 'utf8',
      maxBuffer: 1 << 28,
    });
    if (ran.error && ran.status === null) throw ran.error;
    return resultOf(ran.status, ran.stdout, ran.stderr);
  }

  /** Fails the test unless git succeeds. `repo.run(['git', …])` does not. */
  git(...args: string[]) {
    const result = this.run(['git', ...args]);
    expect(result.code, `git ${args.join(' ')}: ${result.text}`).toBe(0);
    return result.stdout.trimEnd();
  }

  /** The CLI as a script runs it: no terminal. */
  cli(args: string[], options?: RunOptions) {
    return this.run([process.execPath, CLI, ...args], options);
  }

  /** Fails the test unless the CLI succeeds, and gives its JSON. */
  ok(args: string[], options?: RunOptions) {
    const result = this.cli([args[0]!, '--json', ...args.slice(1)], options);
    expect(result.code, `workgate ${args.join(' ')}: ${result.text}`).toBe(0);
    return result.json;
  }

  /** Fails the test unless the CLI refuses, and gives the codes of its reasons. */
  refused(args: string[], options?: RunOptions) {
    const result = this.cli([...args, '--json'], options);
    expect(result.code, `workgate ${args.join(' ')}: ${result.text}`).toBe(1);
    return result.codes;
  }

  /** Starts the CLI without waiting for it. */
  spawn(args: string[], options: RunOptions = {}) {
    const child = spawn(process.execPath, [CLI, ...args], {
      ...this.options(options),
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    let [stdout, stderr] = ['', ''];
    child.stdout.on('data', (chunk) => (stdout += chunk));
    child.stderr.on('data', (chunk) => (stderr += chunk));
    const done = new Promise<Result>((resolve) =>
      child.on('close', (code) => resolve(resultOf(code, stdout, stderr))),
    );
    return { child, done };
  }

  /** The CLI on a real terminal, where a person answers its question. */
  person(args: string[], { answer = 'y', ...options }: RunOptions & { answer?: string } = {}) {
    const argv = [process.execPath, CLI, ...args];
    const script =
      process.platform === 'darwin'
        ? ['-q', '/dev/null', ...argv]
        : ['-qec', argv.map(quote).join(' '), '/dev/null'];
    return this.run(['script', ...script], { ...options, input: `${answer}\n` });
  }

  /** Writes files and commits them, in the repository or in a worktree. Null deletes a file. */
  commit(files: Record<string, string | null>, cwd = '', message = 'Change files') {
    for (const [path, text] of Object.entries(files)) {
      if (text === null) rmSync(this.path(cwd, path));
      else this.write(this.path(cwd, path), text);
    }
    this.git(
      '-C',
      this.path(cwd),
      'add',
      '-A',
      '--',
      ...Object.keys(files).map((path) => `:(literal)${path}`),
    );
    this.git('-C', this.path(cwd), 'commit', '-qm', message);
    return this.git('-C', this.path(cwd), 'rev-parse', 'HEAD');
  }

  configure(config: object) {
    this.commit(
      { '.workgate/config.json': JSON.stringify({ version: 1, ...config }, null, 2) },
      '',
      'Configure Workgate',
    );
  }

  show(id: string) {
    return this.ok(['show', id]);
  }

  ledger(id: string) {
    return this.read(`.workgate/ledger/${id}.jsonl`)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  }

  /** A task in backlog with one criterion. */
  task(title = 'Add a greeting', ...options: string[]): string {
    return this.ok(['new', title, '--criterion', 'it works', ...options]).id;
  }

  /** A task in active, with its worktree. */
  started(title?: string, ...options: string[]): { id: string; worktree: string } {
    const id = this.task(title, ...options);
    return { id, worktree: this.ok(['start', id, '--no-launch']).worktree };
  }

  /** A task in review whose branch changes these files, and whose scope is just them. */
  submitted(files: Record<string, string | null> = { 'src/greet.js': 'hello\n' }, ...options: string[]) {
    const scope = options.includes('--scope') ? [] : Object.keys(files).flatMap((path) => ['--scope', path]);
    const task = this.started(undefined, ...scope, ...options);
    this.commit(files, task.worktree);
    this.ok(['submit', task.id]);
    return task;
  }

  verdict(id: string, verdict = 'approve', note = 'Ran it.') {
    const result = this.person(['verdict', id, verdict, '--note', note]);
    expect(result.code, result.text).toBe(0);
  }

  /** A task that is ready to land. */
  approved(files?: Record<string, string | null>, ...options: string[]) {
    const task = this.submitted(files, ...options);
    this.verdict(task.id);
    return task;
  }

  identify() {
    this.git('config', 'user.name', 'Test User');
    this.git('config', 'user.email', 'test@example.com');
    return this;
  }

  /** Another clone, beside this one. */
  clone(name: string, from = this.root) {
    this.git('clone', '-q', from, join(this.base, name));
    return new Repo(this.base, join(this.base, name)).identify();
  }
}

/** A folder with no git, removed when the test ends. */
export function emptyFolder() {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'workgate-test-')));
  onTestFinished(() => removeFolder(base));
  return new Repo(base);
}

/** A repository on main with one commit, and no board. */
export function plainRepo(files: Record<string, string> = {}) {
  const repo = emptyFolder();
  repo.git('init', '-q', '-b', 'main');
  repo.identify().commit({ 'README.md': '# Sample\n', ...files }, '', 'Begin');
  return repo;
}

/** A repository with an empty board and, if given, a config. It has no hooks: `init` installs those. */
export function boardRepo(config?: object, files: Record<string, string> = {}) {
  const roadmap = readFileSync(join(import.meta.dirname, '../../media/templates/ROADMAP.md'), 'utf8');
  const settings = config && { '.workgate/config.json': JSON.stringify({ version: 1, ...config }, null, 2) };
  return plainRepo({ 'work/backlog/.gitkeep': '', 'work/ROADMAP.md': roadmap, ...settings, ...files });
}
