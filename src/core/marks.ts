import { Board, entryOf } from './board';
import { judge } from './gate/judge';
import type { Reason } from './gate/reason';
import { readable } from './gate/spec';
import { NOT_INSPECTED, type Subject } from './gate/subject';
import { dependenciesOf } from './graph';
import { boxesOf, isPlaceholder } from './task/boxes';
import { lineAt, readFrontMatter } from './task/front-matter';
import type { SectionKind } from './task/outline';
import { addBoxes, Draft, setField } from './task/splice';
import { type Field, fieldsOf, isDependencies, type Stretch, wordsOf } from './task/fields';

/** The whole file as it is after the fix. */
export interface Edit {
  title: string;
  text: string;
}

/** A reason, at the place in the file that it is about. */
export interface Mark extends Stretch {
  reason: Reason;
  edits: Edit[];
}

export interface OpenTask extends Pick<Subject, 'task' | 'ledger' | 'board' | 'config'> {
  text: string;
  roles: readonly string[];
}

type Placer = (open: OpenTask, reason: Reason) => Omit<Mark, 'reason'>;

const NEW_CRITERION = '<what a third party can check>';
const MOST_ROLES_OFFERED = 6;

/** `line` counts from 1. */
function lineOf(text: string, line: number): Stretch {
  const lines = [...text.matchAll(/^.*/gm)].filter(
    ({ index }) => !text.startsWith('\r\n', index - 1) || index === 0,
  );
  const { index = 0, 0: content = '' } = lines[line - 1] ?? {};
  return { start: index, end: index + content.length };
}

function inBody(text: string, line: number): Stretch {
  return lineOf(text, lineAt(text, readFrontMatter(text).bodyStart) + line);
}

/** The heading of the first of these sections that the file has; else its first line. */
function heading(text: string, ...kinds: SectionKind[]): Stretch {
  const draft = new Draft(text);
  const [section] = kinds.flatMap((kind) => draft.section(kind) ?? []);
  return section ? inBody(text, section.line) : lineOf(text, 1);
}

function field(text: string, matches: (field: Field) => boolean): Stretch {
  return fieldsOf(text).find(matches) ?? lineOf(text, 1);
}

