/** Stands in a word, path or text for a part that only running the command would reveal. */
export const UNKNOWN = '\uFFFC';

export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN);
}

/** What the guard may ask of the machine. Paths are absolute, with forward slashes. Nothing here throws. */
export interface Machine {
  windows: boolean;
  /** File names match whatever their case. */
  foldsCase: boolean;
  home: string;
  env: Readonly<Record<string, string | undefined>>;
  /** Follows links. Undefined when nothing is there. */
  kind(path: string): 'file' | 'folder' | undefined;
  /** Empty for anything but a folder. */
  list(path: string): string[];
  /** Undefined for anything but a file of a size that a task could have. */
  read(path: string): string | undefined;
  /** With every link resolved, also when the path's end does not exist yet. */
  real(path: string): string;
}

/** Drive letters in either of their spellings, and the ends of a name that Windows ignores. */
function fromWindows(path: string): string {
  return path
    .replaceAll('\\', '/')
    .replace(/^\/\/[?.]\//, '')
    .replace(
      /^\/([a-z])(?=\/|$)|^([a-z]):/i,
      (_, a?: string, b?: string) => `${(a ?? b ?? '').toUpperCase()}:`,
    )
    .replace(/(?<=[^./])(::\$DATA|[. ]+)(?=\/|$)/gi, '');
}

const ROOT = /^\//;
const WINDOWS_ROOT = /^([A-Z]:|\/\/[^/]+\/[^/]+|\/)/;

/** An absolute path without `.` or `..`. It starts with UNKNOWN when its beginning is not known. */
export function resolvePath({ windows }: Pick<Machine, 'windows'>, cwd: string, given: string): string {
  const path = windows ? fromWindows(given) : given;
  const roots = windows ? WINDOWS_ROOT : ROOT;
  const whole = roots.test(path) || path.startsWith(UNKNOWN) ? path : joinPath(cwd, path);
  const root = roots.exec(whole)?.[0] ?? '';
  const names: string[] = [];
  for (const name of whole.slice(root.length).split('/')) {
    if (name !== '..') names.push(...(name === '' || name === '.' ? [] : [name]));
    else if (isKnown(names.at(-1) ?? '')) names.pop();
  }
  return root === '' ? names.join('/') : joinPath(root, names.join('/'));
}

export function joinPath(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

export function nameOf(path: string): string {
  return path.split('/').findLast((name) => name !== '') ?? '';
}

export function folderOf(path: string): string {
  return path.includes('/') ? path.slice(0, path.lastIndexOf('/')) || '/' : '.';
}

/** The path as seen from the folder: empty for the folder itself, and undefined outside it. */
export function pathWithin(
  { foldsCase }: Pick<Machine, 'foldsCase'>,
  folder: string,
  path: string,
): string | undefined {
  const prefix = joinPath(folder, '');
  const start = joinPath(path, '').slice(0, prefix.length);
  const inside = foldsCase ? start.toLowerCase() === prefix.toLowerCase() : start === prefix;
  return inside ? path.slice(prefix.length) : undefined;
}
