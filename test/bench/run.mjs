import { build } from '../../scripts/tools/bundles.mjs';
import { main } from '../../scripts/tools/programs.mjs';

await main(async (parts) => {
  build();
  const { importTypeScript } = await import('../../scripts/tools/typescript.mjs');
  await (await importTypeScript('test/bench/main.ts')).bench(parts);
});