const unreadable: Placer = ({ text }, { remedies = [] }) => {
  const line = remedies.find((remedy) => remedy.do === 'edit-task')?.line ?? 1;
  const place = lineOf(text, line);
  const [, key, value = ''] = /^([\w-]+: +)(.+?) *$/.exec(text.slice(place.start, place.end)) ?? [];
  const items = /^\[(.*)\]$/.exec(value)?.[1]?.split(/,(?![^{]*\})/);
  const quote = (item: string): string => JSON.stringify(item.trim().replace(/^(["'])(.*)\1$/, '$2'));
  const quoted = items ? `[${items.map(quote).join(', ')}]` : quote(value);
  const mended = `${text.slice(0, place.start)}${key ?? ''}${quoted}${text.slice(place.end)}`;
  const [before, after] = [readFrontMatter(text).problem, readFrontMatter(mended).problem];
  const helps = key !== undefined && before !== undefined && (after?.line ?? Infinity) > line;
  return { ...place, edits: helps ? [{ title: 'Quote the value', text: mended }] : [] };
};

const placeholder: Placer = ({ text }) => {
  const box = boxesOf(new Draft(text).outline, 'criteria').find((each) => isPlaceholder(each.text));
  const edits = [{ title: 'Delete the placeholder', text: addBoxes(text, 'criteria', []) }];
  return { ...inBody(text, box?.line ?? 0), edits };
};

const noCriteria: Placer = ({ text, task }) => ({
  ...heading(text, 'criteria', 'spec'),
  edits:
    task.criteria.length > 0
      ? []
      : [{ title: 'Add a criterion', text: addBoxes(text, 'criteria', [NEW_CRITERION]) }],
});

const noQuestionsSection: Placer = ({ text }) => {
  const draft = new Draft(text);
  const [last] = (['out-of-scope', 'criteria', 'spec'] as const).flatMap((kind) => draft.section(kind) ?? []);
  draft.insert(last ? draft.endOf(last) : draft.lines.length, ['### Open questions', '', 'none']);
  return {
    ...heading(text, 'spec', 'criteria'),
    edits: [{ title: 'Add "Open questions: none"', text: draft.toString() }],
  };
};

const noScope: Placer = ({ text }) => {
  const scope = fieldsOf(text).find(({ key }) => key === 'scope');
  return {
    ...(scope ?? lineOf(text, 1)),
    edits: scope ? [] : [{ title: 'Add a scope key', text: setField(text, 'scope', []) }],
  };
};

const missingDependency: Placer = ({ text, task, board }, { message }) => {
  const ref = task.dependsOn.find((each) => board.find(each).length === 0 && message.includes(` ${each},`));
  for (const each of fieldsOf(text).filter(isDependencies)) {
    const words = wordsOf(text, each);
    const word = words.find(({ word }) => word === ref);
    if (!word) continue;
    const key = text.slice(each.start, each.valueStart - 1).trim();
    const rest = words.filter((other) => other !== word).map((other) => other.word);
    return { ...word, edits: [{ title: `Remove ${word.word}`, text: setField(text, key, rest) }] };
  }
  return { ...field(text, isDependencies), edits: [] };
};

function at(place: (text: string) => Stretch): Placer {
  return ({ text }) => ({ ...place(text), edits: [] });
}

/** The reasons that an edit to the file can cause or clear. Waiting for a dependency or a review is neither. */
const PLACERS: Partial<Record<string, Placer>> = {
  unreadable,
  placeholder,
  'duplicate-id': at((text) => field(text, ({ key }) => key === 'id')),
  'no-criteria': noCriteria,
  'no-questions-section': noQuestionsSection,
  'open-questions': at((text) => heading(text, 'questions')),
  'no-scope': noScope,
  'dependency-missing': missingDependency,
  'dependency-cycle': at((text) => field(text, isDependencies)),
  'spec-changed': at((text) => heading(text, 'spec', 'criteria')),
  'approval-unrecorded': at((text) => heading(text, 'verdict')),
  'invalid-done': at((text) => heading(text, 'verdict')),
};

/** Reasons that take git or the whole board to find, and so come from the saved file's gate. */
const OF_THE_SAVED_FILE = ['dependency-cycle', 'approval-unrecorded'];

/** The ready gate, on the editor's text and its direct dependencies alone, so that typing costs the same on any board. */
function reasonsOf(open: OpenTask, saved: readonly Reason[]): Reason[] {
  const { task, board } = open;
  if (task.state === 'done') return [...readable(open), ...saved.filter(({ code }) => code !== 'unreadable')];
  const near = new Board([entryOf(task), ...dependenciesOf(board, task).filter(({ id }) => id !== task.id)]);
  const subject = { ...open, task: { ...task, state: 'backlog' as const }, board: near };
  const { reasons } = judge(
    { ...subject, work: NOT_INSPECTED, territory: [] },
    { to: 'ready', by: 'workgate' },
  );
  const isBroken = task.problems.some(({ code }) => code === 'front-matter');
  return [
    ...reasons.filter(
      ({ code }) => !OF_THE_SAVED_FILE.includes(code) && (!isBroken || code === 'unreadable'),
    ),
    ...saved.filter(({ code }) => OF_THE_SAVED_FILE.includes(code)),
  ];
}

function unknownRole({ text, task: { role, state }, roles }: OpenTask): Mark[] {
  if (role === undefined || state === 'done' || roles.includes(role)) return [];
  const reason = {
    code: 'unknown-role',
    message: `No role is called "${role}".`,
    fix: `Choose another, or write .workgate/roles/${role}.md.`,
  };
  const likelyFirst = roles.toSorted((a, b) => Number(b[0] === role[0]) - Number(a[0] === role[0]));
  const edits = likelyFirst
    .slice(0, MOST_ROLES_OFFERED)
    .map((name) => ({ title: `Change the role to ${name}`, text: setField(text, 'agent', name) }));
  return [{ ...field(text, ({ key }) => key === 'agent'), reason, edits }];
}

/** `saved` holds the reasons of the file on disk: those of its furthest gate, or of its standing in done. */
export function marksOf(open: OpenTask, saved: readonly Reason[]): Mark[] {
  const placed = reasonsOf(open, saved).flatMap((reason) => {
    const place = PLACERS[reason.code]?.(open, reason);
    return place ? [{ ...place, reason }] : [];
  });
  return [...placed, ...unknownRole(open)];
}
