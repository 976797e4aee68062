import type { Reason } from '../core/gate/reason';

export const UNTRUSTED: Reason = {
  code: 'untrusted',
  message: 'This workspace is not trusted, so Workgate runs no git command, check or agent in it.',
  fix: 'Run "Workspaces: Manage Workspace Trust" to trust it.',
};
