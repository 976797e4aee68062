import { refuse, type Outcome } from '../outcome';

export interface Candidate {
  name: string;
  vendor: string;
  /** Why it cannot review now, such as "is not installed". */
  unavailable?: string;
}

export interface Choice<C> {
  reviewer: C;
  /** Why the reviewer is from an author's own vendor. */
  fallback?: string;
}

/**
 * The first available candidate from a vendor that wrote none of the change; failing that, and if allowed, one
 * from the vendor that wrote longest ago. `authors` holds vendors, oldest first.
 */
export function chooseReviewer<C extends Candidate>(
  candidates: readonly C[],
  authors: readonly string[],
  sameVendor: 'allow' | 'forbid',
): Outcome<Choice<C>> {
  const wrote = authors.map((vendor) => vendor.toLowerCase());
  const lastWrote = ({ vendor }: C): number => wrote.lastIndexOf(vendor.toLowerCase());
  const excuses = (list: readonly C[]): string =>
    list.map(({ name, unavailable = '' }) => `${name} ${unavailable}`).join(', ');

  const [reviewer] = candidates
    .filter((each) => !each.unavailable)
    .sort((a, b) => lastWrote(a) - lastWrote(b));
  if (!reviewer) {
    return refuse(
      'no-reviewer',
      `No agent can review: ${excuses(candidates)}.`,
      'Install an agent CLI, or give one a "review" command under "agents" in .workgate/config.json.',
    );
  }
  if (lastWrote(reviewer) === -1) return { ok: true, reviewer };

  const others = candidates.filter((each) => lastWrote(each) === -1);
  const fallback = `no other vendor is available${others.length > 0 ? ` (${excuses(others)})` : ''}`;
  if (sameVendor === 'allow') return { ok: true, reviewer, fallback };
  return refuse(
    'same-vendor',
    `${reviewer.vendor} wrote this change and may not review it, and ${fallback}.`,
    'Install an agent CLI from another vendor: this board sets "sameVendorReview" to "forbid".',
  );
}
