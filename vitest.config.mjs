import { defineConfig } from 'vitest/config';
import { mediaModule } from './scripts/bundle/media.mjs';

/** Imports text files and `workgate:media` as the bundles do. */
const textFiles = {
  name: 'text-files',
  resolveId: (id) => (id === 'workgate:media' ? `\0${id}` : undefined),
  load: (id) => (id === '\0workgate:media' ? mediaModule() : undefined),
  transform: (text, id) =>
    /\.(md|sh|yml)$/.test(id) ? `export default ${JSON.stringify(text)};` : undefined,
};

const project = (name, options) => ({
  plugins: [textFiles],
  test: { name, include: [`test/${name}/**/*.test.ts`], ...options },
});
const realParts = { globalSetup: 'test/support/build.ts', testTimeout: 120_000, hookTimeout: 120_000 };

/** For tests that take the whole machine: each file runs alone, after the others. */
const alone = (groupOrder) => ({
  fileParallelism: false,
  sequence: { groupOrder },
  testTimeout: 300_000,
  hookTimeout: 300_000,
  expect: { poll: { timeout: 45_000, interval: 100 } },
});

export default defineConfig({
  test: {
    projects: [
      project('unit', { isolate: false, testTimeout: 60_000 }),
      project('git', realParts),
      project('editor', { ...alone(1), globalSetup: 'test/editor/support/setup.ts' }),
      project('package', { ...alone(2), globalSetup: 'test/editor/support/setup.ts' }),
    ],
  },
});
