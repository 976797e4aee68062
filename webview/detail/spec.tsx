import { createElement, useMemo, type ReactNode } from 'react';
import type { Detail } from '../../src/protocol';
import { Note } from '../controls';
import { Steps } from '../reasons';
import { renderTask } from './markdown';
import { PaneSection } from './section';
import { diffSpec } from './spec-diff';
import './spec.css';

const TAGS = { same: 'span', added: 'ins', removed: 'del' } as const;

/** What was edited since the spec's approval. */
export function SpecChange({
  cardKey,
  approved,
  current,
}: { cardKey: string } & NonNullable<Detail['specChange']>): ReactNode {
  const pieces = useMemo(() => diffSpec(approved, current), [approved, current]);
  return (
    <div className="spec-change">
      <Note icon="diff" tone="warning">
        <strong>The spec changed after its approval</strong>
      </Note>
      <pre>{pieces.map(({ kind, text }, key) => createElement(TAGS[kind], { key }, text))}</pre>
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
