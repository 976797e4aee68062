import preCommit from './templates/pre-commit.sh';
import referenceTransaction from './templates/reference-transaction.sh';

/** What Workgate adds to each of its git hooks: a few marked lines that call the filter. */
export const BLOCKS = { 'pre-commit': preCommit, 'reference-transaction': referenceTransaction };
export type HookName = keyof typeof BLOCKS;
export const HOOK_NAMES = Object.keys(BLOCKS) as HookName[];

export const SHEBANG = '#!/bin/sh\n';
const BLOCK = /^# >>> workgate\b[^]*?^# <<< workgate\r?\n/gm;
const SHELL_SHEBANG = /^#! ?\S*\/(env +)?(sh|bash|dash|ksh)( [^\r\n]*)?\n/;

/** Whether a block of POSIX shell can go at the top of this script. */
export function takesBlock(script: string): boolean {
  return SHELL_SHEBANG.test(script);
}

export function hasBlock(script: string): boolean {
  return withoutBlock(script) !== script;
}

export function withoutBlock(script: string): string {
  return script.replace(BLOCK, '');
}

/** The block goes first, because the script may end in `exit` or `exec`. */
export function withBlock(hook: HookName, script = SHEBANG): string {
  return withoutBlock(script).replace(SHELL_SHEBANG, (shebang) => shebang + BLOCKS[hook]);
}
