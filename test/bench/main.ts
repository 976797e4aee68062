import { cpus } from 'node:os';
import { packVsix } from '../../scripts/tools/bundles.mjs';
import { benchAgainstPeer, benchShapes } from './cli';
import { benchEditor } from './editor';
import { benchAgentHook, benchAudit, benchGitHooks, benchMcp } from './hooks';

const COUNTS = (process.env.BENCH_TASKS ?? '100,1000,10000').split(',').map(Number);

const PARTS = {
  cli: () => benchAgainstPeer(COUNTS),
  shapes: benchShapes,
  mcp: () => benchMcp(COUNTS),
  'agent-hook': () => benchAgentHook(COUNTS),
  'git-hooks': () => benchGitHooks(COUNTS),
  audit: benchAudit,
  editor: () => packVsix().then(() => benchEditor(COUNTS)),
};

/** Runs the named parts, or all of them. */
export async function bench(names: string[]) {
  const unknown = names.find((name) => !(name in PARTS));
  if (unknown)
    throw new Error(`There is no benchmark "${unknown}". They are: ${Object.keys(PARTS).join(', ')}.`);
  console.log(
    `${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}. Median wall-clock times.`,
  );
  for (const name of names.length > 0 ? names : Object.keys(PARTS)) await PARTS[name]();
}
