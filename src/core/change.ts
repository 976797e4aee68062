export interface Line {
  /** Counts from 1: in the old file for a removed line, in the new file for an added one. */
  line: number;
  text: string;
}

/** One file's part of a change. A rename is a deletion and an addition. A binary file has no lines. */
export interface FileChange {
  path: string;
  status: 'added' | 'modified' | 'deleted';
  /** It is a symbolic link afterwards, and its one added line is the target. */
  isLink?: boolean;
  removed: Line[];
  added: Line[];
}

/** A file's whole text on both sides of a change; null on a side where it does not exist. */
export interface FileVersions {
  path: string;
  before: string | null;
  after: string | null;
}
