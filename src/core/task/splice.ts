import { oneLine, printable } from '../words';
import { boxesOf, isPlaceholder } from './boxes';
import { verdictIn } from './card';
import { normalKey, readFrontMatter } from './front-matter';
import { type Outline, outlineOf, type Section, type SectionKind } from './outline';

/** A task file cut into lines that keep their own endings, so that an edit leaves all else as it was. */
export class Draft {
  readonly outline: Outline;
  readonly lines: string[];
  private readonly front: string;
  private readonly eol: string;

  constructor(text: string) {
    const { bodyStart } = readFrontMatter(text);
    this.front = text.slice(0, bodyStart);
    this.outline = outlineOf(text.slice(bodyStart));
    this.lines = text.slice(bodyStart).match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
    this.eol = endingOf(text);
  }

  section(kind: SectionKind): Section | undefined {
    return this.outline.sections.find((section) => section.kind === kind);
  }

  /** The line after a section's last line of text. */
  endOf(section: Section): number {
    let end = section.end;
    while (end > section.contentLine && this.lines[end - 1]?.trim() === '') end--;
    return end;
  }

  /** Inserts lines as a block of their own, or `tight` against the line above. */
  insert(at: number, lines: string[], tight = false): void {
    const [above, below] = [this.lines[at - 1] ?? this.front, this.lines[at] ?? ''];
    const block = [
      ...(tight || above.trim() === '' ? [] : ['']),
      ...lines,
      ...(below.trim() === '' ? [] : ['']),
    ];
    const unfinished = /[^\r\n\ufeff]$/.test(above) ? this.eol : '';
    this.lines.splice(at, 0, unfinished + block.map((line) => line + this.eol).join(''));
  }

  /** Adds list items at the end of a section, which is made if the file lacks it. */
  append(kind: SectionKind, heading: string, items: string[]): void {
    const section = this.section(kind);
    const [end, last] = [section ? this.endOf(section) : this.lines.length, section?.blocks.at(-1)];
    this.insert(
      end,
      section ? items : [heading, '', ...items],
      last !== undefined && last.depth > 0 && last.end === end,
    );
  }

  toString(): string {
    return this.front + this.lines.join('');
  }
}

function endingOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

export function withoutComment(line: string): string {
  return line.replace(/(`[^`]*`)|<!--/g, (match, code?: string) => code ?? `\\${match}`);
}

/** Text as quoted lines, each escaped so that it cannot open a heading, a box, a fence or HTML. */
function quoted(text: string, indent: string): string[] {
  const escape = (line: string): string =>
    withoutComment(line).replace(/^(\d*)([-#*+>=_~`<[|]|(?<=\d)[.)])/, '$1\\$2');
  return printable(text)
    .split('\n')
    .map((line) => `${indent}> ${escape(line.trim())}`.trimEnd());
}

/** Sets the ticks of a section's boxes, by position. A box with no entry in `ticks` is left alone. */
export function setTicks(
  text: string,
  kind: 'criteria' | 'todo',
  ticks: ReadonlyMap<number, boolean>,
): string {
  const draft = new Draft(text);
  const boxes = boxesOf(draft.outline, kind);
  // Once one plain item has a box, its neighbours count only if they have one too.
  const needsBoxes = boxes.some((box, index) => !box.boxed && ticks.get(index) === true);
  for (const [index, box] of boxes.entries()) {
    const checked = ticks.get(index) ?? box.checked;
    const [line = '', mark] = [draft.lines[box.line], checked ? '[x]' : '[ ]'];
    if (box.boxed && checked !== box.checked) {
      draft.lines[box.line] = line.replace(/^((?:<!--.*?-->|.)*?)\[[^\]]?\]/u, `$1${mark}`);
    } else if (!box.boxed && needsBoxes) {
      draft.lines[box.line] = line.replace(/^\s*(?:(?:[-*+]|\d+[.)])[^\S\r\n]+)?/, `$&${mark} `);
    }
  }
  return draft.toString();
}

