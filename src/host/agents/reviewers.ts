import type { Seat } from '../../core/ledger/record';
import type { Outcome } from '../../core/outcome';
import { chooseReviewer } from '../../core/review/independence';
import type { Workspace } from '../workspace';
import { configuredSeat, findTool, listTools, pickTool, seatOf, whyUnavailable, type Tool } from './tools';

export interface Reviewer {
  tool: Tool;
  seat: Seat;
  /** Why it is from an author's own vendor. */
  fallback?: string;
}

export interface ReviewerWishes {
  /** The vendors that wrote the change, oldest first. */
  authors: readonly string[];
  /** The tool that the user asked for. */
  named: string | undefined;
  /** Tools that have just run into their usage limit. */
  spent: ReadonlySet<string>;
}

/** The configured reviewer comes first, then commands from config, then the built-in tools. */
export function findReviewer(
  { config, root }: Workspace,
  { authors, named, spent }: ReviewerWishes,
): Outcome<Reviewer> {
  const first = named ?? configuredSeat(config, 'reviewer').tool;
  const known = first === undefined ? undefined : findTool(config, first);
  if (known?.ok === false) return known;

  const rank = ({ name, adapter }: Tool): number => (name === first ? 0 : adapter ? 2 : 1);
  const excuse = (tool: Tool): string | undefined =>
    whyUnavailable(tool, 'review', root) ??
    (spent.has(tool.name) ? 'is at its usage limit' : undefined) ??
    (named !== undefined && tool.name !== named ? `was passed over for ${named}` : undefined);
  const candidates = listTools(config)
    .filter((tool) => tool.name === first || (tool.adapter ?? tool.commands.review))
    .sort((a, b) => rank(a) - rank(b))
    .map((tool) => ({ ...tool, unavailable: excuse(tool) }));

  const chosen = chooseReviewer(candidates, authors, config.sameVendorReview);
  if (!chosen.ok) return chosen;
  return {
    ok: true,
    tool: chosen.reviewer,
    seat: seatOf(config, 'reviewer', chosen.reviewer),
    fallback: chosen.fallback,
  };
}

/** Specialists use the deciding reviewer's tool and model, unless their own seat is configured. */
export function findSpecialist({ config, root }: Workspace, reviewer: Reviewer): Outcome<Reviewer> {
  if (config.seats.specialist === undefined) return { ok: true, ...reviewer };
  const picked = pickTool(
    config,
    root,
    'review',
    configuredSeat(config, 'specialist').tool ?? reviewer.tool.name,
  );
  return picked.ok ? { ...picked, seat: seatOf(config, 'specialist', picked.tool) } : picked;
}
