import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Fault } from '../../core/outcome';
import { type Channel, connect, type Remote } from '../channel';
import type { Service } from '../worker/main';
import type { Listener } from '../worker/messages';

/** V8 sizes a heap by its limits. With the default ones, a large board costs several times what it keeps. */
const LIMITS = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 768 };

/** The thread that reads boards. It starts at the first call, and again at the next call after a crash. */
export class Thread {
  private running?: { worker: Worker; channel: Channel<Service> };

  constructor(
    private readonly listener: Listener,
    private readonly onCrash: () => void,
  ) {}

  readonly call: Remote<Service> = (name, ...args) =>
    (this.running ??= this.start()).channel.call(name, ...args);

  dispose(): void {
    void this.running?.worker.terminate();
    this.running = undefined;
  }

  private start(): { worker: Worker; channel: Channel<Service> } {
    const worker = new Worker(join(__dirname, 'extension-worker.cjs'), {
      resourceLimits: LIMITS,
      execArgv: [],
    });
    const channel = connect<Service>(worker, this.listener);
    worker.on('error', (error: Error) => {
      this.running = undefined;
      this.listener.warn(error.stack ?? error.message);
      channel.abandon(new Fault('crashed', `Workgate's worker stopped: ${error.message}`, 'Try again.'));
      this.onCrash();
    });
    return { worker, channel };
  }
}
