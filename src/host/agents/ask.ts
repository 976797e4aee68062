import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { failureOf } from '../../core/agent/failure';
import type { Seat, Usage } from '../../core/ledger/record';
import { MAX_REPLY, type ReplyFormat } from '../../core/review/reply';
import { withThrowawayCopy } from '../clean-checkouts';
import { cancelled } from '../lock';
import { runProcess, type ProcessResult } from '../process';
import type { Workspace } from '../workspace';
import { withInvocation } from './invoke';
import { logFile } from './log';
import { replaceSteering } from './steering';
import { askInvocation, readReply, type Tool } from './tools';

export interface Inquiry<T> {
  tool: Tool;
  seat: Seat;
  /** `WORKGATE_SEAT` and `WORKGATE_ROLE`. */
  as: { seat: 'reviewer' | 'planner'; role: string };
  task: string;
  commit: string;
  prompt: string;
  format: ReplyFormat<T>;
  signal?: AbortSignal;
}

export type Answer<T> = { usage: Usage; log: string } & (
  { ok: true; value: T } | { ok: false; problem: string; atLimit: boolean }
);

/** Room for an event stream round the answer. */
const KEEP = 4 * MAX_REPLY;

function run<T>(ws: Workspace, inquiry: Inquiry<T>, cwd: string): Promise<ProcessResult> {
  const { tool, seat, as, task, prompt, format, signal } = inquiry;
  const site = {
    cwd,
    board: ws.root,
    env: { WORKGATE_SEAT: as.seat, WORKGATE_ROLE: as.role, WORKGATE_TASK: task },
  };
  const timeoutMs = ws.config.reviewTimeoutSeconds * 1000;
  return withInvocation(
    site,
    (scratch) => {
      const promptFile = join(scratch, 'prompt.md');
      writeFileSync(promptFile, prompt);
      const { jsonSchema } = format;
      return askInvocation(tool, {
        ...site,
        scratch,
        prompt,
        promptFile,
        task,
        model: seat.model,
        jsonSchema,
      });
    },
    ({ argv, env, stdin = prompt }) =>
      runProcess(argv, { cwd, env, input: stdin, timeoutMs, signal, keep: KEEP }),
  );
}

/**
 * Asks a fresh, headless agent one question in a throwaway copy of a commit. Only a clean exit with a valid
 * answer counts. Throws if it is cancelled.
 */
export async function ask<T>(ws: Workspace, inquiry: Inquiry<T>): Promise<Answer<T>> {
  const { ending, exitCode, stdout, stderr, output, durationMs } = await withThrowawayCopy(
    ws,
    inquiry.commit,
    async (copy) => {
      await replaceSteering(ws, copy);
      return run(ws, inquiry, copy);
    },
  );
  if (ending === 'cancelled') throw cancelled();
  const log = logFile(ws.stateDir, inquiry.task, inquiry.as.role);
  writeFileSync(log, `${inquiry.prompt}\n\n===== ${inquiry.tool.name} answered =====\n\n${output.text}`);

  const reply = readReply(inquiry.tool, stdout.text, stderr.text);
  const spent = { usage: { ...reply.usage, durationMs }, log };
  const fail = (problem: string, atLimit = false): Answer<T> => ({ ...spent, ok: false, problem, atLimit });
  if (ending === 'timed-out') return fail(`It timed out after ${ws.config.reviewTimeoutSeconds} s.`);
  if (exitCode !== 0 || reply.error !== undefined) {
    const { status, detail } = failureOf(exitCode, reply.error ?? (stderr.text || stdout.text));
    return fail(detail, status === 'usage-limit');
  }
  const parsed = inquiry.format.parse(reply.text);
  return parsed.ok ? { ...spent, ...parsed } : fail(`It cannot be used: ${parsed.problem}.`);
}
