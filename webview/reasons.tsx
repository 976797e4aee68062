import type { ReactNode } from 'react';
import type { Reason } from '../src/core/gate/reason';
import { wordingOf } from '../src/wording';
import { act } from './act';
import { Icon, IconButton, SmallButton } from './controls';
import type { Step } from './next-steps';
import { useTrusted } from './state/board';
import { feedback, setRefusal, WHOLE_BOARD } from './state/feedback';
import { useStore } from './state/store';
import './reasons.css';

interface StepsProps {
  cardKey: string;
  steps: Step[];
  /** Stresses the first step. */
  leading?: boolean;
}

export function Steps({ cardKey, steps, leading }: StepsProps): ReactNode {
  const trusted = useTrusted();
  if (steps.length === 0) return null;
  return (
    <div className="steps">
      {steps.map(({ action, label }, index) => {
        const wording = wordingOf(action);
        return (
          <SmallButton
            key={JSON.stringify(action)}
            icon={wording.icon}
            primary={leading && index === 0}
            disabled={!trusted && wording.doing !== undefined}
            onClick={() => void act(cardKey, action)}
          >
            {label ?? wording.label}
          </SmallButton>
        );
      })}
    </div>
  );
}

/** Code spans, as the command line's messages write them. */
export function Sentence({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

/** Each reason with a button for each of its remedies or, where it has none, its fix in words. */
export function Reasons({ cardKey, reasons }: { cardKey: string; reasons: Reason[] }): ReactNode {
  return (
    <ul className="reasons">
      {reasons.map(({ code, message, fix, remedies = [] }, index) => (
        <li key={index} data-reason={code} title={fix}>
          <Sentence text={message} />
          {remedies.length > 0 && cardKey !== WHOLE_BOARD ? (
            <Steps cardKey={cardKey} steps={remedies.map((action) => ({ action }))} />
          ) : (
            <div className="muted">
              <Sentence text={fix} />
            </div>
          )}
        </li>
      ))}
    </ul>
  );
}

interface RefusalProps {
  cardKey: string;
  heading: string;
  reasons: Reason[];
  onDismiss?: () => void;
}

export function RefusalBox({ cardKey, heading, reasons, onDismiss }: RefusalProps): ReactNode {
  return (
    <div className="refusal">
      <div className="refusal-heading">
        <Icon name="error" tone="bad" />
        <strong>{heading}</strong>
        {onDismiss && <IconButton icon="close" label="Dismiss" onClick={onDismiss} />}
      </div>
      <Reasons cardKey={cardKey} reasons={reasons} />
    </div>
  );
}

/** Why the last thing asked of this card was refused, if it was. */
export function LastRefusal({ cardKey }: { cardKey: string }): ReactNode {
  const refusal = useStore(feedback, ({ refusals }) => refusals.get(cardKey));
  if (!refusal) return null;
  const { heading, reasons } = refusal;
  return <RefusalBox {...{ cardKey, heading, reasons }} onDismiss={() => setRefusal(cardKey, undefined)} />;
}
