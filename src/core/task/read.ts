import { readParts, unreadableCard } from './card';
import { outlineOf } from './outline';
import { specDigestOf } from './spec';
import type { Problem, Task } from './task';

/**
 * Reads a task file, however it was saved. What is wrong with it goes into `problems`: nothing throws.
 * Undefined only when the file is not a task at all.
 */
export function readTask(path: string, text: string): Task | undefined {
  const read = readParts(path, text);
  return read && Object.assign(read.card, { specDigest: specDigestOf(read.card, read.outline) });
}

/** The task of a file whose text cannot be had. */
export function unreadableTask(path: string, problem: Problem): Task | undefined {
  const card = unreadableCard(path, problem);
  return card && { ...card, specDigest: specDigestOf(card, outlineOf('')) };
}
