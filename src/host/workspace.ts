import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseConfig } from '../core/config/parse';
import type { Config } from '../core/config/schema';
import { Fault } from '../core/outcome';
import { CONFIG_PATH } from '../core/paths';
import { readText } from './files';
import { Git } from './git';
import { type Checkout, checkoutOf, findPlace, gitDirOf, type Place, stateDirOf, withoutGit } from './place';

/** A board's checkout, as seen from some folder. Opening one starts no process, and it never goes stale. */
export class Workspace {
  /** The board's checkout. */
  readonly root: string;
  /** The checkout that holds the folder it was opened from. */
  readonly here: string;
  /** The task whose worktree `here` is. */
  readonly hereTask: string | undefined;
  private readonly checkout: Checkout | undefined;
  private parsed?: { text: string | undefined; config: Config };

  constructor(place: Place) {
    ({ root: this.root, here: this.here, hereTask: this.hereTask, repository: this.checkout } = place);
  }

  /** Why git cannot keep this board, if it cannot. It can still be read; `repository` and `git` throw this. */
  get noGit(): Fault | undefined {
    if (this.checkout) return undefined;
    const [outer, named] = [checkoutOf(this.root), gitDirOf(this.root)];
    if (!outer && named !== undefined && !existsSync(named))
      return new Fault(
        'no-git',
        `${this.root} is a worktree of a repository that has moved or gone: ${named} does not exist.`,
        'If the repository has moved, run `workgate doctor --fix` in it. Otherwise copy what you need out of this folder.',
      );
    return outer
      ? new Fault(
          'no-git',
          `work/ must be at the top of its repository, ${outer.top}.`,
          'Move work/ there with `git mv`.',
        )
      : new Fault(
          'no-git',
          `${this.root} is not a git repository, and Workgate records every decision as a commit.`,
          'Run `git init` there.',
        );
  }

  get repository(): Checkout {
    if (this.checkout) return this.checkout;
    throw this.noGit as Fault;
  }

  get git(): Git {
    return new Git(this.repository.top);
  }

  get stateDir(): string {
    return stateDirOf(this.repository);
  }

  /** The board's config as it is on disk now. Throws a `Fault` if it is invalid. */
  get config(): Config {
    return this.readConfig();
  }

  private readConfig(): Config {
    const text = readText(join(this.root, CONFIG_PATH));
    if (!this.parsed || this.parsed.text !== text) this.parsed = { text, config: parseConfig(text) };
    return this.parsed.config;
  }

  /** What `config` would throw, if anything. */
  get configProblem(): Fault | undefined {
    try {
      this.readConfig();
      return undefined;
    } catch (error) {
      if (error instanceof Fault) return error;
      throw error;
    }
  }
}

export function openWorkspace(folder: string): Workspace {
  return new Workspace(findPlace(folder));
}

/** For a folder that a user named. A mistyped one has no board, and does not stand for the repository around it. */
export function openNamedWorkspace(folder: string): Workspace {
  return existsSync(folder) ? openWorkspace(folder) : new Workspace(withoutGit(folder));
}
