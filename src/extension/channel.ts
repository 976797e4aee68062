import type { Reason } from '../core/gate/reason';
import { Fault, reasonOf } from '../core/outcome';

type Service<T> = { [Name in keyof T]: (...args: never[]) => unknown };

/** A service in another thread or process. Arguments and results cross as structured clones. */
export type Remote<T extends Service<T>> = <Name extends keyof T & string>(
  name: Name,
  ...args: Parameters<T[Name]>
) => Promise<Awaited<ReturnType<T[Name]>>>;

type Message =
  | { kind: 'call'; id: number; name: string; args: never[] }
  | { kind: 'result'; id: number; value: unknown }
  | { kind: 'fault'; id: number; reason: Reason };

interface Port {
  postMessage(message: Message): void;
  on(event: 'message', listener: (message: Message) => void): unknown;
}

export interface Channel<Theirs extends Service<Theirs>> {
  call: Remote<Theirs>;
  /** Fails every call that still waits, for when the other end is gone. */
  abandon: (fault: Fault) => void;
}

/** Either end of a forked process's channel. */
interface ProcessEnd extends Pick<Port, 'on'> {
  send?(message: Message, sent: () => void): unknown;
}

/** What is sent once the other end is gone is dropped. */
export function processPort(end: ProcessEnd): Port {
  return { postMessage: (message) => end.send?.(message, () => undefined), on: end.on.bind(end) };
}

/** Serves `mine` to the other end of the port. What a call throws over there is a `Fault` here. */
export function connect<Theirs extends Service<Theirs>>(port: Port, mine: object): Channel<Theirs> {
  const waiting = new Map<number, { resolve: (value: never) => void; reject: (fault: Fault) => void }>();
  let calls = 0;

  async function answer(id: number, name: string, args: never[]): Promise<void> {
    try {
      const serve = Reflect.get(mine, name) as (...args: never[]) => unknown;
      port.postMessage({ kind: 'result', id, value: await serve.apply(mine, args) });
    } catch (error) {
      port.postMessage({ kind: 'fault', id, reason: reasonOf(error) });
    }
  }

  port.on('message', (message) => {
    if (message.kind === 'call') return void answer(message.id, message.name, message.args);
    const caller = waiting.get(message.id);
    waiting.delete(message.id);
    if (message.kind === 'result') caller?.resolve(message.value as never);
    else caller?.reject(new Fault(message.reason.code, message.reason.message, message.reason.fix));
  });

  return {
    call: (name, ...args) =>
      new Promise((resolve, reject) => {
        waiting.set(++calls, { resolve, reject });
        port.postMessage({ kind: 'call', id: calls, name, args });
      }),
    abandon(fault) {
      for (const { reject } of waiting.values()) reject(fault);
      waiting.clear();
    },
  };
}
