import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { removeFolder } from './remove.ts';
import { Repo } from './repo.ts';

const CREATE = join(import.meta.dirname, '../../scripts/demo/create.mjs');

/** An empty folder that lasts for the whole file or `describe`. */
export function useFolder(name = 'repo') {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'workgate-test-')));
  afterAll(() => removeFolder(base));
  return new Repo(base, join(base, name));
}

/** The repository that `npm start` opens, made once for the whole file or `describe`. */
export function useDemo() {
  const repo = useFolder('splitbill');
  beforeAll(() => {
    const { code, text } = repo.run([process.execPath, CREATE, repo.root]);
    expect(code, text).toBe(0);
  });
  return repo;
}
