import { approvedSpec } from '../ledger/history';
import { isPlaceholder } from '../task/boxes';
import { plural, some } from '../words';
import type { Reason } from './reason';
import { command, type Move, type Ruling, type Subject } from './subject';

const edit = (code: string, message: string, fix: string): Reason => ({
  code,
  message,
  fix,
  remedies: [{ do: 'edit-task' }],
});

export function readable({ task, ledger }: Pick<Subject, 'task' | 'ledger'>): Reason[] {
  const reasons = task.problems.map(({ code, message, line }): Reason => ({
    code: code === 'duplicate-id' ? code : 'unreadable',
    message: `${task.path}:${line}: ${message}`,
    fix: 'Mend the file. Its gates stay shut until it can be read.',
    remedies: [{ do: 'edit-task', line }],
  }));
  return ledger.newer ? [...reasons, newerLedger(task.id)] : reasons;
}

export function newerLedger(id: string): Reason {
  return {
    code: 'newer-version',
    message: `The ledger of ${id} has records from a newer version of Workgate.`,
    fix: 'Upgrade Workgate. Nothing was written.',
  };
}

export function hasCriteria({ task }: Pick<Subject, 'task'>): Reason[] {
  const placeholders = task.criteria.filter(({ text }) => isPlaceholder(text));
  if (placeholders.length === task.criteria.length) {
    return [
      edit(
        'no-criteria',
        'The spec has no real acceptance criterion.',
        'Add a "- [ ] …" line under Acceptance Criteria that a third party can check.',
      ),
    ];
  }
  const left = placeholders.map(({ text }) => `"${text}"`);
  return left.length === 0
    ? []
    : [
        edit(
          'placeholder',
          `A template placeholder is left among the criteria: ${some(left)}.`,
          'Fill it in or delete it.',
        ),
      ];
}

export function noOpenQuestions({ task, config }: Subject): Reason[] {
  if (task.openQuestions === null) {
    const fix = 'Add an "### Open questions" section, and write "none" in it if there are none.';
    return config.strictSpecs
      ? [edit('no-questions-section', 'The spec has no Open questions section.', fix)]
      : [];
  }
  if (task.openQuestions.length === 0) return [];
  const message = `The spec has ${plural(task.openQuestions.length, 'open question')}: ${some(task.openQuestions, 2)}`;
  return [
    edit('open-questions', message, 'Put the answers into the spec, and leave "none" under Open questions.'),
  ];
}

export function hasScope({ task, config }: Subject): Reason[] | undefined {
  if (!config.strictSpecs) return undefined;
  return task.scope.length > 0
    ? []
    : [
        edit(
          'no-scope',
          'The task has no scope.',
          'List the paths that it may change in its front matter, such as scope: [src/owners/**].',
        ),
      ];
}

export function specApproved({ task, ledger }: Subject, { to, by }: Move): Ruling {
  const approved = approvedSpec(ledger);
  if (approved === task.specDigest) return [];
  if (by === 'person' && (approved === undefined || to === 'ready')) return 'settled';
  const remedies: Reason['remedies'] = [{ do: 'approve-spec' }];
  return approved === undefined
    ? [
        {
          code: 'spec-unapproved',
          message: 'No person has approved the spec.',
          fix: `Read it, then run ${command('approve', task)}.`,
          remedies,
        },
      ]
    : [
        {
          code: 'spec-changed',
          message: 'The spec changed after it was approved.',
          fix: `Undo the edit, or approve it again with ${command('approve', task)}.`,
          agentFix: 'Undo the edit to the spec, or stop and say that this needs a person.',
          remedies,
        },
      ];
}
