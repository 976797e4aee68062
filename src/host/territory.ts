import { join } from 'node:path';
import { Fault } from '../core/outcome';
import { idSegment, SETTINGS_DIR } from '../core/paths';
import { listOf, readFrontMatter } from '../core/task/front-matter';
import { readText } from './files';

export function rolePath(role = 'implementer'): string {
  return `${SETTINGS_DIR}/roles/${idSegment(role)}.md`;
}

/** The `territory` of a role file. Empty means anywhere. Throws a `Fault` if the file cannot say. */
export function territoryIn(path: string, text: string | undefined): string[] {
  const { data, problem } = readFrontMatter(text ?? '');
  const territory = listOf(data.get('territory'));
  if (territory && !problem) return territory;
  throw new Fault(
    'invalid-role',
    `${path}: ${problem?.message ?? '"territory" must be a list of globs.'}`,
    'Correct the role file.',
  );
}

export function readTerritory({ root }: { root: string }, role: string | undefined): string[] {
  return territoryIn(rolePath(role), readText(join(root, rolePath(role))));
}
