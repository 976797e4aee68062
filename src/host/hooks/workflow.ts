import { existsSync } from 'node:fs';
import { inside, writeAtomically } from '../files';
import { branchIn } from '../place';
import type { Workspace } from '../workspace';
import { localName } from './bases';
import workflow from './templates/workflow.yml';

export const WORKFLOW_PATH = '.github/workflows/workgate.yml';

/** Writes a GitHub Actions workflow that audits pull requests and pushes to the base. Undefined if there is one. */
export async function writeAuditWorkflow(ws: Workspace, checkout = ws.root): Promise<string | undefined> {
  const file = inside(checkout, WORKFLOW_PATH);
  if (existsSync(file)) return undefined;
  const base = await localName(ws, ws.config.base ?? branchIn(ws.repository) ?? 'main');
  writeAtomically(
    file,
    workflow.replace('BASE_BRANCH', () => JSON.stringify(base)),
  );
  return WORKFLOW_PATH;
}
