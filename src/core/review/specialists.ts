import type { Config } from '../config/schema';
import { matcher } from '../globs';
import type { TaskHead } from '../task/task';
import { some } from '../words';

export interface Woken {
  /** Also the name of its role. */
  name: string;
  /** Completes "called because …". */
  why: string;
  needsScenario: boolean;
}

/** The specialists that a change calls for, in the order of the config. */
export function wakeSpecialists(
  specialists: Config['specialists'],
  task: Pick<TaskHead, 'risk'>,
  changed: readonly string[],
): Woken[] {
  return Object.entries(specialists).flatMap(([name, { paths, always, onHighRisk }]) => {
    const touched = changed.filter(matcher(paths));
    const causes = [
      touched.length > 0 && `the change touches ${some(touched, 3)}`,
      onHighRisk && task.risk?.toLowerCase() === 'high' && 'the task has risk: high',
      always && 'it always runs',
    ].filter((cause) => cause !== false);
    return causes.length > 0 ? [{ name, why: causes.join(' and '), needsScenario: name === 'security' }] : [];
  });
}
