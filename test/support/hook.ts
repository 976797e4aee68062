import { expect } from 'vitest';
import type { Repo, RunOptions } from './repo';

/** Sends one event to `hook agent`, as an agent CLI in `cwd` does. Gives the reply, or undefined for "go on". */
export function sendEvent(repo: Repo, name: string, fields = {}, { cwd = '', env }: RunOptions = {}) {
  const input = JSON.stringify({ session_id: 's-1', cwd: repo.path(cwd), hook_event_name: name, ...fields });
  const result = repo.cli(['hook', 'agent'], { cwd, env, input });
  expect([result.code, result.stderr]).toEqual([0, '']);
  return result.stdout === '' ? undefined : result.json;
}

/** The codes with which a tool call is denied. Empty if it may run. */
export function denials(repo: Repo, tool_name: string, tool_input: object, options?: RunOptions): string[] {
  const reply = sendEvent(repo, 'PreToolUse', { tool_name, tool_input }, options);
  if (!reply) return [];
  expect(reply.reason).not.toMatch(/workgate (verdict|attest|accept|override|approve|move \S+ done)/);
  const codes = [...reply.reason.matchAll(/^- .* \(([a-z-]+)\)$/gm)].map(([, code]) => code);
  expect(codes).not.toEqual([]);
  return codes;
}

/** A task in review that the gate lets a plain move take to done: approved, and merged by hand. */
export function mergedByHand(repo: Repo) {
  const task = repo.approved({ 'src/merged.js': 'hello\n' });
  repo.git('merge', '-q', '--no-edit', `workgate/${task.id}`);
  return task;
}
