import { afterAll, afterEach } from 'vitest';
import { type EditorOptions, openEditor } from './launch.ts';
import type { Workbench } from './workbench.ts';

export type { EditorOptions } from './launch.ts';
export type { Theme, Workbench } from './workbench.ts';

/**
 * Call it in a file or a `describe`, and open editors with what it returns. They close when that suite
 * ends, or with `test` after each test. A failed test leaves a screenshot of each in test-results/.
 */
export function useEditors(
  lifetime: 'suite' | 'test' = 'suite',
): (options: EditorOptions) => Promise<Workbench> {
  const windows: Workbench[] = [];
  const closeAll = async () => {
    for (const window of windows.splice(0)) await window.close();
  };
  afterEach(async ({ task }) => {
    const open = task.result?.state === 'fail' ? windows.filter(({ page }) => !page.isClosed()) : [];
    for (const [index, window] of open.entries()) await window.screenshot(`failed-${task.name}-${index}`);
    if (lifetime === 'test') await closeAll();
  });
  afterAll(closeAll);
  return async (options) => {
    const window = await openEditor(options);
    windows.push(window);
    return window;
  };
}
