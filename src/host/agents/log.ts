import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { idSegment } from '../../core/paths';
import { Tail } from '../../core/tail';

/** Characters. */
const LOG_LIMIT = 2 * 1024 * 1024;

/** A new name in the folder of a task's agent logs. */
export function logFile(stateDir: string, task: string, role: string): string {
  const folder = join(stateDir, 'agent-logs', idSegment(task));
  mkdirSync(folder, { recursive: true });
  return join(folder, `${new Date().toISOString().replace(/[:.]/g, '-')}-${idSegment(role)}.log`);
}

/** Appends as output arrives, so that the log can be followed. A flood loses its start and keeps its end. */
export function logWriter(file: string): (text: string) => void {
  const tail = new Tail(LOG_LIMIT);
  let size = 0;
  return (text) => {
    tail.add(text);
    size += text.length;
    try {
      if (size <= 2 * LOG_LIMIT) {
        appendFileSync(file, text);
        return;
      }
      size = LOG_LIMIT;
      writeFileSync(file, `[${tail.cut} characters were cut]\n${tail.text}`);
    } catch {
      // A log that was deleted, or a full disk, is no reason to end the agent.
    }
  };
}
