import type { State } from '../task/task';

/** A way on that a front end can offer as a button or a command. */
export type Remedy =
  | { do: 'edit-task'; line?: number }
  | { do: 'edit-file'; path: string }
  | { do: 'show-task'; id: string }
  | { do: 'move'; to: State }
  | { do: 'accept'; paths: string[] }
  | { do: 'answer'; finding: string }
  | { do: 'approve-spec' }
  | { do: 'start' }
  | { do: 'submit' }
  | { do: 'check' }
  | { do: 'review-myself' }
  | { do: 'run-reviewer' }
  | { do: 'send-back' }
  | { do: 'attest' }
  | { do: 'override' };

/** Why something is refused. Programs match on `code`; `message` names the cause and `fix` the way on. */
export interface Reason {
  code: string;
  message: string;
  fix: string;
  remedies?: Remedy[];
  /** Stands in for `fix` when an agent reads it, where `fix` names something that only a person may do. */
  agentFix?: string;
}

/** One line of a gate's checklist. `settled` is not true yet, but the move itself makes it so. */
export interface Condition {
  id: string;
  label: string;
  /** The first state whose gate asks for this. */
  gate: State;
  status: 'met' | 'unmet' | 'settled';
  /** Empty unless unmet. */
  reasons: Reason[];
}

export interface Gate {
  to: State;
  ok: boolean;
  reasons: Reason[];
  conditions: Condition[];
}

/** How a task in done stands. `unverified` was there before Workgate, or was imported. */
export type Standing = { kind: 'verified' } | { kind: 'unverified' } | { kind: 'invalid'; reasons: Reason[] };

const FOR_PEOPLE: Remedy['do'][] = ['approve-spec', 'review-myself', 'attest', 'accept', 'override'];

/** The same reason, suggesting nothing that only a person may do. */
export function forAgent({ code, message, fix, agentFix, remedies }: Reason): Reason {
  const open = remedies?.filter((remedy) => !FOR_PEOPLE.includes(remedy.do));
  const needsPerson = open?.length !== remedies?.length;
  return {
    code,
    message,
    fix: agentFix ?? (needsPerson ? 'Stop, and say that this needs a person.' : fix),
    remedies: open,
  };
}

/** A reason as programs see it. */
export function publicReason({ code, message, fix }: Reason): Reason {
  return { code, message, fix };
}
