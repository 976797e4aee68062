import type { Reason } from '../core/gate/reason';

/**
 * Users' text for a notification, input box, quick pick or status item. There the editor turns
 * `[a](command:b)` into a link and `$(a)` into an icon; an invisible joiner keeps both as text.
 */
export function plain(text: string): string {
  return text.replace(/([\]$])\(/g, '$1\u2060(');
}

export function sentences(reasons: readonly Reason[]): string {
  return plain(reasons.map(({ message, fix }) => `${message} ${fix}`).join(' '));
}
