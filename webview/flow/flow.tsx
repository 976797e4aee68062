import { useEffect, type ReactNode } from 'react';
import { plural, type FlowView } from '../../src/protocol';
import { send } from '../channel';
import { board } from '../state/board';
import { useStore } from '../state/store';
import { capitalised, duration, numeral } from '../words';
import './flow.css';

const share = (part: number, whole: number): string => `${whole > 0 ? (100 * part) / whole : 0}%`;

function day(date: string): string {
  return new Date(date).toLocaleDateString(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });
}

function Chart({
  title,
  caption,
  children,
}: {
  title: string;
  caption: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="chart" aria-label={title}>
      <h2>{title}</h2>
      <p className="muted">{caption}</p>
      {children}
    </section>
  );
}

function DonePerWeek({ donePerWeek: weeks }: FlowView): ReactNode {
  const counts = weeks.map(({ count }) => count);
  const total = counts.reduce((sum, count) => sum + count, 0);
  return (
    <Chart title="Done per week" caption={`${plural(total, 'task')} in ${plural(weeks.length, 'week')}`}>
      <ol className="weeks">
        {weeks.map(({ week, count }) => (
          <li key={week}>
            <span className="week-plot">
              <span className="bar" style={{ height: share(count, Math.max(...counts)) }}>
                <span>{numeral(count)}</span>
              </span>
            </span>
            <time className="muted" dateTime={week}>
              {day(week)}
            </time>
          </li>
        ))}
      </ol>
    </Chart>
  );
}

function TimeInColumns({ timeInState }: FlowView): ReactNode {
  const longest = Math.max(...timeInState.map(({ medianMs }) => medianMs));
  return (
    <Chart title="Time in each column" caption={longest > 0 ? 'Median for a task' : 'No task has moved yet'}>
      <ol className="stays">
        {timeInState.map(({ state, medianMs, tasks }) => (
          <li key={state} title={plural(tasks, 'task')}>
            <span>{capitalised(state)}</span>
            <span className="track">
              <span className="bar" style={{ width: share(medianMs, longest) }} />
            </span>
            <span>{tasks > 0 ? duration(medianMs) : '–'}</span>
          </li>
        ))}
      </ol>
    </Chart>
  );
}

function FirstRound({ firstRound: { approved, reviewed } }: FlowView): ReactNode {
  const caption = `${numeral(approved)} of ${plural(reviewed, 'reviewed task')}`;
  return (
    <Chart title="Approved in the first round" caption={reviewed > 0 ? caption : 'Nothing is reviewed yet'}>
      <p className="figure">{reviewed > 0 ? `${Math.round((100 * approved) / reviewed)}%` : '–'}</p>
      <span className="track">
        <span className="bar" style={{ width: share(approved, reviewed) }} />
      </span>
    </Chart>
  );
}

export function Flow({ repo }: { repo: string | undefined }): ReactNode {
  const flow = useStore(board, (data) => data.flow);
  useEffect(() => {
    send({ type: 'watch-flow', on: true, repo: repo ?? null });
    return () => send({ type: 'watch-flow', on: false, repo: null });
  }, [repo]);
  return (
    <div className="flow" aria-busy={!flow}>
      {flow && (
        <>
          <DonePerWeek {...flow} />
          <TimeInColumns {...flow} />
          <FirstRound {...flow} />
        </>
      )}
    </div>
  );
}
