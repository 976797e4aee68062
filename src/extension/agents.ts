import type { Outcome } from '../core/outcome';
import type { Jobs } from './jobs';
import type { Entry } from './model/repository';
import type { Terminals } from './terminals';
export class Agents {
  constructor(
    private readonly jobs: Jobs,
    readonly terminals: Terminals,
  ) {}
  start(entry: Entry): Promise<Outcome> {
    return this.jobs.runOn(entry, 'Starting', 'startTask', entry.task.id);
  }
}
