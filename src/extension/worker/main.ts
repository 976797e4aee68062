import { type MessagePort, parentPort } from 'node:worker_threads';
import { Fault } from '../../core/outcome';
import { connect } from '../channel';
import type { Listener } from './messages';
import { Queries } from './queries';
import { type Opening, Reader } from './reader';

const readers = new Map<number, Reader>();

function readerOf(handle: number): Reader {
  const reader = readers.get(handle);
  if (!reader)
    throw new Fault('no-board', 'That repository is no longer in the workspace.', 'Open it again.');
  return reader;
}

const service = {
  async open(handle: number, opening: Opening): Promise<void> {
    const warn = (message: string): void => void host('warn', message);
    const reader = new Reader(opening, (news) => host('news', handle, news), warn);
    readers.set(handle, reader);
    await reader.open();
  },

  async close(handle: number): Promise<void> {
    const reader = readerOf(handle);
    readers.delete(handle);
    await reader.close();
  },

  ask(handle: number, name: keyof Queries, args: unknown[]): unknown {
    const queries = new Queries(readerOf(handle));
    return (queries[name] as (...args: unknown[]) => unknown).apply(queries, args);
  },
};

export type Service = typeof service;

const { call: host } = connect<Listener>(parentPort as MessagePort, service);