/** Adds an entry to the Log. `at` is an ISO time. */
export function appendLog(text: string, entry: { at: string; by: string; text: string }): string {
  const [first = '', ...rest] = printable(entry.text).trim().split('\n');
  const opening = withoutComment(
    `- ${entry.at.slice(0, 16).replace('T', ' ')} ${oneLine(entry.by)}: ${first}`,
  );
  const draft = new Draft(text);
  draft.append('log', '## Log', [opening, ...(rest.length > 0 ? quoted(rest.join('\n'), '  ') : [])]);
  return draft.toString();
}

/** Puts a verdict first in the Verdict section, above the earlier ones. `headline` opens with its word. */
export function stampVerdict(text: string, headline: string, note: string): string {
  const draft = new Draft(text);
  const stamp = [
    withoutComment(oneLine(headline)),
    ...(note.trim() === '' ? [] : ['', ...quoted(note.trim(), '')]),
  ];
  const section = draft.section('verdict');
  if (!section) {
    draft.insert(draft.section('log')?.line ?? draft.lines.length, ['## Verdict', '', ...stamp]);
    return draft.toString();
  }
  const typed = verdictIn(section.suffix);
  if (typed) {
    const heading = draft.lines[section.line] ?? '';
    draft.lines[section.line] = heading.replace(new RegExp(typed, 'i'), verdictIn(headline) ?? '');
  }
  draft.insert(section.contentLine, stamp);
  return draft.toString();
}

/** Takes a template's placeholders out of a section, and adds unticked boxes to it. */
export function addBoxes(text: string, kind: 'criteria' | 'todo', items: readonly string[]): string {
  const template = new Draft(text);
  for (const box of boxesOf(template.outline, kind).filter((box) => isPlaceholder(box.text))) {
    const alone = [box.line - 1, box.end].every((line) => (template.lines[line] ?? 'end').trim() === '');
    template.lines.fill('', box.line, box.end + Number(alone));
  }
  const draft = new Draft(template.toString().replace(/(\r?\n){3,}(?=#)/g, '$1$1'));
  const boxes = items.map((item) => `- [ ] ${withoutComment(oneLine(item))}`);
  if (boxes.length > 0) draft.append(kind, kind === 'todo' ? '## Todo' : '### Acceptance Criteria', boxes);
  return draft.toString();
}

/** Adds prose at the top of the Spec section. */
export function addSpec(text: string, prose: string): string {
  const draft = new Draft(text);
  const lines = quoted(prose.trim(), '').map((line) => line.slice('> '.length));
  const section = draft.section('spec');
  draft.insert(section?.contentLine ?? 0, section ? lines : ['## Spec', '', ...lines]);
  return draft.toString();
}

export type FieldValue = string | boolean | readonly string[];

function yamlOf(value: FieldValue, inList = false): string {
  if (typeof value === 'boolean') return String(value);
  if (typeof value !== 'string') return `[${value.map((item) => yamlOf(item, true)).join(', ')}]`;
  const plain =
    /^\p{L}[\p{L}\p{N} _./*()',-]*(?<! )$/u.test(value) && !/^(true|false|null|yes|no|on|off)$/i.test(value);
  return plain && !(inList && value.includes(',')) ? value : JSON.stringify(value);
}

/** Sets one key of the front matter, which is made if the file has none. */
export function setField(text: string, key: string, value: FieldValue): string {
  const { span, bodyStart } = readFrontMatter(text);
  const [eol, field] = [endingOf(text), `${key}: ${yamlOf(value)}`];
  if (!span)
    return text.slice(0, bodyStart) + ['---', field, '---', '', ''].join(eol) + text.slice(bodyStart);

  const entries = text.slice(span.start, span.end).matchAll(/^([\w-]+)[ \t]*:(.*)(?:\r?\n[ \t-].*)*/gm);
  const old = [...entries].find((entry) => normalKey(entry[1] ?? '') === normalKey(key));
  if (!old) return text.slice(0, span.end) + field + eol + text.slice(span.end);
  const comment = /^(?:"[^"]*"|'[^']*'|[^"'#])*?(\s+#.*)$/.exec(old[2] ?? '')?.[1] ?? '';
  const start = span.start + old.index;
  return text.slice(0, start) + field + comment + text.slice(start + old[0].length);
}
