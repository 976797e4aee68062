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

/** One reason for each place where a change came without its partner. */
export function unpaired(paths: readonly string[], rules: Config['pairedChanges']): Reason[] {
  return rules.flatMap(({ when, require }) => {
    const depth = sharedDepth(when, require);
    const homeOf = (path: string): string => path.split('/').slice(0, depth).join('/');
    const paired = new Set(paths.filter(matcher([require])).map(homeOf));
    const alone = new Map(paths.filter(matcher([when])).map((path) => [homeOf(path), path]));
    return [...alone]
      .filter(([home]) => !paired.has(home))
      .map(([home, path]) => {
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
  config.pairedChanges.length === 0 ? undefined : unpaired(work.paths, config.pairedChanges),
);
