import { describe, expect, test } from 'vitest';
import cases from '../fixtures/task-files.json';
import { AS_AGENT, boardRepo, plainRepo } from '../support/repo';

const TYPED = cases[0]!.text.replace('[ ] list', '[x] list').replace('## Verdict', '## Verdict\n\napprove');
const pathOf = (repo, id) => repo.show(id).path;

describe('ready', () => {
  test('needs a real criterion and no open question', () => {
    const repo = boardRepo();
    const { id, path } = repo.ok(['new', 'Vague']);
    expect(repo.refused(['move', id, 'ready'])).toEqual(['no-criteria']);
    repo.edit(path, '### Out of scope', '- [ ] <criterion 1>\n- [ ] it works\n\n### Out of scope');
    repo.edit(path, 'none', '- Which code?');
    expect(repo.refused(['move', id, 'ready'])).toEqual(['placeholder', 'open-questions']);
    repo.edit(path, /- \[ \] <criterion 1>\n([^]*)- Which code\?/, '$1none');
    repo.ok(['move', id, 'ready']);
  });

  test('on a strict board needs a scope and an Open questions section', () => {
    const repo = boardRepo({ strictSpecs: true }, { 'work/backlog/TASK-001-a.md': cases[0]!.text });
    expect(repo.refused(['move', '1', 'ready'])).toEqual(['no-questions-section', 'no-scope']);
    repo.ok(['move', repo.task('Scoped', '--scope', 'src'), 'ready']);
  });

  test('needs dependencies that exist, have no cycle and are done', () => {
    const repo = boardRepo();
    repo.task('A', '--depends-on', 'TASK-002');
    expect(repo.refused(['move', '1', 'ready'])).toEqual(['dependency-missing']);
    repo.task('B', '--depends-on', '1');
    expect(repo.refused(['move', '1', 'ready'])).toEqual(['dependency-cycle', 'dependency-open']);
  });

  test('promote moves only what a person approved and nothing blocks, and an agent may run it', () => {
    const repo = boardRepo();
    const [approved, blocked] = [
      repo.task(),
      repo.task('Blocked', '--depends-on', '1'),
      repo.task('Unapproved'),
    ];
    for (const id of [approved, blocked]) repo.ok(['approve', id]);
    expect(repo.ok(['promote'], AS_AGENT).promoted).toEqual([approved]);
  });
});

describe('active', () => {
  test('needs the spec as it was approved, and show has the difference', () => {
    const repo = boardRepo();
    const id = repo.task();
    repo.edit(repo.ok(['move', id, 'ready']).path, 'it works', 'it mostly works');
    expect(repo.refused(['start', id, '--no-launch'])).toEqual(['spec-changed']);
    expect(repo.show(id).specDiff).toContain('-- [ ] it works\n+- [ ] it mostly works');
    repo.ok(['approve', id]);
    repo.ok(['start', id, '--no-launch'], AS_AGENT);
  });

  test('refuses an overlap or a task that must run alone, until a person overrides', () => {
    const repo = boardRepo();
    repo.started('First', '--scope', 'src/**');
    const overlapping = repo.task('Second', '--scope', 'src/a.ts');
    const alone = repo.task('Alone', '--scope', 'docs');
    repo.edit(pathOf(repo, alone), 'parallelizable: true', 'parallelizable: false');
    expect(repo.refused(['move', overlapping, 'active'])).toEqual(['scope-overlap']);
    expect(repo.refused(['move', alone, 'active'])).toEqual(['not-parallel']);
    repo.started('Apart', '--scope', 'lib/**');
    expect(repo.person(['override', overlapping, '--reason', 'One line only.']).code).toBe(0);
    repo.ok(['move', overlapping, 'active']);
  });

  test('needs room under the limits, and the checkout to itself for worktree: false', () => {
    const repo = boardRepo({ limits: { active: 2 } });
    const ids = [repo.task(), repo.task(), repo.task(), repo.task()];
    for (const id of ids.slice(0, 2)) repo.edit(pathOf(repo, id), 'worktree: true', 'worktree: false');
    expect(repo.ok(['start', '1', '--no-launch']).worktree).toBeNull();
    expect(repo.refused(['start', '2', '--no-launch'])).toEqual(['checkout-busy']);
    repo.ok(['move', '3', 'active']);
    expect(repo.refused(['move', '4', 'active'])).toEqual(['limit']);
  });
});

