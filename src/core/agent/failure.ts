import { oneLine } from '../words';

/** EX_TEMPFAIL: how a custom agent says that it ran into a usage limit. */
const LIMIT_EXIT_CODE = 75;
const LIMIT_WORDS =
  /usage.limit|rate.limit|(hit|reached) your [\w .-]*limit|quota|resource.exhausted|credit balance|too many requests/i;
/** A line of a test report, or one that names a source file, is about the work and not about the account. */
const ABOUT_CODE = /^(FAIL|PASS|not ok|[✓✗×●])|\w\.([cm]?[jt]sx?|py|go|rs|java|rb)\b/;
const MAX_DETAIL = 300;
// eslint-disable-next-line no-control-regex
const COLOURS = /\x1b\[[\d;?]*[a-z]/gi;

export interface Failure {
  status: 'failed' | 'usage-limit';
  detail: string;
}

/** Why a run failed. Only the last lines of `said` count: an agent may well have been working on rate limits. */
export function failureOf(exitCode: number | null, said: string): Failure {
  const lines = said.slice(-4000).replace(COLOURS, '').split('\n').map(oneLine).filter(Boolean).slice(-3);
  const limit = lines.find((line) => LIMIT_WORDS.test(line) && !ABOUT_CODE.test(line));
  const words = (limit ?? lines.at(-1))?.slice(0, MAX_DETAIL);
  if (limit !== undefined || exitCode === LIMIT_EXIT_CODE) {
    return { status: 'usage-limit', detail: words ?? `It exited with code ${LIMIT_EXIT_CODE}.` };
  }
  const how =
    exitCode === null ? 'It was killed' : exitCode === 0 ? 'It failed' : `It exited with code ${exitCode}`;
  return { status: 'failed', detail: words === undefined ? `${how}.` : `${how}: ${words}` };
}
