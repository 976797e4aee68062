import type { FileVersions } from '../../change';
import { groupBy } from '../../group';
import type { Claim } from '../finding';
import { dialectOf } from './outline';
import { without } from './pairing';
import { claim, placeAt, type Place } from './place';

/** A `floor` is weaker when it falls or goes; a `tolerance` when it rises or appears. */
type Kind = 'floor' | 'tolerance';

interface Limit {
  kind: Kind;
  name: string;
  value: number;
  /** The nearest key above that opens a block, which tells one folder's limits from another's. */
  scope: string;
  file: string;
  /** Costs a pass over the file, so it is worked out only for a claim. */
  place: () => Place;
}

const SETTINGS =
  /(?:^|\/)(?:package\.json|(?:jest|vitest|vite|playwright|karma|nyc|cypress)\.(?:config|conf|workspace)\.[^/]+|\.(?:nyc|c8)rc[^/]*|pyproject\.toml|setup\.cfg|(?:tox|pytest)\.ini|\.coveragerc|\.?codecov\.ya?ml|\.testcoverage\.ya?ml|\.?tarpaulin\.toml|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|Makefile|\.github\/workflows\/[^/]+)$/;
const SNAPSHOT = /toHaveScreenshot|toMatch(?:Image)?Snapshot|toMatchScreenshot/g;

const named = (names: string): RegExp =>
  new RegExp(`(?<!\\w)(${names})["']?[\\s:=>"']{1,40}(?:BigDecimal\\("?)?(-?\\d*\\.?\\d+)`, 'g');

/** `where` is tested against a file's path followed by its text. */
const LIMITS: { kind: Kind; pattern: RegExp; where: RegExp; inTests?: true }[] = [
  { kind: 'floor', pattern: named('lines|branches|functions|statements'), where: /coverage|nyc|c8/i },
  { kind: 'floor', pattern: named('fail[-_]under(?:-[a-z]+)?'), where: /./ },
  { kind: 'floor', pattern: named('minimum|minValue|minBound'), where: /jacoco|kover/i },
  { kind: 'floor', pattern: named('target'), where: /^\S*codecov\./ },
  { kind: 'floor', pattern: named('file|package|total'), where: /^\S*\.testcoverage\./ },
  { kind: 'tolerance', pattern: named('threshold'), where: /^\S*codecov\./ },
  {
    kind: 'tolerance',
    pattern: named('threshold|failureThreshold|maxDiffPixel(?:s|Ratio)|allowedMismatchedPixel(?:s|Ratio)'),
    where: new RegExp(SNAPSHOT.source),
    inTests: true,
  },
];

export function holdsThresholds(path: string): boolean {
  return SETTINGS.test(path);
}

export function weakenedThresholds(files: FileVersions[]): Claim[] {
  const before = files.flatMap(({ path, before: text }) => limitsIn(path, text));
  const after = files.flatMap(({ path, after: text }) => limitsIn(path, text));
  const setting = ({ kind, name, scope }: Limit): string => `${kind} ${name} ${scope}`;
  const amount = ({ kind, name, value }: Limit): string => `${kind} ${name} ${value}`;
  const whole = (limit: Limit): string => `${setting(limit)} ${limit.value}`;
  const gone = without(before, after, whole);
  const arrived = without(after, before, whole);

  const successors = groupBy(arrived, setting);
  const changes = gone.map((old) => ({ old, now: successors.get(setting(old))?.shift() }));
  const dropped = changes.filter(({ now }) => !now).map(({ old }) => old);
  const introduced = [...successors.values()].flat();
  const settled = new Set(files.filter(hasNoNewSnapshot).map(({ path }) => path));
  return [
    ...changes.flatMap(({ old, now }) => (now ? changed(old, now) : [])),
    ...without(dropped, introduced, amount)
      .filter(({ kind, value }) => kind === 'floor' && value !== 0)
      .map(({ name, value, place }) =>
        claim(place(), `The coverage threshold "${name}" of ${value} was removed.`),
      ),
    ...without(introduced, dropped, amount)
      .filter(({ kind, value, file }) => kind === 'tolerance' && value > 0 && settled.has(file))
      .map(({ name, value, place }) => claim(place(), `A tolerance "${name}" of ${value} was added.`)),
  ];
}

function changed(old: Limit, { kind, name, value, place }: Limit): Claim[] {
  if (kind === 'floor' && value < old.value) {
    return [claim(place(), `The coverage threshold "${name}" was lowered from ${old.value} to ${value}.`)];
  }
  return kind === 'tolerance' && value > old.value
    ? [claim(place(), `The tolerance "${name}" was raised from ${old.value} to ${value}.`)]
    : [];
}

/** A tolerance that comes with a new snapshot loosens nothing that was there. */
function hasNoNewSnapshot({ path, before, after }: FileVersions): boolean {
  const count = (text: string | null): number => text?.match(SNAPSHOT)?.length ?? 0;
  return before !== null && (holdsThresholds(path) || count(after) <= count(before));
}

function limitsIn(path: string, source: string | null): Limit[] {
  const isSettings = holdsThresholds(path);
  if (source === null || !(isSettings || dialectOf(path))) return [];
  const text = source.replace(/^[ \t]*(?:#|\/\/|;).*|<!--[^]*?(?:-->|$(?![^]))/gm, (comment) =>
    comment.replace(/./g, ' '),
  );
  return LIMITS.filter(
    ({ where, inTests }) => (isSettings || inTests) && where.test(`${path} ${text}`),
  ).flatMap(({ kind, pattern }) =>
    [...text.matchAll(pattern)].map(({ 1: name = '', 2: value, index }) => ({
      kind,
      name: name.replaceAll('_', '-'),
      value: Number(value),
      scope: isSettings ? scopeAt(text, index) : '',
      file: path,
      place: () => placeAt(path, source, index),
    })),
  );
}

function scopeAt(text: string, offset: number): string {
  const open = text.lastIndexOf('{', offset);
  return /([^\s"'{,]*)["']?\s*:\s*$/.exec(text.slice(Math.max(open - 200, 0), Math.max(open, 0)))?.[1] ?? '';
}
