import type { ReactNode } from 'react';
import type { Condition, Gate } from '../../src/core/gate/reason';
import { Icon } from '../controls';

const FILL_ORDER: Condition['status'][] = ['met', 'settled', 'unmet'];

const unmetOf = (gate: Gate): Condition[] => gate.conditions.filter(({ status }) => status === 'unmet');

function describeGate(gate: Gate): string {
  const unmet = unmetOf(gate).map(({ label }) => label);
  return gate.ok ? `Passes the ${gate.to} gate` : `The ${gate.to} gate still needs: ${unmet.join('; ')}`;
}

/** A tick on a card whose checks have not run would read as finished work. */
function Tally({ gate }: { gate: Gate }): ReactNode {
  if (!gate.ok) return <span>{unmetOf(gate).length} unmet</span>;
  const isUnchecked =
    gate.to === 'review' && gate.conditions.some(({ id, status }) => id === 'checks' && status === 'settled');
  return isUnchecked ? <span>unchecked</span> : <Icon name="pass-filled" tone="good" />;
}

/** One segment for each condition, filling with green from the left. Holds its room until the gate is known. */
export function GateBar({ gate }: { gate: Gate | undefined }): ReactNode {
  if (!gate) return <div className="gate-bar" />;
  const { conditions, ok } = gate;
  const statuses = FILL_ORDER.flatMap((wanted) => conditions.filter(({ status }) => status === wanted));
  const label = describeGate(gate);
  return (
    <div className="gate-bar" role="img" aria-label={label} title={label} data-gate={ok ? 'open' : 'shut'}>
      <span className="segments">
        {statuses.map(({ status }, index) => (
          <span key={index} data-status={status} />
        ))}
      </span>
      <Tally gate={gate} />
    </div>
  );
}
