import type { ReactNode } from 'react';
import type { Card, Detail } from '../../src/protocol';
import { act } from '../act';
import { Chip, IconButton } from '../controls';
import { closeDetail } from '../navigate';
import { offeredSteps, type Step } from '../next-steps';
import { LastRefusal, Steps } from '../reasons';
import { board, useTrusted } from '../state/board';
import { feedback } from '../state/feedback';
import { useStore } from '../state/store';
import { STATE_ICONS, TaskChips, TaskNotes } from '../task-status';
import { capitalised } from '../words';
import { Facts } from './facts';
import { FindingsSection } from './findings';
import { GateSection } from './gate-list';
import { ReviewForm } from './review-form';
import { PaneSection } from './section';
import { SpecChange, SpecSection } from './spec';
import { TimelineSection } from './timeline';
import './pane.css';

function diffSteps({ hasChange, insight }: Detail): Step[] {
  const ranges = insight.rounds.used > 0 ? [false, true] : [false];
  return hasChange ? ranges.map((sinceLastRound) => ({ action: { do: 'open-diff', sinceLastRound } })) : [];
}

function Contents({ card, detail }: { card: Card; detail: Detail }): ReactNode {
  const { key, state } = card;
  const { insight } = detail;
  const reviewable = useTrusted() && (state !== 'done' || card.standing?.kind === 'invalid');
  const timeline = <TimelineSection cardKey={key} entries={detail.timeline} />;
  return (
    <>
      <div className="pane-summary">
        <Facts card={card} detail={detail} />
        <TaskNotes card={card} insight={insight} />
        <Steps
          cardKey={key}
          steps={[...offeredSteps(card, insight), ...diffSteps(detail)]}
          leading={state !== 'done'}
        />
        {detail.specChange && <SpecChange cardKey={key} {...detail.specChange} />}
      </div>
      <GateSection card={card} gate={insight.gate} />
      {state === 'done' && timeline}
      <FindingsSection cardKey={key} findings={detail.findings} />
      {reviewable && (
        <PaneSection name="review" title="Your review" startsOpen={state === 'review'}>
          <ReviewForm detail={detail} />
        </PaneSection>
      )}
      <SpecSection body={detail.body} />
      {state !== 'done' && timeline}
    </>
  );
}

export function DetailPane({ card }: { card: Card }): ReactNode {
  const detail = useStore(board, (data) => (data.detail?.insight.key === card.key ? data.detail : undefined));
  const refusedHere = useStore(feedback, ({ refusals }) => refusals.get(card.key)?.fromPane);
  return (
    <aside className="pane" aria-label={`Details of ${card.id}`} aria-busy={!detail}>
      <header>
        <span className="task-id">{card.id}</span>
        <Chip icon={STATE_ICONS[card.state]}>{capitalised(card.state)}</Chip>
        <IconButton
          icon="go-to-file"
          label="Open file"
          onClick={() => void act(card.key, { do: 'edit-task' })}
        />
        <IconButton icon="close" label="Close details" onClick={closeDetail} />
      </header>
      <div className="pane-scroller">
        <div className="pane-summary">
          <h2 dir="auto">{card.title}</h2>
          <TaskChips card={card} />
        </div>
        {detail && <Contents card={card} detail={detail} />}
      </div>
      {refusedHere && <LastRefusal cardKey={card.key} />}
    </aside>
  );
}
