import { type ChildProcess, fork } from 'node:child_process';
import { join } from 'node:path';
import { Fault } from '../core/outcome';
import { type Channel, connect, processPort, type Remote } from './channel';
import type { Service } from './runner/main';
import type { Listener } from './runner/messages';

interface Running {
  child: ChildProcess;
  channel: Channel<Service>;
}

/**
 * Where actions run. It is a process and not a thread, because a lock is taken over only from a process that has
 * died, and because each git that is forked from the large host halts all of the host's threads.
 */
export class RunnerProcess {
  private running?: Running;

  constructor(
    private readonly listener: Listener,
    private readonly warn: (message: string) => void,
  ) {}

  /** Starts it if it is not running, as after a crash or an `end`. */
  readonly call: Remote<Service> = (name, ...args) => this.start().channel.call(name, ...args);

  start(): Running {
    return (this.running ??= this.launch());
  }

  end(): void {
    if (this.running?.child.connected) this.running.child.disconnect();
    this.running = undefined;
  }

  private launch(): Running {
    const child = fork(join(__dirname, 'extension-runner.cjs'), {
      // With the default, a few actions on a large board leave several times more garbage than they keep.
      execArgv: ['--max-old-space-size=1024', '--max-semi-space-size=4'],
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    const channel = connect<Service>(processPort(child), this.listener);
    const stopped = (why: string): void => {
      if (this.running?.child === child) this.running = undefined;
      const message = `The process that runs Workgate's actions stopped: ${why}.`;
      channel.abandon(new Fault('crashed', message, 'Try again. "Workgate: Show Log" may say more.'));
    };
    child.stderr?.setEncoding('utf8').on('data', this.warn);
    child.on('error', ({ message }) => stopped(message));
    child.on('exit', (code, signal) => stopped(signal ?? `exit code ${code ?? ''}`));
    return { child, channel };
  }
}
