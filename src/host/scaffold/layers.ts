import { join } from 'node:path';
import instructionsForPullRequests from '../../../media/templates/instructions-pr.md';
import instructions from '../../../media/templates/instructions.md';
import roadmap from '../../../media/templates/ROADMAP.md';
import template from '../../../media/templates/TASK-TEMPLATE.md';
import { ROADMAP_PATH, SETTINGS_DIR, TEMPLATE_PATH, WORK_DIR } from '../../core/paths';
import { syncRoadmapRows } from '../../core/roadmap';
import { STATES } from '../../core/task/task';
import { loadBoard } from '../board-files';
import { namesIn } from '../files';
import { bundledFiles } from '../media';
import type { Checkouts, Installer } from './installer';

const ADR_DIR = 'docs/adr';

/** What a board lacks of its folders, template and roadmap. No task file is touched. */
export function installBoard(installer: Installer, { board }: Checkouts): void {
  // Git drops a folder when its last task moves on.
  for (const state of STATES) installer.write(`${WORK_DIR}/${state}/.gitkeep`, '');
  installer.refresh(TEMPLATE_PATH, template);
  installer.seed(ROADMAP_PATH, () => syncRoadmapRows(roadmap, loadBoard({ root: board }).tasks()));
  installer.addLines(`${WORK_DIR}/.gitattributes`, ['ROADMAP.md merge=union']);
  installer.addLines(`${SETTINGS_DIR}/.gitattributes`, [
    'ledger/*.jsonl merge=union text eol=lf',
    'bin/* -diff -text linguist-generated',
  ]);
}

/** A repository that keeps decision records already keeps them its own way. */
export function installDecisionRecords(installer: Installer, { code }: Checkouts): void {
  const seeds = [...bundledFiles('templates/adr')].map(
    ([name, text]) => [`${ADR_DIR}/${name}`, text] as const,
  );
  if (namesIn(join(code, ADR_DIR)).length > 0 && !seeds.some(([path]) => installer.wrote(path))) return;
  for (const [path, text] of seeds) installer.refresh(path, text);
}

export function installInstructions(installer: Installer, { board, code }: Checkouts): void {
  const block = instructions + (board === code ? '' : instructionsForPullRequests);
  // Claude Code reads AGENTS.md only while there is no CLAUDE.md, so a new one must import it.
  const opening = installer.read('AGENTS.md') === undefined ? '' : '@AGENTS.md\n';
  installer.refreshBlock('AGENTS.md', block);
  installer.refreshBlock('CLAUDE.md', block, opening);
  if (installer.read('GEMINI.md') !== undefined) installer.refreshBlock('GEMINI.md', block);
}
