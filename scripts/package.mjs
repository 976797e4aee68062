import { build, packVsix } from './tools/bundles.mjs';
import { main } from './tools/programs.mjs';

await main(async () => {
  build();
  await packVsix();
});
