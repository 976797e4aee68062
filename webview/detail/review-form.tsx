import type { ReactNode } from 'react';
import type { Detail } from '../../src/protocol';
import { act } from '../act';
import { Button, Field, Icon, Note } from '../controls';
import { Sentence } from '../reasons';
import { announce } from '../state/feedback';
import { place, type ReviewDraft } from '../state/place';
import { useStore } from '../state/store';

const CHOICES = [
  { met: true, label: 'Met', icon: 'check' },
  { met: false, label: 'Unmet', icon: 'close' },
];

function saveDraft(key: string, draft: ReviewDraft | undefined): void {
  place.set({ reviews: { ...place.get().reviews, [key]: draft } });
}

interface CriterionProps {
  n: number;
  text: string;
  review: Detail['insight']['review'];
  draft: ReviewDraft;
  edit: (change: Partial<ReviewDraft>) => void;
}

function Criterion({ n, text, review, draft, edit }: CriterionProps): ReactNode {
  const theirs = review?.criteria.find((judged) => judged.n === n);
  return (
    <li className="criterion" data-criterion={n}>
      <div id={`criterion-${n}`}>
        <Sentence text={text} />
      </div>
      <div className="choice" role="radiogroup" aria-labelledby={`criterion-${n}`}>
        {CHOICES.map(({ met, label, icon }) => (
          <label key={label} data-met={met}>
            <input
              type="radio"
              name={`criterion-${n}`}
              checked={draft.met[n] === met}
              onChange={() => edit({ met: { ...draft.met, [n]: met } })}
            />
            <Icon name={icon} />
            {label}
          </label>
        ))}
      </div>
      {theirs && (
        <Note icon={theirs.met ? 'pass' : 'error'} tone={theirs.met ? 'good' : 'bad'}>
          {review?.by} found it {theirs.met ? 'met' : 'unmet'}
          {review?.outdated && ' in an earlier version'}
          {theirs.evidence && `: ${theirs.evidence}`}
        </Note>
      )}
      {draft.met[n] === false && (
        <Field
          bare
          label={`What falls short in criterion ${n}`}
          placeholder="What falls short?"
          value={draft.evidence[n] ?? ''}
          onChange={(value) => edit({ evidence: { ...draft.evidence, [n]: value } })}
        />
      )}
    </li>
  );
}

/** A person's verdict. Choices made about an earlier spec or code are dropped; what was typed is kept. */
export function ReviewForm({ detail }: { detail: Detail }): ReactNode {
  const { criteria, revision, attests, insight } = detail;
  const saved = useStore(place, ({ reviews }) => reviews[insight.key]);
  const outdated = saved !== undefined && saved.revision !== revision;
  const draft: ReviewDraft = {
    met: {},
    evidence: {},
    note: '',
    ...saved,
    ...(outdated && { met: {} }),
    revision,
  };
  const edit = (change: Partial<ReviewDraft>): void => saveDraft(insight.key, { ...draft, ...change });

  const note = draft.note.trim();
  const judged = criteria.flatMap((_, index) => {
    const n = index + 1;
    const met = draft.met[n];
    return met === undefined ? [] : [{ n, met, evidence: met ? '' : (draft.evidence[n] ?? '').trim() }];
  });
  const anyUnmet = judged.some(({ met }) => !met);
  const allMet = !anyUnmet && judged.length === criteria.length;
  const unattested = attests && !note;

  const give = async (approve: boolean): Promise<void> => {
    if (!(await act(insight.key, { do: 'verdict', approve, criteria: judged, note, revision }))) return;
    saveDraft(insight.key, undefined);
    announce('Your verdict is recorded.');
  };

  return (
    <div className="review-form">
      {outdated && (
        <Note icon="warning" tone="warning">
          The spec or the code changed while you were reviewing. Judge the criteria again.
        </Note>
      )}
      <ol>
        {criteria.map(({ text }, index) => (
          <Criterion
            key={index}
            n={index + 1}
            text={text}
            review={insight.review}
            draft={draft}
            edit={edit}
          />
        ))}
      </ol>
      <Field
        label="Note"
        rows={2}
        placeholder={attests ? 'How did you check that it works?' : undefined}
        value={draft.note}
        onChange={(value) => edit({ note: value })}
      />
      <div className="buttons">
        <Button primary disabled={!allMet || unattested} onClick={() => void give(true)}>
          Approve
        </Button>
        <Button disabled={!anyUnmet && !note} onClick={() => void give(false)}>
          Request changes
        </Button>
      </div>
      {!allMet && <p className="muted">To approve, mark every criterion met.</p>}
      {allMet && unattested && (
        <p className="muted">No checks are configured, so an approval needs your note.</p>
      )}
    </div>
  );
}
