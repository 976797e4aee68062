import { accessSync, constants, readFileSync, statSync } from 'node:fs';
import { posix, win32 } from 'node:path';

/** The parts of a machine that finding a program depends on. */
export interface Machine {
  windows: boolean;
  env: Record<string, string | undefined>;
  isProgram(path: string): boolean;
  read(path: string): string;
}

const thisMachine: Machine = {
  windows: process.platform === 'win32',
  env: process.env,
  isProgram(path) {
    try {
      accessSync(path, constants.X_OK);
      return statSync(path).isFile();
    } catch {
      return false;
    }
  },
  read: (path) => readFileSync(path, 'utf8'),
};

/** What an npm, pnpm or Yarn shim hands its arguments to, from the shim's own folder. */
const SHIM_TARGET = /"%~?dp0%?\\([^"]+)"\s+%\*/;

/**
 * The start of an argument list that runs `name` with no shell, or undefined. A name with a slash is taken
 * from `base`. A Windows shim gives way to its target, since cmd.exe would mangle the arguments.
 */
export function findProgram(name: string, base: string, machine = thisMachine): string[] | undefined {
  const path = machine.windows ? win32 : posix;
  const folders = (machine.env.PATH ?? '').split(path.delimiter).map((dir) => dir.replaceAll('"', ''));
  const stems =
    path.basename(name) === name
      ? folders.filter((dir) => path.isAbsolute(dir)).map((dir) => path.join(dir, name))
      : [path.resolve(base, name)];
  const suffixes = machine.windows && !/\.(exe|com|cmd)$/i.test(name) ? ['.exe', '.com', '.cmd'] : [''];
  const found = stems
    .flatMap((stem) => suffixes.map((end) => stem + end))
    .find((at) => machine.isProgram(at));
  if (!found || !machine.windows || !/\.cmd$/i.test(found)) return found ? [found] : undefined;

  const target = SHIM_TARGET.exec(machine.read(found))?.[1];
  if (!target) return undefined;
  const program = path.join(path.dirname(found), target);
  if (/\.exe$/i.test(program)) return [program];
  const beside = path.join(path.dirname(found), 'node.exe');
  const node = findProgram(beside, base, machine) ?? findProgram('node.exe', base, machine);
  return node && [...node, program];
}
