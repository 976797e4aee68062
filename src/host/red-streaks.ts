import { join } from 'node:path';
import * as v from 'valibot';
import { readText, writeAtomically } from './files';

const streaksSchema = v.fallback(v.pipe(v.string(), v.parseJson(), v.record(v.string(), v.string())), {});

/** The calendar day where the user is, as YYYY-MM-DD. */
function dayOf(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** Notes one result. Gives the earlier day since which every pulse has found it red, if there is one. */
export function noteResult(stateDir: string, key: string, isRed: boolean, now: Date): string | undefined {
  const file = join(stateDir, 'pulse.json');
  const { [key]: since = dayOf(now), ...others } = v.parse(streaksSchema, readText(file));
  writeAtomically(file, JSON.stringify(isRed ? { ...others, [key]: since } : others));
  return isRed && since < dayOf(now) ? since : undefined;
}
