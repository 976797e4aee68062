import type { Action, Need } from './protocol';

/** How an action reads on a button, on the board and in the editor's own menus. `icon` is a codicon. */
interface Wording {
  label: string;
  icon: string;
  /** Shown on the card until the host answers. Absent for an action that only opens something. */
  doing?: string;
}

const word = (label: string, icon: string, doing?: string): Wording => ({ label, icon, doing });

export function wordingOf(action: Action): Wording {
  switch (action.do) {
    case 'edit-task':
      return word('Open file', 'go-to-file');
    case 'edit-file':
      return word(`Open ${action.path.slice(action.path.lastIndexOf('/') + 1)}`, 'go-to-file');
    case 'show-task':
      return word(`Show ${action.id}`, 'arrow-right');
    case 'move':
      return word(`Move to ${action.to}`, 'arrow-right', `Moving to ${action.to}`);
    case 'move-back':
      return word('Move back', 'discard', 'Moving back');
    case 'accept':
      return word('Accept scope change', 'check', 'Accepting');
    case 'answer':
      return word('Answer', 'reply');
    case 'reply':
      return word('Record answer', 'reply', 'Recording the answer');
    case 'approve-spec':
      return word('Approve spec', 'check', 'Approving the spec');
    case 'start':
      return word('Start agent', 'play', 'Starting');
    case 'submit':
      return word('Submit', 'send', 'Submitting');
    case 'check':
      return word('Run checks', 'beaker', 'Running checks');
    case 'review-myself':
      return word('Review myself', 'eye');
    case 'run-reviewer':
      return word('Run reviewer', 'hubot', 'Reviewing');
    case 'verdict':
      return word(action.approve ? 'Approve' : 'Request changes', 'check', 'Recording the verdict');
    case 'attest':
      return word('Attest', 'verified', 'Attesting');
    case 'override':
      return word('Override', 'unlock', 'Overriding');
    case 'open-finding':
      return word('Open finding', 'go-to-file');
    case 'open-diff':
      return word(action.sinceLastRound ? 'Diff since last round' : 'Open diff', 'diff-multiple');
    case 'open-log':
      return word('Open log', 'output');
    case 'open-commit':
      return word('Open commit', 'git-commit');
    case 'open-pull-request':
      return word('View pull request', 'git-pull-request');
    case 'sync':
      return word('Sync', 'sync', 'Syncing');
    case 'show-agent':
      return word('Show agent', 'terminal');
    case 'resume':
      return word('Resume', 'debug-continue', 'Resuming');
    case 'hand-over':
      return word('Hand over', 'arrow-swap', 'Handing over');
    case 'send-back':
      return word('Send findings back', 'reply', 'Sending findings back');
    case 'cancel':
      return word('Cancel', 'debug-stop');
    case 'attend':
      return word('Go there', 'arrow-right');
  }
}

export function refusalHeading(action: Action): string {
  const { label } = wordingOf(action);
  return `Cannot ${label.charAt(0).toLowerCase()}${label.slice(1)}`;
}

interface NeedLook {
  /** Absent for a kind that covers too many cases for one label. */
  label?: string;
  icon: string;
  tone: 'info' | 'good' | 'warning' | 'bad';
}

/** How each kind of need looks, on the board and in the side bar. */
export const NEED_LOOKS: Record<Need['kind'], NeedLook> = {
  input: { label: 'Needs input', icon: 'bell-dot', tone: 'warning' },
  failed: { label: 'Agent stopped', icon: 'error', tone: 'bad' },
  stalled: { icon: 'debug-pause', tone: 'warning' },
  frozen: { label: 'Frozen', icon: 'lock', tone: 'bad' },
  invalid: { label: 'Invalid done', icon: 'circle-slash', tone: 'bad' },
  spec: { label: 'Approve spec', icon: 'checklist', tone: 'info' },
  scope: { label: 'Scope change', icon: 'warning', tone: 'warning' },
  review: { label: 'To review', icon: 'eye', tone: 'info' },
  land: { label: 'Ready to land', icon: 'git-merge', tone: 'good' },
  merge: { label: 'To merge', icon: 'git-pull-request', tone: 'info' },
};
