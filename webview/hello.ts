/**
 * The page's first script, a bundle of its own. It asks for the board at once, so that the answer is on its way
 * while the rest of the code loads.
 */
import type { ToHost } from '../src/protocol';

interface Editor {
  postMessage(message: ToHost): void;
  getState(): unknown;
  setState(state: unknown): void;
}

declare function acquireVsCodeApi(): Editor;

declare global {
  /** `listen` hands over the messages that have come so far, and then each new one. */
  var host: { editor: Editor; listen(listener: (message: unknown) => void): void };
}

const early: unknown[] = [];
let receive = (message: unknown): void => void early.push(message);
window.addEventListener('message', (event) => receive(event.data));

window.host = {
  editor: acquireVsCodeApi(),
  listen(listener) {
    receive = listener;
    for (const message of early.splice(0)) listener(message);
  },
};
host.editor.postMessage({ type: 'ready' });
