import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDir, npm, run as runLoudly } from '../../scripts/tools/programs.mjs';
import { STATES } from '../../src/core/task/task';
import type { SampleTask } from './sample-tasks';
import { run } from './timing';

export const PEER = 'backlog.md@1.52';

/** Backlog.md's native binary, without the Node wrapper that npm puts in front of it. */
export function installPeer() {
  const folder = join(cacheDir, PEER);
  const system = process.platform === 'win32' ? 'windows' : process.platform;
  const binary = join(
    folder,
    'node_modules',
    `backlog.md-${system}-${process.arch}`,
    system === 'windows' ? 'backlog.exe' : 'backlog',
  );
  if (!existsSync(binary))
    runLoudly(npm('install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', PEER));
  return binary;
}

const peerId = (id: string) => id.replace(/-0+/, '-');

function peerText(task: SampleTask) {
  const criteria = task.criteria.map(
    (text, index) => `- [${task.state === 'done' ? 'x' : ' '}] #${index + 1} ${text}`,
  );
  return `---
id: ${peerId(task.id)}
title: ${task.title}
status: ${task.state}
assignee: []
created_date: '2026-12-01 09:00'
labels: [${task.labels}]
dependencies: [${task.dependsOn.map(peerId)}]
priority: ${task.priority}
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
${task.prose}
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
${criteria.join('\n')}
<!-- AC:END -->
`;
}

/** The same tasks in Backlog.md's format, with its branch and remote look-ups off, which is its fastest setting. */
export function generatePeerBoard(dir: string, tasks: SampleTask[]) {
  mkdirSync(join(dir, 'backlog/tasks'), { recursive: true });
  const settings = `default_status: backlog\nstatuses: ${JSON.stringify(STATES)}\nremote_operations: false\ncheck_active_branches: false\n`;
  writeFileSync(join(dir, 'backlog/config.yml'), `project_name: bench\ntask_prefix: task\n${settings}`);
  for (const task of tasks)
    writeFileSync(
      join(dir, `backlog/tasks/task-${task.number} - ${task.title.replaceAll(' ', '-')}.md`),
      peerText(task),
    );
  const git = (...args: string[]) =>
    run(dir, [
      'git',
      '-c',
      'user.name=Bench',
      '-c',
      'user.email=bench@example.com',
      '-c',
      'gc.auto=0',
      ...args,
    ]);
  git('init', '-q');
  git('add', '-A');
  git('commit', '-qm', 'Begin');
}
