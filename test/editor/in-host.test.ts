import { expect, test } from 'vitest';
import { boardRepo } from '../support/repo.ts';
import { runInHost } from './support/in-host.ts';

test('the suite that runs inside the extension host', async () => {
  const repo = boardRepo({});
  for (const title of ['One', 'Two', 'Three', 'Four', 'Five']) repo.task(title);
  const results = await runInHost(repo.root);
  expect(results.filter(({ error }) => error !== undefined)).toEqual([]);
  expect(results).not.toEqual([]);
});
