import { groupBy } from '../group';
import { looseId, numberOf } from './ids';

/** Finds things by task id. It indexes the looser spellings only once one is asked for. */
export class IdIndex<T extends { id: string }> {
  private readonly byId: Map<string, T[]>;
  private byLooseId?: Map<string, T[]>;
  private byNumber?: Map<string, T[]>;

  constructor(private readonly all: readonly T[]) {
    this.byId = groupBy(all, ({ id }) => id.toLowerCase());
  }

  /** Those with this id, whatever its case. */
  exactly(id: string): T[] | undefined {
    return this.byId.get(id.toLowerCase());
  }

  /** Those that a reference could mean: `7`, `007` and `task-007` all find TASK-007. An exact id wins. */
  find(ref: string): T[] {
    const exact = this.exactly(ref);
    if (exact) return exact;
    this.byLooseId ??= groupBy(this.all, ({ id }) => looseId(id));
    this.byNumber ??= groupBy(this.all, ({ id }) => numberOf(id));
    const loose = looseId(ref.trim().replace(/^#/, ''));
    return this.byLooseId.get(loose) ?? this.byNumber.get(loose) ?? [];
  }
}
