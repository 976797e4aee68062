import { fill } from '../../core/agent/template';
import { Fault } from '../../core/outcome';
import { bundledFiles } from '../media';
import { readRole, rulesFor, type Role } from '../roles';
import { rolePath } from '../territory';

type PromptName = 'implement' | 'sent-back' | 'review' | 'verdict' | 'specialist' | 'plan' | 'refine';

export function prompt(name: PromptName, values: Parameters<typeof fill>[1] = {}): string {
  return fill(bundledFiles('prompts').get(`${name}.md`) ?? '', values).trimEnd();
}

export function requireRole(root: string, name: string): Role {
  const role = readRole(root, name);
  if (role) return role;
  throw new Fault(
    'unknown-role',
    `There is no role called "${name}".`,
    `Write ${rolePath(name)}, or correct the name.`,
  );
}

/** The board's rules that apply to these paths or globs; with none, every rule. */
export function rulesText(root: string, paths: readonly string[]): string {
  return rulesFor(root, paths)
    .map(({ text }) => text)
    .join('\n\n');
}
