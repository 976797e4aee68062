import { diffWordsWithSpace, type Change } from 'diff';
import { useMemo, type ReactNode } from 'react';
import type { Detail } from '../../src/protocol';
import { Note } from '../controls';
import { Steps } from '../reasons';
import { renderTask } from './markdown';
import { PaneSection } from './section';
import './spec.css';

/** Past this many edits a word diff is slow to find and no help to read, so both versions show whole. */
const MAX_EDITS = 1000;

function changesOf(approved: string, current: string): Pick<Change, 'value' | 'added' | 'removed'>[] {
  return (
    diffWordsWithSpace(approved, current, { maxEditLength: MAX_EDITS }) ?? [
      { value: `${approved}\n`, added: false, removed: true },
      { value: current, added: true, removed: false },
    ]
  );
}

/** What was edited since the spec's approval. */
export function SpecChange({
  cardKey,
  approved,
  current,
}: { cardKey: string } & NonNullable<Detail['specChange']>): ReactNode {
  const changes = useMemo(() => changesOf(approved, current), [approved, current]);
  return (
    <div className="spec-change">
      <Note icon="diff" tone="warning">
        <strong>The spec changed after its approval</strong>
      </Note>
      <pre>
        {changes.map(({ value, added, removed }, index) => {
          if (added) return <ins key={index}>{value}</ins>;
          return removed ? <del key={index}>{value}</del> : value;
        })}
      </pre>
      <Steps cardKey={cardKey} steps={[{ action: { do: 'approve-spec' }, label: 'Approve again' }]} leading />
    </div>
  );
}

export function SpecSection({ body }: { body: string }): ReactNode {
  const html = useMemo(() => ({ __html: renderTask(body) }), [body]);
  return (
    <PaneSection name="spec" title="Task" startsOpen>
      {html.__html ? (
        <div className="markdown" dangerouslySetInnerHTML={html} />
      ) : (
        <p className="muted">Nothing is written yet.</p>
      )}
    </PaneSection>
  );
}
