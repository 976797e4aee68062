import { listOf, normalKey, readFrontMatter } from '../task/front-matter';
import { readTask } from '../task/read';
import type { Box, Priority } from '../task/task';

/** A task as Backlog.md keeps it. */
export interface BacklogTask {
  id: string;
  title: string;
  status: string;
  priority: Priority | undefined;
  parent: string | undefined;
  labels: string[];
  dependsOn: string[];
  description: string;
  plan: string;
  criteria: Box[];
  definitionOfDone: Box[];
  /** Implementation notes, comments and the final summary, by heading. */
  notes: [heading: string, text: string][];
  /** Front matter that has no meaning here, and is carried over as it is. */
  extras: [key: string, value: string | string[]][];
}

const NOTES = ['Implementation Notes', 'Notes', 'Comments', 'Final Summary'];
const HEADINGS = [
  'Description',
  'Acceptance Criteria',
  'Definition of Done',
  'Implementation Plan',
  ...NOTES,
];
const HEADING = new RegExp(`^##\\s+(${HEADINGS.join('|')})(?:\\s*\\(optional\\))?\\s*$`, 'i');
const MARKER = /^<!-- [A-Z_:]+:(BEGIN|END) -->\s*$/;
const EXTRAS = [
  'assignee',
  'reporter',
  'type',
  'project',
  'milestone',
  'created_date',
  'due_date',
  'references',
  'documentation',
  'modified_files',
];

/** A string is why the file cannot be converted. */
export function readBacklogTask(name: string, source: string): BacklogTask | string {
  const text = quoteMentions(source.replace(/\r\n?/g, '\n'));
  const task = readTask(`work/backlog/${name}`, text);
  const problem = task?.problems[0];
  if (!task || problem) return problem ? `line ${problem.line}: ${problem.message}` : 'It is not a task.';
  const { data, bodyStart } = readFrontMatter(text);
  if (!data.has('id')) return 'Its front matter has no id.';

  const sections = sectionsOf(text.slice(bodyStart));
  const section = (heading: string): string => sections.get(heading.toLowerCase())?.join('\n').trim() ?? '';
  const criteria = checklistOf(section('Acceptance Criteria'));
  return {
    id: task.id,
    title: task.title,
    status: listOf(data.get('status'))?.join(', ') ?? '',
    priority: task.priority,
    parent: listOf(data.get(normalKey('parent_task_id')))?.[0] ?? task.parent,
    labels: task.labels,
    dependsOn: task.dependsOn,
    description: section('Description'),
    plan: section('Implementation Plan'),
    criteria,
    definitionOfDone: checklistOf(section('Definition of Done')),
    notes: NOTES.flatMap((heading) => (section(heading) ? [[heading, section(heading)]] : [])),
    extras: EXTRAS.flatMap((key) => {
      const value = data.get(normalKey(key));
      const kept = typeof value === 'string' ? value : (listOf(value) ?? []);
      return kept.length > 0 ? [[key, kept]] : [];
    }),
  };
}

/** Backlog.md accepts `assignee: @sam`, which is not YAML. */
function quoteMentions(text: string): string {
  return text.replace(/^(?:assignee|reporter):.*/gm, (line) => line.replace(/(?<=[\s[,])@[\w.-]+/g, '"$&"'));
}

/** A heading between a section's markers is the user's own. Older versions wrote no markers. */
function sectionsOf(body: string): Map<string, string[]> {
  let lines: string[] = [];
  const sections = new Map([['description', lines]]);
  let marked = false;
  for (const line of body.split('\n')) {
    const marker = MARKER.exec(line)?.[1];
    const heading = marked ? undefined : HEADING.exec(line)?.[1]?.toLowerCase();
    if (marker) marked = marker === 'BEGIN';
    else if (heading) sections.set(heading, (lines = sections.get(heading) ?? []));
    else lines.push(line);
  }
  return sections;
}

function checklistOf(section: string): Box[] {
  const boxes = readTask('work/backlog/list.md', `## Acceptance Criteria\n${section}`)?.criteria ?? [];
  return boxes.map(({ text, checked }) => ({ text: text.replace(/^#\d+\s+/, ''), checked }));
}
