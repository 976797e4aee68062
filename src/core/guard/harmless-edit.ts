// Agents often edit their own plans and drafts, so this takes no digest and parses no ledger.
import { stateOfPath } from '../paths';
import { readCard } from '../task/card';
import { readFrontMatter } from '../task/front-matter';
import { readHead } from '../task/head';
import { MAX_TASK_SIZE } from '../task/limits';
import { outlineOf, type SectionKind } from '../task/outline';
import type { ConcernOf } from './concern';

const NOTES: SectionKind[] = ['plan', 'todo', 'log'];

function beyondNotes(text: string, bodyStart: number): string {
  const sections = outlineOf(text.slice(bodyStart)).sections.filter(({ kind }) => !NOTES.includes(kind));
  return JSON.stringify(sections, ['kind', 'suffix', 'blocks', 'text', 'depth']);
}

/** Whether a write leaves a task as it was but for its Plan, Todo and Log. That is allowed in every state. */
export function editsOnlyNotes({ before, after: { path, text } }: ConcernOf<'task-written'>): boolean {
  if (before?.path !== path || text === undefined) return false;
  if (Math.max(before.text.length, text.length) > MAX_TASK_SIZE) return false;
  const { span, bodyStart } = readFrontMatter(before.text);
  const front = before.text.slice(0, bodyStart);
  if (!span || !front.endsWith('\n') || !text.startsWith(front)) return false;
  return beyondNotes(before.text, bodyStart) === beyondNotes(text, bodyStart);
}

/** Whether a write is to a draft that was never approved, and claims nothing. `ledgerOf` gives a ledger's text. */
export function writesPlainDraft(
  { before, after: { path, text } }: ConcernOf<'task-written'>,
  ledgerOf: (id: string) => string,
): boolean {
  if (text === undefined || stateOfPath(path) !== 'backlog' || (before && before.path !== path)) return false;
  const card = readCard(path, text);
  if (card?.verdict !== null || card.criteria.some(({ checked }) => checked)) return false;
  if (before && readHead(path, before.text)?.head.id !== card.id) return false;
  return !ledgerOf(card.id).includes('spec-approved');
}
