import { isBefore, type State } from '../task/task';
import { approved, criteriaMet } from './approval';
import { dependenciesDone, subTasksDone } from './dependencies';
import { attested, checksPass, committed } from './evidence';
import { findingsAnswered, withinScope } from './findings';
import { inBase } from './landing';
import { pairedChanges } from './paired';
import { type Condition, forAgent, type Gate } from './reason';
import { hasRoom, noCollision, notFrozen } from './room';
import { hasCriteria, hasScope, noOpenQuestions, readable, specApproved } from './spec';
import type { Move, Ruling, Subject } from './subject';

type Row = [gate: State, id: string, label: string, rule: (subject: Subject, move: Move) => Ruling];

const RULES: Row[] = [
  ['ready', 'readable', 'The task file can be read', readable],
  ['ready', 'criteria', 'Has acceptance criteria', hasCriteria],
  ['ready', 'questions', 'No open questions', noOpenQuestions],
  ['ready', 'scope', 'Has a scope', hasScope],
  ['ready', 'dependencies', 'Dependencies are done', dependenciesDone],
  ['ready', 'spec', 'A person approved the spec', specApproved],
  ['active', 'frozen', 'Not frozen', notFrozen],
  ['active', 'collision', 'Collides with no running task', noCollision],
  ['active', 'room', 'Room under the limits', hasRoom],
  ['review', 'committed', 'The work is committed', committed],
  ['review', 'checks', 'Checks pass', checksPass],
  ['done', 'approval', 'This spec and code passed review', approved],
  ['done', 'ticks', 'Every criterion is met', criteriaMet],
  ['done', 'evidence', 'A person tested it', attested],
  ['done', 'bounds', 'Stays within its scope', withinScope],
  ['done', 'findings', 'Every finding is answered', findingsAnswered],
  ['done', 'paired', 'Paired changes are present', pairedChanges],
  ['done', 'sub-tasks', 'Sub-tasks are done', subTasksDone],
  ['done', 'merged', 'The code is in the base', inBase],
];

/** The one validator. Each state's gate includes the earlier ones, and a move backwards has none. */
export function judge(subject: Subject, move: Move): Gate {
  const rows = isBefore(move.to, subject.task.state)
    ? []
    : RULES.filter(([gate]) => !isBefore(move.to, gate));
  const conditions = rows.flatMap(([gate, id, label, rule]): Condition[] => {
    const ruling = rule(subject, move);
    if (ruling === undefined) return [];
    if (ruling === 'settled') return [{ id, label, gate, status: 'settled', reasons: [] }];
    const reasons = move.by === 'agent' ? ruling.map(forAgent) : ruling;
    return [{ id, label, gate, status: reasons.length === 0 ? 'met' : 'unmet', reasons }];
  });
  const reasons = conditions.flatMap((condition) => condition.reasons);
  return { to: move.to, ok: reasons.length === 0, reasons, conditions };
}

/** Whether a gate looks at the task's code, which takes git to inspect. */
export function needsWork(to: State): boolean {
  return !isBefore(to, 'review');
}
