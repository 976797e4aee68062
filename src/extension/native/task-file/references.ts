import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { listOf, readFrontMatter } from '../../../core/task/front-matter';
import { sortKey } from '../../../core/task/ids';
import { oneLine } from '../../../core/words';
import { readText } from '../../../host/files';
import { rolePath } from '../../../host/territory';
import type { Entry, Host, Repository } from '../../api';
import { inSlices } from '../../slices';
import { plain } from '../../text';
import { rangeOf } from './diagnostics';
import { fieldAt, namedBy, wordsOf } from '../../../core/task/fields';
import { stateText } from './lenses';

const MOST_COMPLETIONS = 200;
const ID_IN_PROSE = /[\p{L}\p{N}]+(?:[-_.][\p{L}\p{N}]+)*/u;

type Target = { kind: 'task'; entry: Entry } | { kind: 'role'; name: string; uri: vscode.Uri };

/** Completion, hover and go-to for the task ids and roles in a board's files. */
export class TaskReferences
  implements vscode.CompletionItemProvider, vscode.HoverProvider, vscode.DefinitionProvider
{
  constructor(private readonly host: Host) {}

  async provideCompletionItems(
    document: vscode.TextDocument,
    position: vscode.Position,
  ): Promise<vscode.CompletionList | undefined> {
    const own = this.host.boards.byUri(document.uri);
    if (!own) return undefined;
    const [text, offset] = [document.getText(), document.offsetAt(position)];
    const field = fieldAt(text, offset);
    const words = field ? wordsOf(text, field) : [];
    const word = words.find(({ start, end }) => start <= offset && offset <= end);
    const range = word ? rangeOf(document, word) : new vscode.Range(position, position);
    const kind = namedBy(field);
    if (kind === undefined) return undefined;
    if (kind === 'role') {
      return new vscode.CompletionList(
        own.repo.roles.map((role) =>
          Object.assign(new vscode.CompletionItem(role, vscode.CompletionItemKind.User), { range }),
        ),
      );
    }

    const typed = word ? text.slice(word.start, offset).toLowerCase() : '';
    const taken = new Set([
      own,
      ...words.filter((each) => each !== word).map((each) => own.repo.find(each.word)),
    ]);
    const [open, done]: [Entry[], Entry[]] = [[], []];
    await inSlices([...own.repo.entries()], (entry) => {
      const { id, title, state } = entry.task;
      if (!taken.has(entry) && `${id} ${title}`.toLowerCase().includes(typed))
        (state === 'done' ? done : open).push(entry);
    });
    const items = [...open, ...done].slice(0, MOST_COMPLETIONS).map((entry) => completionOf(entry, range));
    return new vscode.CompletionList(items, open.length + done.length > MOST_COMPLETIONS);
  }

  async provideHover(
    document: vscode.TextDocument,
    position: vscode.Position,
  ): Promise<vscode.Hover | undefined> {
    const found = this.targetAt(document, position);
    if (!found) return undefined;
    const { target, range } = found;
    const lines = target.kind === 'task' ? await aboutTask(target.entry) : aboutRole(target);
    return new vscode.Hover(
      new vscode.MarkdownString().appendCodeblock(lines.join('\n'), 'plaintext'),
      range,
    );
  }

  provideDefinition(document: vscode.TextDocument, position: vscode.Position): vscode.LocationLink[] {
    const found = this.targetAt(document, position);
    if (!found) return [];
    const { target, range } = found;
    const targetUri = target.kind === 'task' ? target.entry.uri : target.uri;
    return [{ originSelectionRange: range, targetUri, targetRange: new vscode.Range(0, 0, 0, 0) }];
  }

  /** In front matter `7` names TASK-007. In prose only the whole id does. */
  private targetAt(
    document: vscode.TextDocument,
    position: vscode.Position,
  ): { target: Target; range: vscode.Range } | undefined {
    const repo = this.host.boards.repositoryOf(document.uri);
    if (!repo) return undefined;
    const [text, offset] = [document.getText(), document.offsetAt(position)];
    const field = fieldAt(text, offset);
    const kind = namedBy(field);
    const word =
      field && kind && wordsOf(text, field).find(({ start, end }) => start <= offset && offset <= end);
    const range = word ? rangeOf(document, word) : document.getWordRangeAtPosition(position, ID_IN_PROSE);
    if (!range) return undefined;

    const name = document.getText(range);
    if (kind === 'role')
      return repo.roles.includes(name)
        ? { target: { kind, name, uri: this.roleFile(repo, name) }, range }
        : undefined;
    const entry = repo.find(name);
    const isNamed =
      kind === 'task' || (entry?.task.id.toLowerCase() === name.toLowerCase() && /\D/.test(name));
    return entry && isNamed ? { target: { kind: 'task', entry }, range } : undefined;
  }

  /** The board's own file, or else the role that Workgate ships. */
  private roleFile(repo: Repository, name: string): vscode.Uri {
    const own = repo.uriOf(rolePath(name));
    const shipped = vscode.Uri.joinPath(this.host.extension.extensionUri, 'media', 'roles', `${name}.md`);
    return existsSync(own.fsPath) ? own : shipped;
  }
}

function completionOf({ task: { id, title, state } }: Entry, range: vscode.Range): vscode.CompletionItem {
  const label = { label: id, detail: `  ${plain(oneLine(title))}`, description: state };
  return Object.assign(new vscode.CompletionItem(label, vscode.CompletionItemKind.Issue), {
    filterText: `${id} ${title}`,
    sortText: `${Number(state === 'done')}${sortKey(id)}`,
    insertText: id,
    range,
  });
}

function aboutRole({ name, uri }: Extract<Target, { kind: 'role' }>): string[] {
  const { data } = readFrontMatter(readText(uri.fsPath) ?? '');
  const [description, territory = []] = [data.get('description'), listOf(data.get('territory'))];
  return [
    `Role ${name}`,
    ...(typeof description === 'string' ? [description] : []),
    ...(territory.length > 0 ? [`May write in ${territory.join(', ')}`] : []),
  ].map(oneLine);
}

async function aboutTask(entry: Entry): Promise<string[]> {
  const { id, title, criteria } = await entry.repo.ask('task', entry.key);
  const boxes = criteria.slice(0, 8).map(({ text, checked }) => `${checked ? '☑' : '☐'} ${oneLine(text)}`);
  return [`${id} ${oneLine(title)}`, stateText(entry), ...boxes];
}
