import { defineConfig } from 'vitest/config';

const project = (name, options) => ({ test: { name, include: [`test/${name}/**/*.test.ts`], ...options } });
const realParts = { globalSetup: 'test/support/build.ts', testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    projects: [project('unit', { isolate: false, testTimeout: 60_000 }), project('git', realParts)],
  },
});
