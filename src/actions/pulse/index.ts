import { resolve } from 'node:path';
import { Fault, reasonOf } from '../../core/outcome';
import type { Report, Section, SectionName } from '../../core/pulse/report';
import { requireBoard } from '../../host/task-files';
import { cancelled } from '../../host/lock';
import { requireOwnBoard } from '../../host/parted';
import { fetchBase } from '../../host/remote';
import { openNamedWorkspace } from '../../host/workspace';
import type { Context } from '../context';
import { allWorkspaces } from '../queue';
import { auditLines, boardLines, stuckLines } from './board';
import { checkLines } from './checks';
import { pullRequestLines, workflowLines } from './github';
import type { Reader, Reading } from './reading';

export interface PulseOptions {
  /** Folders. Defaults to this repository and those that its config lists. */
  repositories?: string[];
  /** Files the fix for what has been red on two days, unless a task for it is open. */
  file?: boolean;
}

const SECTIONS: [SectionName, string, Reader][] = [
  ['board', 'Board', boardLines],
  ['stuck', 'Stuck tasks', stuckLines],
  ['checks', 'Checks on the base', checkLines],
  ['audit', 'Audit', auditLines],
  ['pull-requests', 'Open pull requests', pullRequestLines],
  ['workflows', 'CI workflows', workflowLines],
];

/** One report for each repository. It uses no model, and a section that cannot be read never stops the others. */
export async function pulse(
  ctx: Context,
  { repositories = [], file = false }: PulseOptions = {},
): Promise<Report[]> {
  const reports: Report[] = [];
  for (const folder of repositories.length > 0 ? repositories : listedFolders(ctx)) {
    const reading = {
      ...ctx,
      ws: openNamedWorkspace(resolve(folder)),
      now: new Date(),
      file,
      from: ctx.ws.root,
    };
    await fetchBase(reading.ws).catch(() => undefined);
    const sections: Section[] = [];
    for (const [name, title, read] of SECTIONS) {
      if (ctx.signal?.aborted) throw cancelled();
      ctx.progress?.(title);
      sections.push(await readSection(reading, { name, title }, read));
    }
    reports.push({ repository: reading.ws.root, at: reading.now.toISOString(), sections });
  }
  return reports;
}

function listedFolders({ ws }: Context): string[] {
  try {
    return allWorkspaces(ws).map(({ root }) => root);
  } catch (error) {
    // The sections that need the config say what is wrong with it.
    if (error instanceof Fault) return [ws.root];
    throw error;
  }
}

async function readSection(
  reading: Reading,
  head: Pick<Section, 'name' | 'title'>,
  read: Reader,
): Promise<Section> {
  const lines: Section['lines'] = [];
  try {
    await requireOwnBoard(reading.ws);
    requireBoard(reading.ws.root);
    for await (const line of read(reading)) lines.push(line);
    return { ...head, lines, status: 'ok' };
  } catch (error) {
    return { ...head, lines, status: 'UNREADABLE', cause: reasonOf(error).message };
  }
}
