import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join, parse } from 'node:path';
import { candidates, isProgram, pathFolders } from './programs.mjs';

export const AGENT_CLIS = ['claude', 'codex', 'gemini', 'copilot', 'opencode', 'aider'];

/**
 * PATH without any real agent CLI, so that neither a test nor the demo can spend the user's account.
 * A folder that holds one may hold git or node too, so it gives way to a folder of links under `scratch`.
 */
export function agentlessPath(scratch) {
  const folders = pathFolders().flatMap((folder, index) => {
    if (!AGENT_CLIS.some((name) => candidates(folder, name).some(isProgram))) return [folder];
    // Windows lets few users make links, and keeps git and node apart from npm's shims.
    if (process.platform === 'win32') return [];
    const links = join(scratch, `path-${index}`);
    rmSync(links, { recursive: true, force: true });
    mkdirSync(links, { recursive: true });
    for (const entry of readdirSync(folder)) {
      if (!AGENT_CLIS.includes(parse(entry).name)) symlinkSync(join(folder, entry), join(links, entry));
    }
    return [links];
  });
  return folders.join(delimiter);
}
