import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { Fault } from '../core/outcome';
import { childEnvironment } from './environment';

export interface GitOptions {
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
  /** Lets git finish even if Workgate is interrupted, so that it leaves no lock file behind. */
  uninterruptible?: boolean;
}

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
}

export interface GitObject {
  id: string;
  data: Buffer;
}

/** The validator has judged what Workgate writes, and the user's own hooks are for the user's commits. */
const SETTINGS = ['-c', 'core.hooksPath=/dev/null', '-c', 'gc.auto=0', '-c', 'maintenance.auto=false'];

/** Who makes commits that only carry a tree to git's own commands, and never reach a branch. */
const SCRATCH_IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Workgate'],
    [`GIT_${role}_EMAIL`, 'workgate@localhost'],
  ]),
) as NodeJS.ProcessEnv;

/**
 * Git's plumbing, which needs exit codes, bytes, standard input and its own index files. It does not go
 * through simple-git, which offers none of those and waits 50 ms after a command that prints nothing.
 */
export class Git {
  constructor(readonly cwd: string) {}

  private surroundings(extra?: NodeJS.ProcessEnv): {
    cwd: string;
    env: NodeJS.ProcessEnv;
    windowsHide: true;
  } {
    const env = childEnvironment({ GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', ...extra });
    return { cwd: this.cwd, env, windowsHide: true };
  }

  private notStarted(error: Error): Fault {
    const cause = existsSync(this.cwd) ? error.message : `${this.cwd} does not exist`;
    return new Fault(
      'git-missing',
      `Git could not be started: ${cause}.`,
      'Workgate needs git 2.38 or later on PATH.',
    );
  }

  /** As `list`, whatever the exit code. It blocks, which spares the agent hook the cost of setting up streams. */
  listNow(args: readonly string[], { input, env }: GitOptions = {}): string[] {
    const { error, stdout } = spawnSync('git', [...SETTINGS, ...args], { ...this.surroundings(env), input });
    if (error) throw this.notStarted(error);
    return entriesOf(stdout);
  }

  /** Resolves whatever the exit code. */
  attempt(args: readonly string[], { input, env, uninterruptible }: GitOptions = {}): Promise<GitResult> {
    return new Promise((resolve, reject) => {
      const child = spawn('git', [...SETTINGS, ...args], {
        ...this.surroundings(env),
        stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
        detached: uninterruptible === true && process.platform !== 'win32',
      });
      const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
      child.stdout?.on('data', (chunk: Buffer) => stdout.push(chunk));
      child.stderr?.on('data', (chunk: Buffer) => stderr.push(chunk));
      // Git may exit before it has read all its input. Its exit code then says why.
      child.stdin?.on('error', () => undefined).end(input);
      child.on('error', (error) => reject(this.notStarted(error)));
      child.on('close', (code) =>
        resolve({
          code: code ?? -1,
          stdout: Buffer.concat(stdout),
          stderr: Buffer.concat(stderr).toString().trim(),
        }),
      );
    });
  }

  /** Throws a `Fault` unless git succeeds. */
  async bytes(args: readonly string[], options?: GitOptions): Promise<Buffer> {
    const result = await this.attempt(args, options);
    if (result.code !== 0) throw gitFault(args, result);
    return result.stdout;
  }

  async text(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().trimEnd();
  }

  /** The entries of output that was asked for with `-z`. */
  async list(args: readonly string[], options?: GitOptions): Promise<string[]> {
    return entriesOf(await this.bytes(args, options));
  }

  /** Undefined when git answers no with exit code 1. */
  async ask(args: readonly string[], options?: GitOptions): Promise<string | undefined> {
    const result = await this.attempt(args, options);
    if (result.code > 1 || result.code < 0) throw gitFault(args, result);
    return result.code === 0 ? result.stdout.toString().trimEnd() : undefined;
  }

  /** Reads many objects with one process, by names such as `HEAD:path`. Undefined for each that is missing. */
  async objects(names: readonly string[], options?: GitOptions): Promise<(GitObject | undefined)[]> {
    if (names.length === 0) return [];
    const input = names.map((name) => `${/[\n\r\0]/.test(name) ? ':' : name}\n`).join('');
    const output = await this.bytes(['cat-file', '--batch', '--buffer'], { ...options, input });
    let at = 0;
    return names.map(() => {
      const headerEnd = output.indexOf('\n', at);
      const [, id, size] = /^([0-9a-f]{40,}) \w+ (\d+)$/.exec(output.toString('utf8', at, headerEnd)) ?? [];
      at = headerEnd + 1;
      if (id === undefined) return undefined;
      const data = output.subarray(at, at + Number(size));
      at += data.length + 1;
      return { id, data };
    });
  }

  async texts(names: readonly string[]): Promise<(string | undefined)[]> {
    return (await this.objects(names)).map((object) => object?.data.toString());
  }

  /** The commit that each name stands for. */
  async commits(names: readonly string[]): Promise<(string | undefined)[]> {
    return (await this.objects(names.map((name) => `${name}^{commit}`))).map((object) => object?.id);
  }

  async isAncestor(commit: string, of: string): Promise<boolean> {
    return (await this.ask(['merge-base', '--is-ancestor', commit, of])) !== undefined;
  }

  /** A commit that no ref holds. */
  scratchCommit(tree: string, parent: string): Promise<string> {
    return this.text(['commit-tree', '--no-gpg-sign', '-p', parent, '-m', 'Under test', tree], {
      env: SCRATCH_IDENTITY,
    });
  }
}

function entriesOf(output: Buffer): string[] {
  return output.toString().split('\0').filter(Boolean);
}

export function gitFault(args: readonly string[], { code, stderr }: GitResult): Fault {
  const said = stderr.replace(/^(fatal|error): /gm, '') || `exit code ${code}`;
  return new Fault('git-failed', `git ${args[0] ?? ''} failed: ${said}`, 'Mend the cause and try again.');
}
