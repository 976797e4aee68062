import { parseToView, type ToHost, type ToView } from '../src/protocol';

declare function acquireVsCodeApi(): {
  postMessage(message: ToHost): void;
  getState(): unknown;
  setState(state: unknown): void;
};

type Request = Extract<ToHost, { request: number }>;
type Unnumbered<R> = R extends unknown ? Omit<R, 'request'> : never;
export type Answer = Extract<ToView, { type: 'outcome' }>;

export const editor = acquireVsCodeApi();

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

/** Tells the host that the view is ready, and passes on everything but the answers to {@link ask}. */
export function connect(receive: (message: Exclude<ToView, Answer>) => void): void {
  window.addEventListener('message', (event) => {
    const message = parseToView(event.data);
    if (message.type === 'outcome') {
      waiting.get(message.request)?.(message);
      waiting.delete(message.request);
    } else {
      receive(message);
    }
  });
  send({ type: 'ready' });
}
