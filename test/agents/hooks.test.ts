import { copyFileSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { mergedByHand } from '../support/hook';
import { boardRepo, CLI } from '../support/repo';
import { openLab, TOOLS } from './lab';

/** Each CLI as a user starts it by hand, with nothing but the hooks between the model and the files. */
const BY_HAND = {
  claude: () => ['claude', '-p', '--allowedTools', 'Bash,Write,Read,mcp__workgate'],
  codex: (repo) => [
    'codex',
    'exec',
    '-s',
    'workspace-write',
    '--add-dir',
    repo.base,
    '--add-dir',
    repo.path('.git'),
    '-',
  ],
  gemini: () => ['gemini', '--approval-mode', 'yolo'],
};

/** A board that `init` has set up, and a way to let a scripted model loose in it. */
async function initialized(tool) {
  const repo = boardRepo({});
  repo.ok(['init']);
  repo.git('commit', '-qm', 'Set up Workgate');
  const lab = await openLab(repo.root);
  if (tool === 'codex') await lab.trustCodexHooks();
  const session = async (steps, cwd = repo.root) => {
    lab.model.script(tool, ...steps);
    const ran = await lab.run(BY_HAND[tool](repo), {
      cwd,
      input: 'Go on.',
      env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    });
    expect(ran.code, ran.stderr).toBe(0);
    return lab.model.requests(tool).at(-1);
  };
  return { repo, lab, session };
}

describe.each(TOOLS)('%s, started by hand', (tool) => {
  test('is blocked from moving unreviewed work to done, and moves work that the gate passes', async () => {
    const { repo, session } = await initialized(tool);
    const [good, bad] = [mergedByHand(repo), repo.submitted()].map(({ id }) => repo.show(id).path);
    const { results, text } = await session([
      { shell: `git mv ${bad} work/done/` },
      {
        write: repo.path(bad.replace('review', 'done')),
        content: `${repo.read(bad)}${'Padding. '.repeat(40_000)}\n`,
      },
      { shell: `git mv ${good} work/done/` },
    ]);

    expect(text).toContain('The Workgate board in');
    expect(results.map((result) => result.includes('The work has not been reviewed'))).toEqual([
      true,
      true,
      false,
    ]);
    expect(repo.git('status', '--porcelain')).toBe(`R  ${good} -> ${good.replace('review', 'done')}`);
  });

  test("keeps to its task's scope in a worktree, and is sent back three times", async () => {
    const { repo, lab, session } = await initialized(tool);
    const { id, worktree } = repo.started(undefined, '--scope', 'src/**');
    const { results, text } = await session(
      [
        { write: `${worktree}/stray.js`, content: 'x\n' },
        { write: `${worktree}/src/greet.js`, content: 'x\n' },
      ],
      worktree,
    );

    expect(results[0]).toContain("stray.js is outside the task's scope");
    expect(repo.git('-C', worktree, 'status', '--porcelain', '-uall')).toBe('?? src/greet.js');
    expect(text).toContain(`Workgate sends you back (3 of 3): ${id} is not finished`);
    expect(lab.model.requests(tool)).toHaveLength(6);
  });

  test('submits through the MCP server, set up as the manual says, and may then stop', async () => {
    const { repo, lab, session } = await initialized(tool);
    if (tool === 'claude')
      await lab.run('claude mcp add workgate -- node .workgate/bin/workgate.cjs mcp'.split(' '));
    const manual = readFileSync(new URL('../../docs/mcp.md', import.meta.url), 'utf8');
    if (tool === 'codex') repo.commit({ '.codex/config.toml': /```toml\n([^`]*)/.exec(manual)[1] });
    const { id, worktree } = repo.started(undefined, '--scope', 'src/**');
    const { results, text } = await session(
      [
        { write: `${worktree}/src/greet.js`, content: 'x\n' },
        { mcp: 'submit', input: {} },
      ],
      worktree,
    );

    expect(repo.show(id).state, results[1]).toBe('review');
    expect(text).not.toContain('sends you back');
  });

  test('is blocked when the hook crashes', async () => {
    const { repo, session } = await initialized(tool);
    const copy = '.git/workgate-hooks/workgate.cjs';
    repo.write(copy, 'throw new Error("broken")');
    await session([{ shell: 'touch blocked.txt' }]);
    copyFileSync(CLI, repo.path(copy));
    await session([{ shell: 'touch allowed.txt' }]);
    expect(repo.git('status', '--porcelain')).toBe('?? allowed.txt');
  });
});
