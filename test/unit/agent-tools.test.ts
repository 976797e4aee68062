import { describe, expect, it } from 'vitest';
import { failureOf } from '../../src/core/agent/failure';
import { countSendBacks, foldAgent } from '../../src/core/agent/live';
import { fenced, fill } from '../../src/core/agent/template';
import { findProgram } from '../../src/host/agents/programs';
import { expand } from '../../src/host/agents/tools';

describe('finding a program', () => {
  const machine = (windows, PATH, files) => ({
    windows,
    env: { PATH },
    isProgram: (path) => path in files,
    read: (path) => files[path],
  });
  const windows = machine(true, 'C:\\npm;"C:\\Program Files\\nodejs"', {
    'C:\\Program Files\\nodejs\\node.exe': '',
    'C:\\npm\\codex': '#!/bin/sh',
    'C:\\npm\\codex.cmd':
      'IF EXIST "%dp0%\\node.exe" (\r\n)\r\n"%_prog%"  "%dp0%\\node_modules\\@openai\\codex\\bin\\codex.js" %*\r\n',
    'C:\\npm\\claude.cmd': '"%dp0%\\node_modules\\claude\\bin\\claude.exe"   %*\r\n',
    'C:\\npm\\gemini.cmd': '"%~dp0\\node.exe"  "%~dp0\\..\\store\\gemini.js" %*\r\n',
    'C:\\npm\\batch.cmd': 'echo %1',
    'D:\\repo\\tools\\agent.exe': '',
  });
  const node = 'C:\\Program Files\\nodejs\\node.exe';

  it.each([
    ['codex', [node, 'C:\\npm\\node_modules\\@openai\\codex\\bin\\codex.js']],
    ['claude', ['C:\\npm\\node_modules\\claude\\bin\\claude.exe']],
    ['gemini.cmd', [node, 'C:\\store\\gemini.js']],
    ['tools/agent', ['D:\\repo\\tools\\agent.exe']],
    ['batch', undefined],
    ['absent', undefined],
  ])('on Windows starts %s with no shell', (name, argv) => {
    expect(findProgram(name, 'D:\\repo', windows)).toEqual(argv);
  });

  it('follows the order of PATH, and ignores its relative entries', () => {
    const posix = machine(false, '.::/a:/b', {
      agent: '',
      '/a/agent': '',
      '/b/agent': '',
      '/repo/agent': '',
    });
    expect(findProgram('agent', '/repo', posix)).toEqual(['/a/agent']);
    expect(findProgram('./agent', '/repo', posix)).toEqual(['/repo/agent']);
  });
});

it('drops an empty placeholder with its flag, and leaves unknown braces', () => {
  const argv = ['x', '--yes', '--id={sessionId}', '--model', '{model}', '-f', '{promptFile}', '{other}'];
  expect(expand(argv, { model: undefined, sessionId: undefined, promptFile: '/a b/$&{model}' })).toEqual([
    'x',
    '--yes',
    '-f',
    '/a b/$&{model}',
    '{other}',
  ]);
});

it('fills a template without reading the values as template', () => {
  const template = '{{#a}}\n\nA: {{a}}\n\n{{/a}}\n\n{{#b}}\n\nB: {{b}}\n\n{{/b}}\n\nend';
  expect(fill(template, { a: '{{b}} $& $1', b: '' })).toBe('A: {{b}} $& $1\n\nend');
  expect(fenced('````\n')).toBe('`````\n````\n`````');
});

describe('live state', () => {
  const launched = { type: 'launched', seat: { tool: 't', vendor: 'v' }, mode: 'terminal' };
  const spawned = { type: 'spawned', pid: 1, child: 2 };
  const hook = (status) => ({ type: 'hook', status });
  const exited = (status) => ({ type: 'exited', status });
  const asks = { type: 'asks-person', detail: 'Checks fail.' };
  const back = { type: 'sent-back' };
  const fold = (events, alive = [1, 2], now = 10) =>
    foldAgent(
      'T-1',
      [launched, ...events].map((event, at) => ({ ...event, at })),
      now,
      (pid) => alive.includes(pid),
    );

  it.each([
    [[spawned], { status: 'working', running: true, guarded: false }],
    [[spawned, hook('needs-input')], { status: 'needs-input', guarded: true, since: 2 }],
    [[spawned, hook('finished')], { status: 'finished', running: true }],
    [[spawned, exited('finished'), hook('working')], { status: 'finished', running: false }],
    [[spawned, hook('usage-limit'), exited('failed')], { status: 'usage-limit' }],
    [[spawned, back, asks, hook('finished'), exited('finished')], { status: 'asks-person', sentBack: 1 }],
    [[spawned, back, asks, hook('working')], { status: 'working', detail: undefined, sentBack: 0 }],
  ])('folds %j', (events, expected) => {
    expect(fold(events)).toMatchObject(expected);
  });

  it('reads a vanished process as failed, and still running while its agent lives', () => {
    expect(fold([spawned], [])).toMatchObject({ status: 'failed', running: false });
    expect(fold([spawned], [2])).toMatchObject({ status: 'failed', running: true });
    expect(fold([], [], 60_000)).toMatchObject({ status: 'failed', detail: 'It never started.' });
  });

  it('keeps counting send-backs while the agent works between them', () => {
    expect(countSendBacks([back, hook('working'), back, hook('working')])).toBe(2);
  });
});

it.each([
  ['Error: rate limit exceeded', 'usage-limit'],
  ['FAIL test/rate-limit.test.js: rate limit returns 429', 'failed'],
  ['    at check (src/quota.ts:3:1)', 'failed'],
])('a run that ends on %j reads as %s', (said, status) => {
  expect(failureOf(1, said).status).toBe(status);
});
