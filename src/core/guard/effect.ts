/** A file's text after a write, given its text before. Undefined where that cannot be told. */
export type Rewrite = (before: string | undefined) => string | undefined;

/** `text` is set where the same call has changed the source first. */
export interface Transfer {
  kind: 'move' | 'copy';
  from: string;
  to: string;
  text?: Rewrite;
}

export type FileEffect =
  | { kind: 'write'; path: string; text?: Rewrite }
  /** Git puts back a version that it holds. */
  | { kind: 'restore'; path: string }
  /** Its mode or its tracking changes, and its text does not. */
  | { kind: 'alter'; path: string }
  | { kind: 'remove'; path: string }
  | Transfer;

/** What a tool call would do, as far as its text shows. Paths are absolute, and may hold UNKNOWN. */
export type Effect =
  | FileEffect
  /** `unset` names the variables that the command line cleared for it. */
  | { kind: 'workgate'; args: string[]; cwd: string; unset: string[] }
  | { kind: 'commit'; cwd: string; unset: string[] }
  /** `cwd` is absent where the harm is not confined to one repository. */
  | { kind: 'hooks-off' | 'destroy'; what: string; cwd?: string }
  | { kind: 'too-complex' };
