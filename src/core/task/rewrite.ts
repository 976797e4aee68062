import type { Rewrite } from '../review/score';
import { oneLine } from '../words';
import type { SectionKind } from './outline';
import { addBoxes, addSpec, Draft, withoutComment } from './splice';

/** Takes out the paragraphs and lists that open the Spec. Its code blocks, tables and subsections stay. */
function withoutOpening(text: string): string {
  const draft = new Draft(text);
  const spec = draft.section('spec');
  const next = draft.outline.sections.find(({ line }) => line > (spec?.line ?? 0))?.line ?? Infinity;
  for (const { kind, line, end, depth } of spec?.blocks ?? []) {
    if (kind === 'heading' || line > next) break;
    const stays = depth === 0 && (kind === 'literal' || draft.lines[line]?.trimStart().startsWith('|'));
    if (!stays) draft.lines.fill('', line, end + Number(draft.lines[end]?.trim() === ''));
  }
  return draft.toString();
}

function emptied(text: string, kind: SectionKind): string {
  const draft = new Draft(text);
  for (const section of draft.outline.sections.filter((each) => each.kind === kind)) {
    draft.lines.fill('', section.contentLine, draft.endOf(section));
  }
  return draft.toString();
}

/** A section that the task lacks goes after its criteria. */
function withList(text: string, kind: SectionKind, heading: string, lines: string[]): string {
  const draft = new Draft(emptied(text, kind));
  const [section, criteria] = [draft.section(kind), draft.section('criteria')];
  if (section) draft.insert(section.contentLine, lines);
  else draft.insert(criteria ? draft.endOf(criteria) : draft.lines.length, [heading, '', ...lines]);
  return draft.toString();
}

function items(texts: readonly string[]): string[] {
  return texts.map((text) => `- ${withoutComment(oneLine(text)).replace(/^[-#*+>[`~]/, '\\$&')}`);
}

/** Puts a refined draft into a task's spec. A part that the rewrite leaves empty stays, open questions aside. */
export function rewriteSpec(
  text: string,
  { description, criteria, outOfScope, openQuestions }: Rewrite,
): string {
  let result = description.trim() ? addSpec(withoutOpening(text), description) : text;
  if (criteria.length > 0) result = addBoxes(emptied(result, 'criteria'), 'criteria', criteria);
  result = withList(
    result,
    'questions',
    '### Open questions',
    openQuestions.length > 0 ? items(openQuestions) : ['none'],
  );
  return outOfScope.length > 0
    ? withList(result, 'out-of-scope', '### Out of scope', items(outOfScope))
    : result;
}
