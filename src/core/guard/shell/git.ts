import { UNKNOWN } from '../machine';
import { applyDiff, remove, transfer } from './files';
import { expandGlob } from './glob';
import { readOptions, type Options } from './options';
import {
  locate,
  record,
  repositoryTop,
  subshell,
  unsetVariables,
  writeFile,
  type Call,
  type Shell,
  type Text,
} from './shell';

const GLOBAL_VALUED = '-C -c --git-dir --work-tree --namespace --config-env';
const VALUED: Record<string, string> = {
  commit: '-m --message -F --file -C -c -t --template --author --date --trailer --fixup --squash',
  merge: '-m -F --file -s -X',
  checkout: '-b -B --orphan',
  restore: '-s --source',
  push: '-o --push-option',
  clean: '-e --exclude',
  config: '-f --file --type --default',
};
/** The commands that run hooks of any kind. */
const HOOKED =
  /^(commit|merge|pull|push|fetch|rebase|am|cherry-pick|revert|reset|update-ref|branch|checkout|switch)$/;
/** Settings that turn hooks off, or pull in a file that could. */
const HOOK_SETTING = /core\.hookspath|^include(if\..*)?\.path/i;
/** Hook managers that Workgate's hooks may be chained behind. */
const MANAGER_OFF = /^(HUSKY=0$|HUSKY_SKIP_HOOKS=.|LEFTHOOK=(0|false)$|(LEFTHOOK_EXCLUDE|SKIP)=.*workgate)/;

function switchedOffByEnvironment({ variables }: Shell): string | undefined {
  for (const [name, text] of variables) {
    const value = text?.() ?? '';
    const setsHooks = /^GIT_CONFIG_(KEY_|PARAMETERS)/.test(name) && HOOK_SETTING.test(value);
    if (setsHooks || MANAGER_OFF.test(`${name}=${value}`)) return `${name}=${value}`;
  }
  return undefined;
}

function changesHookSetting(options: Options): boolean {
  const verb = /^(get|set|unset|list)$/.test(options.operands[0] ?? '') ? options.operands[0] : undefined;
  const [key = '', value] = options.operands.slice(verb ? 1 : 0);
  if (options.has('--remove-section --rename-section')) return key.toLowerCase() === 'core';
  if (verb === 'get' || options.has('--get --get-all --get-regexp')) return false;
  return (
    HOOK_SETTING.test(key) && (value !== undefined || verb === 'unset' || options.has('--unset --unset-all'))
  );
}

/** Names the part of the command that keeps a hook from running. */
function switchedOff(command: string, options: Options, global: Options, shell: Shell): string | undefined {
  if (command === 'config' && changesHookSetting(options)) return 'Changing where git looks for hooks';
  if (!HOOKED.test(command)) return undefined;
  if (options.has('--no-verify --no-verif --no-veri')) return `git ${command} --no-verify`;
  if (command === 'commit' && options.has('-n')) return 'git commit -n';
  const forced = options.has('-M -C') || (options.has('-m -c --move --copy') && options.has('-f --force'));
  if (command === 'branch' && forced) return 'Replacing a branch with git branch -M or -C';
  const setting = global.values('-c --config-env').find((it) => HOOK_SETTING.test(it));
  return setting ? `git -c ${setting}` : switchedOffByEnvironment(shell);
}

const LASTING_BRANCH = /^:(refs\/heads\/)?(main|master|trunk|develop|workgate-board)$/;

function isEverything(pathspec: string): boolean {
  return /^(\.\/?|\*|:\/\.?)$/.test(pathspec);
}

