import type { ReactNode } from 'react';
import type { Gate } from '../../src/core/gate/reason';
import type { Card } from '../../src/protocol';
import { Icon, Note } from '../controls';
import { Reasons } from '../reasons';
import { useTrusted } from '../state/board';
import { PaneSection } from './section';

const LOOKS = {
  unmet: { icon: 'error', tone: 'bad', said: 'Unmet:' },
  settled: { icon: 'arrow-circle-right', tone: 'info', said: 'Settled by the move:' },
  met: { icon: 'check', tone: 'good', said: 'Met:' },
} as const;

function Checklist({ cardKey, gate }: { cardKey: string; gate: Gate }): ReactNode {
  const conditions = Object.keys(LOOKS).flatMap((status) =>
    gate.conditions.filter((it) => it.status === status),
  );
  return (
    <ul className="checklist">
      {conditions.map(({ id, label, status, reasons }) => (
        <li key={id} data-status={status}>
          <Icon name={LOOKS[status].icon} tone={LOOKS[status].tone} />
          <div>
            <span className="unseen">{LOOKS[status].said} </span>
            <span className="condition">{label}</span>
            {status === 'settled' && (
              <span className="muted" aria-hidden>
                {' '}
                (by the move)
              </span>
            )}
            {status === 'unmet' && <Reasons cardKey={cardKey} reasons={reasons} />}
          </div>
        </li>
      ))}
    </ul>
  );
}

function Standing({ card: { key, standing } }: { card: Card }): ReactNode {
  const trusted = useTrusted();
  switch (standing?.kind) {
    case 'verified':
      return (
        <Note icon="verified-filled" tone="good">
          Verified: it passed the done gate.
        </Note>
      );
    case 'unverified':
      return <Note icon="unverified">Unverified: it was done before Workgate, or was imported.</Note>;
    case 'invalid':
      return (
        <>
          <Note icon="error" tone="bad">
            <strong>Invalid done:</strong> it got here without passing the gate.
          </Note>
          <Reasons cardKey={key} reasons={standing.reasons} />
        </>
      );
    case undefined:
      return (
        <p className="muted">{trusted ? 'Checking…' : 'Gates are judged only in a trusted workspace.'}</p>
      );
  }
}

export function GateSection({ card, gate }: { card: Card; gate: Gate | undefined }): ReactNode {
  const unmet = gate?.conditions.filter(({ status }) => status === 'unmet').length;
  return (
    <PaneSection
      name="gate"
      title={gate ? `Gate into ${gate.to}` : 'Gate'}
      summary={gate && (gate.ok ? 'passes' : `${unmet ?? 0} of ${gate.conditions.length} unmet`)}
      startsOpen
    >
      {gate ? <Checklist cardKey={card.key} gate={gate} /> : <Standing card={card} />}
    </PaneSection>
  );
}
