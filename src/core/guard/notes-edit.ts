// An agent often edits its own plan, so this takes no digest and no ledger.
import { readFrontMatter } from '../task/front-matter';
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
