import { build } from './tools/bundles.mjs';
import { main } from './tools/programs.mjs';

await main(build);