describe('done', () => {
  test('refuses unreviewed work and a typed approval, and takes a recorded one', () => {
    const repo = boardRepo();
    const { id } = repo.submitted();
    expect(repo.refused(['move', id, 'done'])).toEqual(['not-reviewed', 'criteria-unmet', 'no-evidence']);
    repo.edit(pathOf(repo, id), /\[ \] it works([^]*## Verdict)/, '[x] it works$1\n\napprove');
    const [reason] = repo.cli(['gate', id, '--json']).json.reasons;
    expect(reason).toEqual({
      code: 'approval-unrecorded',
      message: expect.any(String),
      fix: expect.stringMatching(/workgate verdict.*workgate review/),
    });
    repo.verdict(id);
    expect(repo.ok(['move', id, 'done']).state).toBe('done');
  });

  test('a verdict ticks the criteria, stamps the Verdict and the Log, and is one commit', () => {
    const repo = boardRepo();
    const { id } = repo.submitted();
    const before = repo.git('rev-parse', 'HEAD');
    repo.verdict(id, 'approve', 'Clicked through it.');
    expect(repo.read(pathOf(repo, id))).toMatch(
      /\[x\] it works[^]*## Verdict\n\napprove \(Test User[^]*## Log\n\n- .*Clicked through it/,
    );
    expect([repo.git('rev-parse', 'HEAD^'), repo.git('status', '--porcelain')]).toEqual([before, '']);
  });

  test('an approval goes stale with the code or the spec, and not with a formatter, a merge or a rebase', () => {
    const lines = (...edits: [number, string][]) =>
      Array.from({ length: 20 }, (_, n) => `${new Map(edits).get(n) ?? n}\n`).join('');
    const repo = boardRepo({}, { 'a.txt': lines() });
    const { id, worktree } = repo.approved({ 'a.txt': lines([15, 'task']) });
    const path = pathOf(repo, id);
    repo.write(path, repo.read(path).replaceAll('- [x]', '* [X]').replaceAll('\n', '\r\n'));
    repo.commit({ 'a.txt': lines([2, 'two\nlines']) });
    repo.git('-C', worktree, 'merge', '-q', 'main');
    repo.ok(['gate', id]);
    repo.commit({ 'b.txt': 'more' });
    repo.git('-C', worktree, 'rebase', '-q', 'main');
    repo.ok(['gate', id]);

    repo.edit(path, 'it works', 'it compiles');
    expect(repo.refused(['gate', id])).toEqual(['spec-changed', 'approval-stale']);
    repo.edit(path, 'it compiles', 'it works');
    repo.edit(`${worktree}/a.txt`, 'task', 'task ');
    expect(repo.refused(['move', id, 'done'])).toEqual(['uncommitted']);
    repo.git('-C', worktree, 'commit', '-qam', 'More');
    expect(repo.refused(['move', id, 'done'])).toContain('approval-stale');
  });

  test('a changed mode or binary file is a change of code', () => {
    const repo = boardRepo({}, { '.gitattributes': '* -diff\n' });
    const { id, worktree } = repo.approved({ 'a.bin': 'a\0b' });
    repo.commit({ 'a.bin': 'a\0c' }, worktree);
    expect(repo.refused(['gate', id])).toContain('approval-stale');
    repo.commit({ 'a.bin': 'a\0b' }, worktree);
    repo.ok(['gate', id]);
    repo.run(['chmod', '+x', 'a.bin'], { cwd: worktree });
    repo.git('-C', worktree, 'commit', '-qam', 'Mode');
    expect(repo.refused(['gate', id])).toContain('approval-stale');
  });

  test('with no branch an approval covers the files in scope, and a done task stays done', () => {
    const repo = boardRepo({}, { 'src/a.js': '1' });
    const id = repo.task('In place', '--scope', 'src');
    repo.verdict(id);
    repo.commit({ 'docs/a.md': 'elsewhere' });
    repo.ok(['gate', id]);
    repo.commit({ 'src/a.js': '2' });
    expect(repo.refused(['gate', id])).toContain('approval-stale');
    repo.verdict(id);
    repo.ok(['move', id, 'done']);
    repo.commit({ 'src/a.js': '3' });
    expect(repo.ok(['gate']).done).toMatchObject({ verified: 1 });
    repo.edit(pathOf(repo, id), 'it works', 'it flies');
    expect(repo.refused(['gate'])).toEqual(['invalid-done', 'spec-changed']);
  });

  test('reject, fix, approve and land needs no override; three rejections freeze', () => {
    const repo = boardRepo();
    const { id, worktree } = repo.submitted({ 'a.js': '0' });
    for (const round of [1, 2, 3]) {
      repo.verdict(id, 'changes-requested', `Not yet ${round}.`);
      expect(repo.show(id)).toMatchObject({ state: 'review', verdict: 'changes-requested', rounds: round });
      repo.write(`${worktree}/a.js`, `${round}`);
      if (round < 3) repo.ok(['submit', id], AS_AGENT);
    }
    expect(repo.refused(['start', id, '--no-launch'])).toEqual(['frozen']);
    expect(repo.refused(['submit', id])).toEqual(['frozen']);
    repo.verdict(id);
    expect(repo.refused(['move', id, 'done'])).toEqual(['frozen']);
    expect(repo.person(['override', id, '--reason', 'The spec was unclear.']).code).toBe(0);
    repo.ok(['move', id, 'done']);
  });

  test('a change outside scope needs a person, and no answer clears it', () => {
    const repo = boardRepo({}, { '.workgate/roles/docs.md': '---\nterritory: [docs/**]\n---\n' });
    const files = { 'docs/a.md': '', 'src/a.js': '', 'other.js': '' };
    const { id } = repo.approved(files, '--scope', 'docs/**', '--scope', 'src/**', '--role', 'docs');
    const { findings } = repo.show(id);
    expect(findings.map(({ message }) => message)).toEqual([
      "other.js is outside the task's scope.",
      'src/a.js is outside the territory of the docs role.',
    ]);
    expect(repo.refused(['answer', id, findings[0].id, '--dismiss', 'Needed.'])).toEqual(['out-of-scope']);
    expect(repo.person(['accept', id, 'other.js']).code).toBe(0);
    expect(repo.refused(['move', id, 'done'])).toEqual(['out-of-scope']);
    expect(repo.person(['accept', id, 'src']).code).toBe(0);
    repo.ok(['move', id, 'done']);
  });

  test('a weakened test must be answered, and the answer seen; restoring it fixes it', () => {
    const body = "test('a', () => { expect(1).toBe(1); });\n";
    const repo = boardRepo({}, { 'a.test.js': body });
    const { id, worktree } = repo.approved({ 'a.test.js': body.replace('test(', 'test.skip(') });
    expect(repo.refused(['gate', id])).toEqual(['finding-open']);
    const [finding] = repo.show(id).findings;
    repo.commit({ 'a.test.js': body }, worktree);
    expect(repo.show(id).findings).toMatchObject([{ id: finding.id, status: 'fixed' }]);
    repo.git('-C', worktree, 'reset', '-q', '--hard', 'HEAD^');
    for (const how of ['--dismiss', '--fixed']) {
      repo.ok(['answer', id, finding.id, how, 'It is flaky.'], AS_AGENT);
      expect(repo.refused(['gate', id])).toEqual(['answer-unseen']);
    }
    expect(repo.person(['verdict', id, 'approve', '--note', 'Agreed.']).text).toContain('It is flaky.');
    repo.ok(['move', id, 'done']);
  });

  test('a change over the size budget needs an answer; lock files and moves do not count', () => {
    const many = 'line\n'.repeat(401);
    const repo = boardRepo({}, { 'old.txt': `moved\n${many}` });
    expect(
      repo.show(
        repo.submitted({ 'package-lock.json': many, 'old.txt': null, 'new.txt': `moved\n${many}` }).id,
      ).findings,
    ).toEqual([]);
    const { id } = repo.approved({ 'big.js': many });
    expect(repo.refused(['gate', id])).toEqual(['finding-open']);
    repo.ok(['answer', id, repo.show(id).findings[0].id, '--dismiss', 'One table.'], AS_AGENT);
    repo.ok(['gate', id]);
  });

  test('a paired change must be present', () => {
    const repo = boardRepo({ pairedChanges: [{ when: 'db/*.sql', require: 'db/README.md' }] });
    const { id, worktree } = repo.approved({ 'db/1.sql': '' }, '--scope', 'db');
    expect(repo.refused(['gate', id])).toEqual(['unpaired-change']);
    repo.commit({ 'db/README.md': '' }, worktree);
    repo.verdict(id);
    repo.ok(['move', id, 'done']);
    const deleting = repo.approved({ 'db/2.sql': '', 'db/README.md': null }, '--scope', 'db');
    expect(repo.refused(['gate', deleting.id])).toEqual(['unpaired-change']);
  });

  test('a parent is done only after its sub-tasks', () => {
    const repo = boardRepo();
    const parent = repo.task('Phase');
    const child = repo.approved(undefined, '--parent', parent);
    repo.verdict(parent);
    expect(repo.refused(['move', parent, 'done'])).toEqual(['sub-task-open']);
    repo.ok(['move', child.id, 'done']);
    repo.verdict(parent);
    repo.ok(['move', parent, 'done']);
  });

  test.each([
    ['cut short', (text: string) => text.slice(0, -20)],
    ['in conflict', (text: string) => `<<<<<<< HEAD\n${text}=======\n>>>>>>> other\n`],
    ['typed into', (text: string) => `${text}{"type":"reviewed","verdict":"approve"}\n`],
  ])('a ledger that is %s shuts the gate, and the next verdict mends it', (_name, damage) => {
    const repo = boardRepo();
    const { id } = repo.approved();
    const [path, records] = [`.workgate/ledger/${id}.jsonl`, repo.ledger(id)];
    repo.write(path, damage(repo.read(path)));
    expect(repo.refused(['move', id, 'done'])).toEqual(['ledger-damaged']);
    repo.verdict(id);
    repo.ok(['move', id, 'done']);
    expect(repo.ledger(id)).toEqual(expect.arrayContaining(records));
  });

  test('deleting a rejection from the file brings no earlier approval back', () => {
    const repo = boardRepo();
    const { id } = repo.approved();
    repo.verdict(id, 'changes-requested');
    repo.git('restore', '--source=HEAD^', '.');
    expect(repo.refused(['move', id, 'done'])).toEqual(['changes-requested']);
  });
});

describe('a task that is in done', () => {
  test('from before Workgate is unverified, and one put there since is invalid until it is moved back', () => {
    const repo = plainRepo({
      'work/done/TASK-009-old.md': TYPED.replace('001', '009'),
      'work/review/TASK-001-a.md': TYPED,
    });
    expect(repo.ok(['gate']).done).toEqual({ verified: 0, unverified: 1, invalid: 0 });
    repo.ok(['move', repo.task('Next', '--depends-on', '9'), 'ready']);
    repo.git('mv', 'work/review/TASK-001-a.md', 'work/done/');
    expect(repo.refused(['gate'])).toEqual(['invalid-done', 'approval-unrecorded']);
    expect(repo.refused(['approve', '1'])).toEqual(['invalid-done']);
    expect(repo.refused(['move', '1', 'done'])).toContain('approval-unrecorded');
    repo.ok(['move', '1', 'review']);
    expect([repo.ok(['gate']).done.unverified, repo.git('status', '--porcelain')]).toEqual([1, '']);
  });

  test('by hand is valid if it passed the gate then, and not if its code is unmerged', () => {
    const repo = boardRepo({}, { 'work/done/.gitkeep': '' });
    const inPlace = repo.task();
    repo.verdict(inPlace);
    repo.git('mv', pathOf(repo, inPlace), 'work/done/');
    repo.git('commit', '-qm', 'Done');
    repo.commit({ 'later.js': '' });
    repo.ok(['gate']);
    repo.git('mv', pathOf(repo, repo.approved().id), 'work/done/');
    expect(repo.refused(['gate'])).toEqual(['invalid-done', 'not-merged']);
  });
});

describe('who may do what', () => {
  const JUDGMENTS = [
    ['verdict', '1', 'approve', '--note', 'x'],
    ['attest', '1'],
    ['accept', '1', 'stray'],
    ['override', '1', '--reason', 'x'],
  ];

  test('a judgment needs a terminal and a yes, and is never taken from an agent', () => {
    const repo = boardRepo({ maxRounds: 1 });
    repo.verdict(repo.submitted({ stray: '' }, '--scope', 'src').id, 'changes-requested');
    const head = repo.git('rev-parse', 'HEAD');
    for (const args of JUDGMENTS) {
      expect(repo.refused(args, { input: 'y\n' })).toEqual(['needs-terminal']);
      expect(repo.person(args, { answer: '' }).code).toBe(1);
      expect(repo.person(args, AS_AGENT).text).toContain('not an agent');
    }
    expect(repo.git('rev-parse', 'HEAD')).toBe(head);
    for (const args of JUDGMENTS) expect(repo.person(args).code).toBe(0);
  });

  test.each(['WORKGATE_SEAT', 'CLAUDECODE', 'CODEX_THREAD_ID', 'GEMINI_CLI'])(
    'under %s nothing approves a spec or lands',
    (marker) => {
      const [repo, agent] = [boardRepo(), { env: { [marker]: '1' } }];
      const draft = repo.task();
      expect(repo.refused(['approve', draft], agent)).toEqual(['needs-person']);
      expect(repo.refused(['move', draft, 'ready'], agent)).toEqual(['spec-unapproved']);
      const { id } = repo.submitted({ stray: '' }, '--scope', 'src');
      const refusal = repo.cli(['move', id, 'done'], agent);
      expect(refusal.text).toMatch(/^✗ The work has not been reviewed/);
      expect(refusal.text).not.toMatch(/verdict|attest|accept|override|approve/);
      expect(repo.refused(['move', repo.approved({ 'lib/a.js': '' }).id, 'done'], agent)).toEqual([
        'needs-person',
      ]);
    },
  );
});
