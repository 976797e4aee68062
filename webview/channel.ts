import { parseToView, type ToHost, type ToView } from '../src/protocol';

type Request = Extract<ToHost, { request: number }>;
type Unnumbered<R> = R extends unknown ? Omit<R, 'request'> : never;
export type Answer = Extract<ToView, { type: 'outcome' }>;

export const { editor } = host;

const waiting = new Map<number, (answer: Answer) => void>();
// A landing can outlive the page that asked for it, and its answer must not settle a later page's request.
let lastRequest = Date.now();

export function send(message: ToHost): void {
  editor.postMessage(message);
}

export function ask(message: Unnumbered<Request>): Promise<Answer> {
  const request = ++lastRequest;
  send({ ...message, request });
  return new Promise((resolve) => waiting.set(request, resolve));
}

/** Passes on everything but the answers to {@link ask}. */
export function connect(receive: (message: Exclude<ToView, Answer>) => void): void {
  host.listen((data) => {
    const message = parseToView(data);
    if (message.type === 'outcome') {
      waiting.get(message.request)?.(message);
      waiting.delete(message.request);
    } else {
      receive(message);
    }
  });
}
