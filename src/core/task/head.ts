import { stateOfPath } from '../paths';
import { type FrontMatter, lineAt, listOf, normalKey, readFrontMatter } from './front-matter';
import { idInName, stemOf } from './ids';
import type { Priority, Problem, TaskHead } from './task';

const MAX_ID_LENGTH = 64;

const PRIORITY_WORDS: [RegExp, Priority][] = [
  [/^(critical|urgent|highest|p?0)$/i, 'critical'],
  [/^(high|p?1)$/i, 'high'],
  [/^(medium|normal|p?2)$/i, 'medium'],
  [/^(low|lowest|p?[34])$/i, 'low'],
];

export interface ReadHead {
  head: TaskHead;
  title: string | undefined;
  front: FrontMatter;
  problems: Problem[];
}

/** Undefined when the file is not a task: it is outside the state folders, or in a subfolder with no id. */
export function readHead(path: string, text: string): ReadHead | undefined {
  const state = stateOfPath(path);
  if (!state) return undefined;
  const front = readFrontMatter(text);
  const problems = front.problem ? [front.problem] : [];

  const wrong = (key: string, expected: string): void => {
    const keys = [...text.slice(0, front.bodyStart).matchAll(/^([\w -]+):/gm)];
    const at = keys.find((match) => normalKey(match[1] ?? '') === normalKey(key))?.index ?? 0;
    problems.push({ code: 'field', message: `"${key}" must be ${expected}.`, line: lineAt(text, at) });
  };
  const word = (key: string): string | undefined => {
    const value = front.data.get(key) ?? '';
    if (typeof value === 'string')
      return (key === 'title' || !/^(~|null)$/.test(value) ? value.trim() : '') || undefined;
    wrong(key, 'one piece of text; put it in quotes');
    return undefined;
  };
  const list = (key: string): string[] => {
    const items = listOf(front.data.get(normalKey(key)));
    if (!items) wrong(key, 'a list, such as [a, b]');
    return items ?? [];
  };
  const flag = (key: string): boolean => {
    const value = word(key) ?? 'true';
    if (!/^(true|yes|on|false|no|off)$/i.test(value)) wrong(key, 'true or false');
    return !/^(false|no|off)$/i.test(value);
  };

  let id = word('id');
  if (id !== undefined && (id.length > MAX_ID_LENGTH || /\p{Cc}/u.test(id))) {
    wrong('id', `one line of at most ${MAX_ID_LENGTH} characters`);
    id = undefined;
  }
  id ??= idInName(path);
  const inSubfolder = path.split('/').length > 3;
  if (id === undefined && inSubfolder && !(front.problem && /^id\s*:/im.test(text))) return undefined;

  const priority = word('priority') ?? '';
  const head: TaskHead = {
    id: id ?? stemOf(path),
    state,
    path,
    role: word('agent'),
    tool: word('tool'),
    parent: word('parent'),
    priority: PRIORITY_WORDS.find(([pattern]) => pattern.test(priority))?.[1],
    risk: word('risk')?.toLowerCase(),
    labels: list('labels'),
    dependsOn: [...new Set([...list('depends_on'), ...list('dependencies')])],
    scope: list('scope'),
    mustNotTouch: list('must_not_touch'),
    parallelizable: flag('parallelizable'),
    worktree: flag('worktree'),
  };
  return { head, title: word('title'), front, problems };
}
