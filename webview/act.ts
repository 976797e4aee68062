import type { Action } from '../src/protocol';
import { refusalHeading, wordingOf } from '../src/wording';
import { ask } from './channel';
import { openDetail, openTask } from './navigate';
import { announceRefusal, feedback, setPending, setRefusal } from './state/feedback';

async function askHost(key: string, action: Action): Promise<boolean> {
  const { doing } = wordingOf(action);
  const fromPane = Boolean(document.activeElement?.closest('.pane'));
  if (doing) {
    if (feedback.get().pending.get(key) === doing) return false;
    setPending(key, doing);
  }
  const { reasons } = await ask({ type: 'act', key, action });
  if (doing && feedback.get().pending.get(key) === doing) setPending(key, undefined);
  const refusal = { heading: refusalHeading(action), reasons, fromPane };
  const refused = reasons.length > 0;
  if (doing || refused) setRefusal(key, refusal);
  if (refused) announceRefusal(key, refusal);
  return !refused;
}

/** Resolves to whether it was done. A refusal shows on the card. */
export async function act(key: string, action: Action): Promise<boolean> {
  if (action.do === 'show-task') openTask(key, action.id);
  else if (action.do === 'review-myself') openDetail(key, 'review');
  else if (action.do === 'answer') openDetail(key, 'findings');
  else return askHost(key, action);
  return true;
}
