import { expect, onTestFinished } from 'vitest';
import type { Locator } from 'playwright-core';
import type { Repo } from '../../support/repo.ts';
import { BoardPage } from './board-page.ts';
import { type EditorOptions, useEditors } from './index.ts';

/** Like `useEditors`, but opens the board of these repositories, and closes it with the test. */
export function useBoards() {
  const open = useEditors();
  return async (repos: Repo | Repo[], options: Omit<EditorOptions, 'folder'> = {}) => {
    const folder = Array.isArray(repos) ? repos.map(({ root }) => root) : repos.root;
    const editor = await open({ folder, ...options });
    onTestFinished(editor.close);
    if (options.trust === 'ask') await editor.answerDialog(/No, I don't trust/);
    return BoardPage.open(editor);
  };
}

/** Waits until the text of `part` holds `text`. */
export async function shows(part: Locator, text: string | RegExp) {
  await expect.poll(() => part.innerText()).toMatch(text);
}

/** A task file as a person would write it. */
export function taskFile(id: string, title: string, fields: Record<string, unknown> = {}, spec = '') {
  const matter = Object.entries({ id, title, ...fields }).map(
    ([key, value]) => `${key}: ${JSON.stringify(value)}\n`,
  );
  return `---\n${matter.join('')}---\n## Spec\n${spec}\n### Acceptance Criteria\n- [ ] It works\n`;
}