/** Names the part of the command that throws work away for good. */
function destruction(command: string, options: Options): string | undefined {
  const { operands } = options;
  const forced = options.has('-f --force');
  switch (command) {
    case 'push':
      if (options.has('-n --dry-run')) return undefined;
      if (operands.some((it) => LASTING_BRANCH.test(options.has('-d --delete') ? `:${it}` : it)))
        return 'Deleting that branch from the remote';
      return forced || options.has('--mirror') || operands.some((it) => it.startsWith('+'))
        ? 'A forced git push'
        : undefined;
    case 'reset':
      return options.has('--hard') ? 'git reset --hard' : undefined;
    case 'clean':
      return forced && !options.has('-n --dry-run') && operands.every(isEverything)
        ? 'git clean on the whole checkout'
        : undefined;
    case 'checkout':
    case 'restore':
      return operands.some(isEverything) && touchesFiles(options) && !options.has('--ours --theirs')
        ? `git ${command} on the whole checkout`
        : undefined;
    case 'stash':
      return operands[0] === 'clear' ? 'git stash clear' : undefined;
    case 'worktree':
      return operands[0] === 'remove' && forced ? 'git worktree remove --force' : undefined;
    case 'branch':
    case 'update-ref':
      return (options.has('-D') || (options.has('-d --delete') && (forced || command === 'update-ref'))) &&
        operands.some((it) => /(^|\/)workgate\//.test(it))
        ? "Deleting a task's branch"
        : undefined;
    default:
      return undefined;
  }
}

function touchesFiles(options: Options): boolean {
  return !options.has('-S --staged') || options.has('-W --worktree');
}

function recordFiles(command: string, options: Options, call: Call, shell: Shell): void {
  const paths = (specs: string[]): string[] =>
    specs.flatMap((spec) => expandGlob(spec, shell.cwd, shell.trace.machine));
  const dry = options.has('-n --dry-run --check --stat --numstat');
  if (command === 'mv' && !dry) transfer(shell, 'move', ['--', ...options.operands]);
  for (const word of command === 'rm' && !dry ? paths(options.operands) : []) {
    if (options.has('--cached')) record(shell, { kind: 'alter', path: locate(shell, word) });
    else remove(shell, word);
  }
  if (command === 'update-index' && options.has('--cacheinfo'))
    writeFile(shell, options.operands.at(-1)?.replace(/^\d+,\w+,/, '') ?? '');
  if (command === 'apply' && !dry) applyDiff(call, options.operands, shell);
  if ((command === 'restore' && touchesFiles(options)) || command === 'checkout') {
    const { operands, beforeDashes } = options;
    // Without `--`, the first operand of a checkout is a branch unless a file has its name.
    const isFile = shell.trace.machine.kind(locate(shell, operands[0] ?? '')) === 'file';
    const specs = command === 'restore' ? operands : operands.slice(beforeDashes ?? (isFile ? 0 : 1));
    for (const word of paths(specs)) record(shell, { kind: 'restore', path: locate(shell, word) });
  }
}

function revParse(args: string[], shell: Shell): string {
  const top = repositoryTop(shell);
  if (args.includes('--show-toplevel')) return top;
  if (args.includes('--git-path')) return `${top}/.git/${args.at(-1) ?? ''}`;
  return args.some((arg) => /^--(absolute-)?git-(common-)?dir$/.test(arg)) ? `${top}/.git` : UNKNOWN;
}

export function git(call: Call): Text {
  const global = readOptions(call.args(), GLOBAL_VALUED, 'wrapper');
  const [command = '', ...args] = global.operands;
  const shell = subshell(call.shell);
  for (const folder of [...global.values('-C'), ...global.values('--work-tree')])
    shell.cwd = locate(shell, folder);
  const options = readOptions(args, Object.hasOwn(VALUED, command) ? VALUED[command] : '');
  if (options.has('--help')) return () => UNKNOWN;
  if (/^(clone|init|worktree|checkout|switch|pull|submodule)$/.test(command)) shell.trace.opaque = true;

  const { cwd } = shell;
  const off = switchedOff(command, options, global, shell);
  if (off)
    record(shell, { kind: 'hooks-off', what: off, cwd: options.has('--global --system') ? undefined : cwd });
  const destroys = destruction(command, options);
  if (destroys) record(shell, { kind: 'destroy', what: destroys, cwd });
  const unset = HOOKED.test(command) ? unsetVariables(shell) : [];
  if (unset.length > 0) record(shell, { kind: 'commit', cwd: shell.cwd, unset });
  recordFiles(command, options, call, shell);
  return () => (command === 'rev-parse' ? revParse(args, shell) : UNKNOWN);
}
