import { useState, type ReactNode } from 'react';
import type { Answer, Citation, Severity, TrackedFinding } from '../../src/core/findings/finding';
import { act } from '../act';
import { Button, Chip, Field, SmallButton } from '../controls';
import { Sentence, Steps } from '../reasons';
import { useTrusted } from '../state/board';
import { capitalised, type Tone } from '../words';
import { PaneSection } from './section';

const SEVERITY: Record<Severity, { icon: string; tone: Tone }> = {
  blocker: { icon: 'error', tone: 'bad' },
  major: { icon: 'warning', tone: 'warning' },
  minor: { icon: 'info', tone: 'neutral' },
};

const CITATION: Record<Citation, string> = {
  confirmed: 'citation confirmed',
  drifted: 'citation drifted; line corrected',
  unanchored: 'no quote to check',
  missing: 'citation missing: binds nobody',
};

interface Props {
  cardKey: string;
  finding: TrackedFinding;
}

function AnswerForm({ cardKey, finding }: Props): ReactNode {
  const [text, setText] = useState<string>();
  if (text === undefined) {
    return (
      <div className="steps">
        <SmallButton icon="reply" onClick={() => setText('')}>
          Answer
        </SmallButton>
      </div>
    );
  }
  const reply = (kind: Answer['kind']) => () =>
    void act(cardKey, { do: 'reply', finding: finding.id, kind, text: text.trim() });
  return (
    <>
      <Field
        label="What was done, or why nothing need be"
        value={text}
        onChange={setText}
        rows={2}
        autoFocus
      />
      <div className="buttons">
        <Button primary disabled={!text.trim()} onClick={reply('fixed')}>
          Mark fixed
        </Button>
        <Button disabled={!text.trim()} onClick={reply('dismissed')}>
          Dismiss finding
        </Button>
      </div>
    </>
  );
}

function Finding({ cardKey, finding }: Props): ReactNode {
  const { id, severity, source, status, message, file, line, quote, citation, answer, unseen } = finding;
  const answerable = useTrusted() && status === 'open';
  return (
    <li className="finding" data-finding={id} data-status={status}>
      <div className="chips">
        <Chip {...SEVERITY[severity]}>{severity}</Chip>
        <Chip title="Raised by">{source}</Chip>
        <span className="finding-status">{status === 'open' ? 'unanswered' : status}</span>
      </div>
      <p>
        <Sentence text={message} />
      </p>
      {file && (
        <p className="muted">
          <button
            type="button"
            className="link"
            disabled={citation === 'missing'}
            onClick={() => void act(cardKey, { do: 'open-finding', finding: id })}
          >
            {line === undefined ? file : `${file}:${line}`}
          </button>
          {source !== 'scope' && ` · ${CITATION[citation]}`}
        </p>
      )}
      {quote && <pre>{quote}</pre>}
      {answer && (
        <blockquote>
          <strong>
            {capitalised(answer.kind)} by {answer.by}:
          </strong>{' '}
          {answer.text}
          {unseen && <div className="muted">Counts once the deciding reviewer or a person has seen it.</div>}
        </blockquote>
      )}
      {answerable &&
        (source === 'scope' && file ? (
          <Steps cardKey={cardKey} steps={[{ action: { do: 'accept', paths: [file] } }]} />
        ) : (
          <AnswerForm cardKey={cardKey} finding={finding} />
        ))}
    </li>
  );
}

export function FindingsSection({
  cardKey,
  findings,
}: {
  cardKey: string;
  findings: TrackedFinding[];
}): ReactNode {
  if (findings.length === 0) return null;
  const open = findings.filter(({ status }) => status === 'open');
  const settled = findings.filter(({ status }) => status !== 'open');
  return (
    <PaneSection
      name="findings"
      title="Findings"
      summary={`${open.length} of ${findings.length} open`}
      startsOpen
    >
      <ul className="findings">
        {[...open, ...settled].map((finding) => (
          <Finding key={finding.id} cardKey={cardKey} finding={finding} />
        ))}
      </ul>
    </PaneSection>
  );
}
