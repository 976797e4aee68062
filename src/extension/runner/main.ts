import { connect, processPort } from '../channel';
import { type ActionName, runAction } from './actions';
import type { Listener } from './messages';

const jobs = new Map<number, AbortController>();

const service = {
  async run(job: number, root: string, name: ActionName, args: unknown[]): Promise<unknown> {
    const controller = new AbortController();
    jobs.set(job, controller);
    try {
      return await runAction(root, name, args, controller.signal, (...event) => host('job', job, event));
    } finally {
      jobs.delete(job);
    }
  },

  cancel(job: number): void {
    jobs.get(job)?.abort();
  },
};

export type Service = typeof service;

const { call: host } = connect<Listener>(processPort(process), service);

// The window is gone, or has no more work. Each action ends what it started, and then nothing keeps this process.
process.on('disconnect', () => {
  for (const controller of jobs.values()) controller.abort();
});
