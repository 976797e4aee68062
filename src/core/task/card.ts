import { boxesOf, boxOf, isPlaceholder } from './boxes';
import { lineAt } from './front-matter';
import { readHead } from './head';
import { stemOf } from './ids';
import { MAX_TASK_SIZE, tooLarge } from './limits';
import { blocksOf, type Outline, outlineOf, type SectionKind } from './outline';
import type { Box, Problem, Task, VerdictWord } from './task';

const DAMAGE: [Problem['code'], RegExp, string][] = [
  [
    'encoding',
    /[\ufffd\0]/,
    'This line is not UTF-8, or holds the \ufffd that such text leaves. Save the file as UTF-8, without it.',
  ],
  ['conflict-markers', /^<{7}( .*)?$/m, 'The file holds conflict markers. Finish resolving the merge.'],
];

/** A task without its spec digest, which only a gate needs. */
export type Card = Omit<Task, 'specDigest'>;

export function readCard(path: string, text: string): Card | undefined {
  return readParts(path, text)?.card;
}

export function readParts(path: string, text: string): { card: Card; outline: Outline } | undefined {
  if (text.length > MAX_TASK_SIZE) {
    const card = unreadableCard(path, tooLarge());
    return card && { card, outline: outlineOf('') };
  }
  const read = readHead(path, text);
  if (!read) return undefined;
  const { head, front, problems } = read;
  const body = text.slice(front.bodyStart);
  const outline = outlineOf(body);
  const bodyLine = (line: number): number => lineAt(text, front.bodyStart) + line;

  for (const [code, pattern, message] of DAMAGE) {
    const at = text.search(pattern);
    if (at < 0 || (code === 'conflict-markers' && isQuoted(outline, lineAt(text, at) - bodyLine(0))))
      continue;
    // Such damage also breaks the front matter, and is then the cause to name first.
    problems.unshift({ code, message, line: lineAt(text, at) });
  }
  if (outline.tooDeep !== undefined) {
    problems.push({
      code: 'too-large',
      message: 'Lists or quotes are nested too deeply to read.',
      line: bodyLine(outline.tooDeep),
    });
  }

  const boxes = (kind: SectionKind): Box[] =>
    boxesOf(outline, kind).map(({ text, checked }) => ({ text, checked }));
  // Spreading the head instead would be the slowest step of reading a task.
  const card = Object.assign(head, {
    title: read.title ?? outline.title ?? /^title:[ \t]*(\S.*)$/im.exec(text)?.[1] ?? stemOf(path),
    criteria: boxes('criteria'),
    todos: boxes('todo'),
    openQuestions: openQuestionsOf(outline),
    verdict: verdictOf(outline),
    problems,
  });
  return { card, outline };
}

/** The card of a file whose text cannot be had. */
export function unreadableCard(path: string, problem: Problem): Card | undefined {
  const card = readCard(path, '');
  return card && { ...card, problems: [problem] };
}

/** A spec may show conflict markers in a code block. */
function isQuoted(outline: Outline, line: number): boolean {
  return outline.sections.some(({ blocks }) =>
    blocks.some((block) => block.kind === 'literal' && block.line < line && line < block.end),
  );
}

function openQuestionsOf(outline: Outline): string[] | null {
  const sections = outline.sections.filter((section) => section.kind === 'questions');
  if (sections.length === 0) return null;
  const saysNone = /^[^\p{L}]*(none|nil|nothing|n\/a|no (open )?questions?|no$|$)(?!\p{L})[^?]*$/iu;
  return blocksOf(outline, 'questions')
    .filter((block) =>
      block.kind === 'item' ? block.depth === 1 : block.kind === 'text' && block.depth === 0,
    )
    .map(boxOf)
    .filter(
      ({ text, checked }) =>
        !checked && !saysNone.test(text) && !isPlaceholder(text) && !/^~~.*~~/.test(text),
    )
    .map(({ text }) => text);
}

export function verdictIn(text: string): VerdictWord | null {
  const word = /^[^\p{L}\p{N}]*(approve|changes-requested)(?![\p{L}\p{N}-])/iu.exec(text)?.[1];
  return word === undefined ? null : (word.toLowerCase() as VerdictWord);
}

function verdictOf(outline: Outline): VerdictWord | null {
  const section = outline.sections.find(({ kind }) => kind === 'verdict');
  const first = section?.blocks.find((block) => block.kind !== 'literal' && block.text !== '');
  return verdictIn(section?.suffix ?? '') ?? verdictIn(first?.text ?? '');
}
