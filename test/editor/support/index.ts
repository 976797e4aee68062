import { afterAll, afterEach } from 'vitest';
import { type EditorOptions, openEditor } from './launch.ts';
import type { Workbench } from './workbench.ts';

export type { EditorOptions } from './launch.ts';
export type { Theme, Workbench } from './workbench.ts';

/**
 * Call it in a file or a `describe`, and open editors with what it returns. They close when that suite
 * ends, and a failed test leaves a screenshot of each in test-results/.
 */
export function useEditors(): (options: EditorOptions) => Promise<Workbench> {
  const windows: Workbench[] = [];
  afterEach(async ({ task }) => {
    if (task.result?.state !== 'fail') return;
    for (const [index, window] of windows.entries()) {
      if (!window.page.isClosed()) await window.screenshot(`failed-${task.name}-${index}`);
    }
  });
  afterAll(async () => {
    for (const window of windows) await window.close();
  });
  return async (options) => {
    const window = await openEditor(options);
    windows.push(window);
    return window;
  };
}
