import type { Config } from '../config/schema';
import { matcher } from '../globs';
import type { Reason } from './reason';
import { onWork } from './subject';

/** How many leading folders two globs share. A `*` among them must match the same name on both sides. */
function sharedDepth(when: string, require: string): number {
  const [a, b] = [when.split('/').slice(0, -1), require.split('/').slice(0, -1)];
  const depth = a.findIndex((segment, index) => segment === '**' || segment !== b[index]);
  return depth < 0 ? a.length : depth;
}

/** One reason for each place where a change came without its partner. Only a deletion pairs with a deletion. */
export function unpaired(
  paths: readonly string[],
  rules: Config['pairedChanges'],
  deleted: readonly string[] = [],
): Reason[] {
  return rules.flatMap(({ when, require }) => {
    const depth = sharedDepth(when, require);
    const homeOf = (path: string): string => path.split('/').slice(0, depth).join('/');
    const partners = paths.filter(matcher([require]));
    const isPaired = (path: string): boolean =>
      partners.some(
        (partner) =>
          homeOf(partner) === homeOf(path) && (deleted.includes(path) || !deleted.includes(partner)),
      );
    const alone = new Map(
      paths
        .filter(matcher([when]))
        .filter((path) => !isPaired(path))
        .map((path) => [homeOf(path), path]),
    );
    return [...alone].map(([home, path]) => {
      const partner = [home, ...require.split('/').slice(depth)].filter(Boolean).join('/');
      return {
        code: 'unpaired-change',
        message: `${path} changed, but nothing that matches ${partner} did.`,
        fix: `Update ${partner} in the same change.`,
      };
    });
  });
}

export const pairedChanges = onWork((work, { config }) =>
  config.pairedChanges.length === 0 ? undefined : unpaired(work.paths, config.pairedChanges, work.deleted),
);
