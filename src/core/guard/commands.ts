import { readOptions } from './shell/options';

const PERSON_ONLY = new Map([
  ['verdict', 'Giving a verdict'],
  ['attest', 'Attesting that work was tested'],
  ['accept', 'Letting in a change outside the scope'],
  ['override', 'Overriding a gate'],
  ['approve', 'Approving a spec'],
  ['import', 'Importing tasks'],
]);

export type Command =
  { kind: 'person-only' | 'hooks-off'; what: string } | { kind: 'landing'; ref: string } | { kind: 'open' };

/** What the arguments of a `workgate` command ask for. */
export function readCommand(args: readonly string[]): Command {
  const options = readOptions(args, '-C --cwd --note --reason');
  const [verb = '', ref = '', state = ''] = options.operands;
  if (options.has('-h --help')) return { kind: 'open' };
  const what = PERSON_ONLY.get(verb);
  if (what) return { kind: 'person-only', what };
  if (verb === 'move' && state.toLowerCase() === 'done') return { kind: 'landing', ref };
  if (verb === 'init' && options.has('--uninstall'))
    return { kind: 'hooks-off', what: 'Uninstalling Workgate' };
  return { kind: 'open' };
}
