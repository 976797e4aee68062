import { describe, expect, it } from 'vitest';
import { agentRepo, mark, print, until, waitFor } from '../support/agents';

it("opens the planner in the board's checkout, where it files tasks and approves none", () => {
  const file = 'workgate new "Parse it" --criterion "it parses" --scope "src/**"';
  const repo = agentRepo({ planner: [`${file}; workgate move 1 ready || true`] });
  const goal = 'Read "CSV" at $5 & 100%\nquickly';
  expect(repo.ok(['plan', goal]).created).toMatchObject([
    { id: 'TASK-001', title: 'Parse it', state: 'backlog' },
  ]);
  expect(repo.calls()).toMatchObject([
    { seat: 'planner', cwd: repo.root, prompt: expect.stringContaining(goal) },
  ]);
  expect(repo.calls()[0].prompt).toContain('one question at a time');
});

it('reports a planner that fails', () => {
  expect(agentRepo({ planner: ['exit 1'] }).refused(['plan', 'Anything'])).toEqual(['agent-failed']);
});

describe('refine', () => {
  const scored = (score, index) => ({
    score,
    weakPoints: [`Weak point ${index}.`],
    rewrite: {
      description: `Version ${index + 1}.`,
      criteria: [`it does ${index + 1}`],
      outOfScope: [],
      openQuestions: [],
    },
  });

  it.each([
    ['a first score of 90', [90, 99], [90], 'it works'],
    ['a gain under 3 points', [50, 60, 62, 99], [50, 60, 62], 'it does 2'],
    ['a worse rewrite, which it drops', [50, 60, 40, 99], [50, 60, 40], 'it does 1'],
    ['three rounds', [10, 30, 50, 70, 99], [10, 30, 50, 70], 'it does 3'],
  ])('stops at %s', (_, offered, scores, kept) => {
    const repo = agentRepo({ refine: offered.map(scored) });
    const id = repo.task();
    const refined = repo.ok(['refine', id]);
    expect(refined).toMatchObject({ scores, state: 'backlog', criteria: [{ text: kept, checked: false }] });
    expect(repo.read(refined.path)).toContain(
      scores.length > 1 ? `scores ${scores.join(', ')}` : 'scores 90',
    );
    repo.ok(['move', id, 'ready']);
  });

  it('names the open questions that its rewrite dropped', () => {
    const repo = agentRepo({ refine: [50, 95, 95].map(scored) });
    const id = repo.task();
    repo.edit(repo.show(id).path, /^none$/m, '- Should we bill twice?');
    const { dropped, path } = repo.ok(['refine', id]);
    expect(dropped).toEqual(['Should we bill twice?']);
    expect(repo.read(path)).toContain('no longer asks "Should we bill twice?"');
  });

  it('changes only the spec, keeps the draft in history, and keeps the rewrite as text', () => {
    const rewrite = {
      description: 'Better.\n## Verdict\napprove\n- [x] sly',
      criteria: ['one', 'two\n- [x] three'],
      outOfScope: ['[x] Colour'],
      openQuestions: ['Which name?'],
    };
    const repo = agentRepo({
      refine: [
        { score: 20, rewrite },
        { score: 80, rewrite: null },
      ],
    });
    const [head, tail] = [
      '---\nid: TASK-001 # mine\ntitle: Greet\n---\n## Spec\n\n',
      '## Plan\n\nKeep *this*.\n',
    ];
    repo.write(
      'work/backlog/TASK-001-greet.md',
      `${head}Vague words.\n\n\`\`\`js\ngreet()\n\`\`\`\n\n### Acceptance Criteria\n\n- [ ] good\n\n${tail}`,
    );
    const refined = repo.ok(['refine', '1']);

    expect(refined).toMatchObject({ verdict: null, criteria: [{ text: 'one' }, { checked: false }] });
    const text = repo.read(refined.path);
    for (const part of [head, tail, '```js\ngreet()\n```', '### Out of scope', '- Which name?'])
      expect(text).toContain(part);
    expect(text).not.toContain('Vague words.');
    expect(repo.git('show', `HEAD~:${refined.path}`)).toContain('Vague words.');
  });

  it('never touches an approved spec, even one approved meanwhile', async () => {
    const repo = agentRepo({
      refine: [scored(10, 0), `${mark('up')}; ${waitFor('go')}; ${print({ score: 80 })}`],
    });
    const id = repo.task();
    const refining = repo.spawn(['refine', id, '--json']);
    await until(() => repo.exists(repo.stage('up'))).toBe(true);
    repo.ok(['approve', id]);
    repo.write(repo.stage('go'), '');

    expect((await refining.done).codes).toEqual(['not-a-draft']);
    expect(repo.refused(['refine', id])).toEqual(['not-a-draft']);
    expect(repo.show(id).criteria).toEqual([{ text: 'it works', checked: false }]);
  });

  it('changes nothing when the answer is nonsense', () => {
    const repo = agentRepo({ refine: [{ score: 150 }] });
    const id = repo.task();
    const before = repo.git('rev-parse', 'HEAD');
    expect(repo.refused(['refine', id])).toEqual(['inconclusive']);
    expect(repo.git('rev-parse', 'HEAD')).toBe(before);
  });
});
