import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Git } from '../git';
import type { Workspace } from '../workspace';
import { dropPlan } from './journal';
import { journalDir, pendingFiles } from './pending';

/** An index and a folder of Workgate's own. It starts to fill at once, so that git works while the board is read. */
export class Stage {
  readonly folder: string;
  private readonly env: NodeJS.ProcessEnv;
  private readonly filled: Promise<unknown>;

  constructor(ws: Workspace, head: string | undefined) {
    dropPlan(ws);
    this.folder = pendingFiles(ws);
    mkdirSync(this.folder, { recursive: true });
    // A git that outlived a killed Workgate may still be writing that one's index.
    const index = join(journalDir(ws), `index-${process.pid}`);
    this.env = { GIT_DIR: ws.repository.gitDir, GIT_WORK_TREE: this.folder, GIT_INDEX_FILE: index };
    this.filled = new Git(this.folder).bytes(['read-tree', head ?? '--empty'], { env: this.env });
    void this.idle();
  }

  async git(args: string[], input?: string): Promise<string> {
    await this.filled;
    return new Git(this.folder).text(args, { env: this.env, input });
  }

  /** Resolves once git has let go of the stage. */
  async idle(): Promise<void> {
    await this.filled.catch(() => undefined);
  }
}
