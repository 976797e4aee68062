import { looseId, numberOf } from './task/ids';
import { STATES, type Task } from './task/task';
import { oneLine } from './words';

export type RoadmapTask = Pick<Task, 'id' | 'title' | 'state' | 'role' | 'dependsOn' | 'parallelizable'>;

interface Table {
  headers: string[];
  idColumn: number;
  stateColumn: number;
  /** Offsets of the rows below the header. */
  start: number;
  end: number;
}

const STATE_WORD = new RegExp(`\\b(${STATES.join('|')})\\b`, 'i');
const STATE_FOLDER = new RegExp(`(\\]\\((?:\\./|/?work/)?)(?:${STATES.join('|')})/`, 'g');

const COLUMNS: [RegExp, (task: RoadmapTask) => string][] = [
  [/^(task|title|name|summary)$/, (task) => task.title],
  [/^(agent|role)$/, (task) => task.role ?? ''],
  [/^dep/, (task) => task.dependsOn.join(', ')],
  [/^parallel/, (task) => (task.parallelizable ? 'yes' : 'no')],
];

/** Cells with their padding. The first is what stands before the opening bar. */
function cellsOf(row: string): string[] {
  return row.split(/(?<!\\)\|/);
}

/** The tables that list tasks: those with a column for the id and one for the state. */
function tablesOf(text: string): Table[] {
  const tables: Table[] = [];
  const rowsEnd = /\n(?![ \t]*\|)|$/g;
  const heading = /^(?:```[^]*?^```|([ \t]*\|.*)\r?\n[ \t]*\|[ \t:|-]*-[ \t:|-]*$)/gm;
  for (let match = heading.exec(text); match; match = heading.exec(text)) {
    const headers = cellsOf(match[1] ?? '').map((cell) => cell.replace(/[*_`]/g, '').trim().toLowerCase());
    const named = headers.findIndex((header) => /^(#|id|task id)$/.test(header));
    const idColumn = named < 0 ? headers.indexOf('task') : named;
    const stateColumn = headers.findIndex((header) => /^(state|status)$/.test(header));
    const start = (rowsEnd.lastIndex = match.index + match[0].length);
    const end = rowsEnd.exec(text)?.index ?? text.length;
    heading.lastIndex = end;
    if (idColumn >= 0 && stateColumn >= 0) tables.push({ headers, idColumn, stateColumn, start, end });
  }
  return tables;
}

function escaped(text: string): string {
  return oneLine(text).replace(/[\\|<[\]`]/g, '\\$&');
}

/** The id in a cell, be it bare, linked or ahead of a title. */
function idIn(cell: string): string {
  return looseId(/^[\s[*_`#]*([^\s\]*`:]+)/.exec(cell)?.[1] ?? '');
}

/** What a cell may hold to name a task: its id as written here, its id loosely, or its number. */
function keysOf(id: string): string[] {
  return [escaped(id), looseId(id), numberOf(id) ?? []].flat();
}

function newRow(table: Table, task: RoadmapTask): string {
  const cells = table.headers.slice(1, table.headers.at(-1) === '' ? -1 : undefined).map((header, index) => {
    if (index + 1 === table.idColumn) return task.id;
    if (index + 1 === table.stateColumn) return task.state;
    return COLUMNS.find(([pattern]) => pattern.test(header))?.[1](task) ?? '';
  });
  return `| ${cells.map(escaped).join(' | ')} |`;
}

function withState(row: string, table: Table, task: RoadmapTask): string {
  const cells = cellsOf(row);
  const cell = cells[table.stateColumn] ?? '';
  const changed = STATE_WORD.test(cell) ? cell.replace(STATE_WORD, task.state) : ` ${task.state} `;
  // A table that was aligned stays aligned where the new word fits.
  cells[table.stateColumn] = / {2}$/.test(cell) ? `${changed.trimEnd()} `.padEnd(cell.length) : changed;
  return cells.join('|').replace(STATE_FOLDER, `$1${task.state}/`);
}

/** The rows of a table that name a task, found without cutting up the others. */
function rowsNaming(text: string, table: Table, id: string): { start: number; row: string }[] {
  const hint = /[1-9]\d*(?!.*\d)/.exec(id)?.[0] ?? '|';
  const keys = keysOf(id);
  const rows = [];
  for (let at = text.indexOf(hint, table.start); at >= 0 && at < table.end;) {
    const [start, lineEnd] = [text.lastIndexOf('\n', at) + 1, text.indexOf('\n', at)];
    const row = text.slice(start, lineEnd < 0 ? undefined : lineEnd).replace(/\r$/, '');
    const cell = cellsOf(row)[table.idColumn] ?? '';
    if (keys.includes(cell.trim()) || keys.includes(idIn(cell))) rows.push({ start, row });
    at = text.indexOf(hint, start + row.length);
  }
  return rows;
}

function withNewRows(text: string, table: Table | undefined, tasks: readonly RoadmapTask[]): string {
  if (!table) return text;
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const at = table.end - Number(text[table.end - 1] === '\r');
  return text.slice(0, at) + tasks.map((task) => eol + newRow(table, task)).join('') + text.slice(at);
}

/**
 * Sets the state in a task's row, or adds its row to the last table of tasks. Nothing else changes,
 * except that a copy of the row left by a union merge goes. A roadmap with no such table is left alone.
 */
export function syncRoadmap(text: string, task: RoadmapTask): string {
  const tables = tablesOf(text);
  const found = tables.flatMap((table) => rowsNaming(text, table, task.id).map((row) => ({ ...row, table })));
  if (found.length === 0) return withNewRows(text, tables.at(-1), [task]);
  const updated = found.map(({ row, table }) => withState(row, table, task));
  return found.reduceRight((result, { start, row, table }, index) => {
    const isCopy = found.some(
      (other, i) => i < index && other.table === table && updated[i] === updated[index],
    );
    const before = result.slice(0, start);
    return (
      (isCopy ? before.replace(/\r?\n$/, '') : before + (updated[index] ?? row)) +
      result.slice(start + row.length)
    );
  }, text);
}

/** The states that the rows of each task show. */
function shownStates(text: string, tables: Table[]): (task: RoadmapTask) => string[] {
  const states = new Map<string, string[]>();
  for (const table of tables) {
    for (const cells of text.slice(table.start, table.end).split('\n').map(cellsOf)) {
      const cell = cells[table.idColumn] ?? '';
      const state = STATE_WORD.exec(cells[table.stateColumn] ?? '')?.[0].toLowerCase() ?? '';
      for (const key of new Set([cell.trim(), idIn(cell)]))
        states.set(key, [...(states.get(key) ?? []), state]);
    }
  }
  return (task) => keysOf(task.id).flatMap((key) => states.get(key) ?? []);
}

/** `syncRoadmap` for any number of tasks. New rows go in all at once. */
export function syncRoadmapRows(text: string, tasks: readonly RoadmapTask[]): string {
  if (tasks.length < 2) return tasks.reduce(syncRoadmap, text);
  const tables = tablesOf(text);
  const shown = shownStates(text, tables);
  const whole = withNewRows(
    text,
    tables.at(-1),
    tasks.filter((task) => shown(task).length === 0),
  );
  return tasks.filter((task) => shown(task).some((state) => state !== task.state)).reduce(syncRoadmap, whole);
}

/** The ids that have several rows in one table, as a union merge of two neighbouring moves leaves them. */
export function repeatedInRoadmap(text: string): string[] {
  return tablesOf(text).flatMap(({ start, end, idColumn }) => {
    const cell = new RegExp(`^(?:[^|\\n]*\\|){${idColumn}}([^|\\n]*)`, 'gm');
    const seen = new Set<string>();
    const cells = Array.from(text.slice(start, end).matchAll(cell), ([, id = '']) =>
      id.replace(/\(.*/, '').trim(),
    );
    return cells.filter((id) => seen.size === seen.add(id).size).map(idIn);
  });
}

/** The tasks whose row is missing or shows another state. */
export function roadmapDrift<T extends RoadmapTask>(text: string, tasks: readonly T[]): T[] {
  const tables = tablesOf(text);
  const shown = shownStates(text, tables);
  const drifts = (task: T): boolean =>
    shown(task).length === 0 || shown(task).some((state) => state !== task.state);
  return tables.length === 0 ? [] : tasks.filter(drifts);
}
