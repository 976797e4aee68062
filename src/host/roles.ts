import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { overlaps } from '../core/globs';
import { SETTINGS_DIR } from '../core/paths';
import { listOf, readFrontMatter } from '../core/task/front-matter';
import { bodyOf } from '../core/task/spec';
import { codeCheckout } from './board-branch';
import { namesIn, readText } from './files';
import { filesUnder } from './folder-files';
import { bundledFiles } from './media';
import { rolePath, territoryIn } from './territory';
import { openWorkspace } from './workspace';

export interface Role {
  name: string;
  description: string | undefined;
  /** Without its front matter. */
  text: string;
  /** Where it may write. Empty means anywhere. */
  territory: string[];
}

export interface Rule {
  path: string;
  /** Without its front matter. */
  text: string;
}

const OWN_RULES = `${SETTINGS_DIR}/rules`;
const AGENT_RULES = '.claude/rules';
const MARKDOWN = /\.md$/;

/** The board's own role, else the bundled one. Only a file on the board gives a territory, as for the gate. */
export function readRole(root: string, name: string): Role | undefined {
  const own = readText(join(root, rolePath(name)));
  const source = own ?? bundledFiles('roles').get(`${name}.md`);
  if (source === undefined) return undefined;
  const description = readFrontMatter(source).data.get('description');
  return {
    name,
    description: typeof description === 'string' ? description : undefined,
    text: bodyOf(source).trim(),
    territory: territoryIn(rolePath(name), own),
  };
}

export function roleNames(root: string): string[] {
  const files = [...namesIn(join(root, SETTINGS_DIR, 'roles')), ...bundledFiles('roles').keys()];
  return [
    ...new Set(files.filter((file) => MARKDOWN.test(file)).map((file) => file.replace(MARKDOWN, ''))),
  ].sort();
}

/**
 * The rules for work on these paths or globs: those that name no `paths`, and those whose `paths` meet them.
 * With no paths, every rule. A board with no rules folder gets the bundled rules.
 */
export function rulesFor(root: string, paths: readonly string[]): Rule[] {
  const own = existsSync(join(root, OWN_RULES)) ? filesUnder(join(root, OWN_RULES), MARKDOWN) : undefined;
  const folders = [
    [OWN_RULES, own ?? bundledFiles('rules')],
    [AGENT_RULES, filesUnder(join(codeCheckout(openWorkspace(root)), AGENT_RULES), MARKDOWN)],
  ] as const;
  return folders.flatMap(([folder, files]) =>
    [...files]
      .filter(([, source]) => applies(source, paths))
      .map(([name, source]) => ({ path: `${folder}/${name}`, text: bodyOf(source).trim() })),
  );
}

/** A rule whose `paths` cannot be read applies everywhere, rather than nowhere. */
function applies(source: string, paths: readonly string[]): boolean {
  const named = listOf(readFrontMatter(source).data.get('paths')) ?? [];
  return named.length === 0 || paths.length === 0 || overlaps(named, paths);
}
