import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join, parse } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const extension = vscode.extensions.getExtension('workgate.workgate')!;
const root = vscode.workspace.workspaceFolders![0]!.uri.fsPath;
const execute = vscode.commands.executeCommand;

const workgate = (...args: string[]) =>
  execFileSync(process.execPath, [join(extension.extensionPath, 'dist/workgate.cjs'), ...args], {
    cwd: root,
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    encoding: 'utf8',
  });
const show = (id: string) => JSON.parse(workgate('show', id, '--json'));
const fileOf = (id: string) => vscode.Uri.file(join(root, show(id).path));

const tabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs);
const fileTabs = () =>
  tabs().flatMap(({ input }) => (input instanceof vscode.TabInputText ? input.uri.fsPath : []));

/** Retries until the assertion holds, and otherwise fails with it. */
async function eventually(assertion: () => unknown) {
  for (const deadline = Date.now() + 40_000; Date.now() < deadline; await sleep(50)) {
    try {
      return await assertion();
    } catch {
      continue;
    }
  }
  return assertion();
}

async function type(uri: vscode.Uri, after: string, text: string) {
  const editor = await vscode.window.showTextDocument(uri, { preview: false });
  const at = editor.document.positionAt(editor.document.getText().indexOf(after) + after.length);
  await editor.edit((edit) => edit.insert(at, text));
  return editor.document;
}

beforeEach(async () => {
  while (tabs().length > 0) await execute('workbench.action.revertAndCloseActiveEditor');
});

describe('the extension', () => {
  it('activates by itself in a folder with a board', () => eventually(() => assert.ok(extension.isActive)));

  it('has no real agent CLI in reach', () => {
    const programs = process.env
      .PATH!.split(delimiter)
      .filter(existsSync)
      .flatMap((folder) => readdirSync(folder));
    assert.deepEqual(
      programs.filter((name) => ['claude', 'codex', 'gemini'].includes(parse(name).name)),
      [],
    );
  });

  it("registers the manifest's commands, and no others", async () => {
    const { commands, views } = extension.packageJSON.contributes;
    // The editor adds commands of its own for each view.
    const ofViews = (name: string) =>
      Object.values(views)
        .flat()
        .some(({ id }) => name.startsWith(`${id}.`));
    const registered = (await vscode.commands.getCommands()).filter(
      (name) => name.startsWith('workgate.') && !ofViews(name),
    );
    assert.deepEqual(registered.sort(), commands.map(({ command }) => command).sort());
  });

  it('names only its own commands in menus, keys and links', () => {
    const { commands, ...rest } = extension.packageJSON.contributes;
    const named = JSON.stringify(rest).match(/(?<="command":"|\(command:)workgate\.\w+/g)!;
    assert.deepEqual(
      named.filter((name) => !commands.some(({ command }) => command === name)),
      [],
    );
  });

  it('has one board, however often it is opened', async () => {
    await execute('workgate.openBoard');
    await execute('workgate.openBoard');
    await eventually(() =>
      assert.deepEqual(
        tabs().map(({ label }) => label),
        ['Workgate'],
      ),
    );
  });
});

describe('a command', () => {
  it('acts on the task in the active editor', async () => {
    await vscode.window.showTextDocument(fileOf('1'));
    await execute('workgate.approveSpec');
    assert.match(readFileSync(join(root, '.workgate/ledger/TASK-001.jsonl'), 'utf8'), /"spec-approved"/);
  });

  it('promotes what is approved, and nothing else', async () => {
    await execute('workgate.promote');
    assert.deepEqual([show('1').state, show('2').state], ['ready', 'backlog']);
  });

  it('opens a terminal in the worktree of a task that is started without an agent', async () => {
    await execute('workgate.startMyself', fileOf('1'));
    const { state, worktree } = show('1');
    const terminal = vscode.window.terminals.find(({ name }) => name === 'TASK-001')!;
    assert.deepEqual([state, (terminal.creationOptions as vscode.TerminalOptions).cwd], ['active', worktree]);
    terminal.dispose();
  });
});

describe('when a task moves', () => {
  it('its open editor follows', async () => {
    await vscode.window.showTextDocument(fileOf('2'));
    workgate('move', '2', 'ready');
    const moved = fileOf('2').fsPath;
    await eventually(() => assert.deepEqual(fileTabs(), [moved]));
  });

  it('unsaved edits go along, and what was written meanwhile stays', async () => {
    const before = fileOf('3');
    await type(before, '## Plan\n', '\nMy unsaved plan.\n');
    workgate('log', '3', 'Written meanwhile');
    workgate('move', '3', 'ready');
    const after = fileOf('3');
    await eventually(() => assert.deepEqual(fileTabs(), [after.fsPath]));

    assert.doesNotMatch(readFileSync(after.fsPath, 'utf8'), /My unsaved plan/);
    await vscode.workspace.saveAll();
    assert.match(readFileSync(after.fsPath, 'utf8'), /My unsaved plan\.[^]*Written meanwhile/);
    assert.ok(!existsSync(before.fsPath));
  });

  it('an editor behind another stays behind', async () => {
    await type(fileOf('4'), '## Plan\n', '\nKept in the background.\n');
    const readme = join(root, 'README.md');
    await vscode.window.showTextDocument(vscode.Uri.file(readme), { preview: false });
    const front = () => vscode.window.tabGroups.activeTabGroup.activeTab?.label;
    await eventually(() => assert.equal(front(), 'README.md'));
    workgate('move', '4', 'ready');
    const after = fileOf('4');
    await eventually(() => assert.deepEqual(fileTabs().sort(), [readme, after.fsPath].sort()));
    await eventually(() => assert.equal(front(), 'README.md'));
    assert.match((await vscode.workspace.openTextDocument(after)).getText(), /Kept in the background/);
  });

  it('edits that clash with the file stay in their own tab, and the file is left alone', async () => {
    const before = fileOf('5');
    const document = await type(before, '- [ ] it', ' really');
    writeFileSync(before.fsPath, readFileSync(before.fsPath, 'utf8').replace('it works', 'it is reworded'));
    workgate('move', '5', 'ready');
    const after = fileOf('5');
    await eventually(() =>
      assert.ok(vscode.workspace.textDocuments.some(({ uri }) => uri.fsPath === after.fsPath)),
    );
    assert.ok(document.isDirty && document.getText().includes('it really works'));
    assert.match((await vscode.workspace.openTextDocument(after)).getText(), /it is reworded/);
  });
});
