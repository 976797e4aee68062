import * as v from 'valibot';
import { configSchema } from '../config/schema';
import { Fault } from '../outcome';
import { isBoardPath, SETTINGS_DIR } from '../paths';
import type { Settings } from './settings';
import { isWholeText } from '../words';

export interface Pack {
  /** By their path in the repository. */
  files: Map<string, string>;
  settings: Settings;
}

const MANIFEST = 'pack.json';
/** Where the agent CLIs look for skills. */
const SKILL_FOLDERS = ['.agents/skills', '.claude/skills'];

const settingsSchema = v.pick(configSchema, [
  'checks',
  'setup',
  'specialists',
  'reviewChain',
  'pairedChanges',
  'protectedPaths',
  'generatedPaths',
  'format',
]);

/** The files of a folder that make up a pack. */
export const PACK_FILE = /^(?:pack\.json|(?:roles|rules)\/.*\.md|(?:skills|files)\/.*)$/;

/** `source` holds a pack's files by their path in it. Throws a `Fault` if they are not a pack. */
export function readPack(name: string, source: ReadonlyMap<string, string>): Pack {
  const invalid = (why: string): Fault =>
    new Fault(
      'invalid-pack',
      `The pack ${name} cannot be used: ${why}`,
      'Correct the pack. Nothing was written.',
    );
  const parts = [...source].filter(([path]) => PACK_FILE.test(path));
  if (parts.length === 0) throw invalid(`it has no ${MANIFEST}, roles/, rules/, skills/ or files/.`);

  const files = new Map<string, string>();
  for (const [path, text] of parts.filter(([each]) => each !== MANIFEST)) {
    const [folder, rest] = [path.slice(0, path.indexOf('/')), path.slice(path.indexOf('/') + 1)];
    if (!isWholeText(text)) throw invalid(`${path} is not UTF-8 text.`);
    if (folder === 'files' && (isBoardPath(rest.toLowerCase()) || /(^|\/)\.git(\/|$)/i.test(rest)))
      throw invalid(`${path} would be written into the board or into .git.`);
    if (folder === 'files') files.set(rest, text);
    else if (folder === 'skills') for (const to of SKILL_FOLDERS) files.set(`${to}/${rest}`, text);
    else files.set(`${SETTINGS_DIR}/${path}`, text);
  }

  const json = v.safeParse(v.pipe(v.string(), v.trimStart(), v.parseJson()), source.get(MANIFEST) ?? '{}');
  const [issue] = json.issues ?? v.safeParse(settingsSchema, json.output).issues ?? [];
  if (!issue) return { files, settings: json.output as Settings };
  const key = v.getDotPath(issue);
  if (issue.expected === 'never') throw invalid(`${MANIFEST}: a pack cannot set "${key ?? ''}".`);
  throw invalid(`${MANIFEST}: ${key === null ? '' : `"${key}": `}${issue.message}.`);
}
