export interface Options {
  operands: string[];
  /** How many operands come before `--`. Undefined when there is no `--`. */
  beforeDashes?: number;
  /** `names` are separated by spaces, as in `-f --force`. */
  has(names: string): boolean;
  values(names: string): string[];
}

/**
 * Reads arguments as getopt does. `valued` names the options that take a value.
 * A wrapper's own options end at its first operand.
 */
export function readOptions(
  args: readonly string[],
  valued = '',
  style: 'mixed' | 'wrapper' = 'mixed',
): Options {
  const takesValue = new Set(valued.split(' '));
  const found: [name: string, value: string][] = [];
  const operands: string[] = [];
  let beforeDashes: number | undefined;

  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? '';
    if (beforeDashes !== undefined || (style === 'wrapper' && operands.length > 0)) operands.push(arg);
    else if (arg === '--') beforeDashes = operands.length;
    else if (!/^-./s.test(arg)) operands.push(arg);
    else if (takesValue.has(arg)) found.push([arg, args[++at] ?? '']);
    else if (arg.startsWith('--')) found.push([arg.replace(/=.*/s, ''), arg.replace(/^[^=]*=?/, '')]);
    else {
      for (let letter = 1; letter < arg.length; letter++) {
        const name = `-${arg.charAt(letter)}`;
        found.push([name, takesValue.has(name) ? arg.slice(letter + 1) || (args[++at] ?? '') : '']);
        if (takesValue.has(name)) break;
      }
    }
  }

  const values = (names: string): string[] =>
    found.filter(([name]) => names.split(' ').includes(name)).map(([, value]) => value);
  return { operands, beforeDashes, values, has: (names) => values(names).length > 0 };
}
