import { main } from './tools/programs.mjs';
import { importTypeScript } from './tools/typescript.mjs';

await main(async () => {
  const { takeScreenshots } = await importTypeScript('test/editor/screenshots.ts');
  await takeScreenshots();
});
