import type { Line } from '../../core/pulse/report';
import type { Context } from '../context';

/** One repository, as a pulse reads it. */
export interface Reading extends Context {
  now: Date;
  file: boolean;
  /** The board from which the pulse was asked for. */
  from: string;
}

/** Gives a section's lines. If it throws, the section is unreadable, and keeps the lines given so far. */
export type Reader = (reading: Reading) => AsyncIterable<Line>;
