import type { FileVersions } from '../../change';
import { groupBy } from '../../group';
import type { Claim } from '../finding';
import { dialectOf, outline, type Assertion, type Marker, type Outline, type Test } from './outline';
import { pairTests, without } from './pairing';
import { claim } from './place';

const EXPECTS_ERROR = /throws?|rejects|raises/i;

const byKey = ({ key }: { key: string }): string => key;

/** Compares the whole change at once, so that what left one file and entered another is no loss. */
export function weakenedTests(files: FileVersions[]): Claim[] {
  const before = outlineAll(files, 'before');
  const after = outlineAll(files, 'after');
  const pairs = pairTests(before.tests, after.tests);
  const origins = new Map([...pairs].map(([old, now]) => [now, old]));

  const inTests = after.tests.flatMap((test) =>
    without(test.assertions, origins.get(test)?.assertions ?? [], byKey),
  );
  const inShared = without(after.shared, before.shared, byKey);
  const movedToTest = new Set(inTests.map(byKey));
  const moved = new Set([...movedToTest, ...inShared.map(byKey)]);

  const removed = before.tests.filter(
    (test) =>
      !pairs.has(test) &&
      (test.assertions.length === 0 || test.assertions.some(({ key }) => !movedToTest.has(key))),
  );
  return [
    ...addedMarkers(before.markers, after.markers, origins),
    ...removedTests(removed),
    ...undiscovered(pairs),
    ...[...pairs].flatMap(([old, now]) => {
      const successors = [...now.assertions, ...delegated(old, now, inShared)];
      return lostAssertions(old.assertions, successors, moved, `the test "${old.name}"`);
    }),
    ...lostShared(before.shared, after.shared, moved),
  ];
}

/** The shared assertions that a test may have come to reach, through a function that it did not call before. */
function delegated(old: Test, now: Test, shared: Assertion[]): Assertion[] {
  const names = [...now.callees].flatMap((callee) =>
    old.callees.has(callee) ? [] : (/[\w$]+$/.exec(callee) ?? []),
  );
  return shared.filter(({ home }) => names.some((name) => home?.has(name)));
}

function outlineAll(files: FileVersions[], side: 'before' | 'after'): Outline {
  const outlines = files.flatMap(({ path, [side]: source }) => {
    const dialect = dialectOf(path);
    return dialect && source !== null ? [outline(path, source, dialect)] : [];
  });
  return {
    tests: outlines.flatMap(({ tests }) => tests),
    shared: outlines.flatMap(({ shared }) => shared),
    markers: outlines.flatMap(({ markers }) => markers),
  };
}

function addedMarkers(before: Marker[], after: Marker[], origins: Map<Test, Test>): Claim[] {
  const isFree = ({ tests }: Marker): boolean => tests.length === 0;
  const isNew = ({ kind, tests }: Marker): boolean => {
    const count = (test: Test): number => test.markers.filter((marker) => marker.kind === kind).length;
    const growth = tests.flatMap((test) => {
      const origin = origins.get(test);
      return origin ? [count(test) - count(origin)] : [];
    });
    return growth.length === 0 || growth.some((more) => more > 0);
  };
  return [
    ...after.filter((marker) => !isFree(marker) && isNew(marker)),
    ...without(after.filter(isFree), before.filter(isFree), byKey),
  ].map(({ kind, tests: [first, second], place }) => {
    const target = first && !second ? `the test "${first.name}"` : 'a group of tests';
    return claim(
      place,
      kind === 'only'
        ? `An "only" was added to ${target}, so the other tests do not run.`
        : `A skip was added to ${target}.`,
    );
  });
}

/** Tests that went to a file whose name a runner does not look for. One claim a file. */
function undiscovered(pairs: Map<Test, Test>): Claim[] {
  const hidden = [...pairs].filter(([{ place: old }, { place: now }]) =>
    dialectOf(old.file)?.hides?.(old.file, now.file),
  );
  return [...new Map(hidden.map(([, { place }]) => [place.file, place])).values()].map((place) =>
    claim(place, `Tests moved to ${place.file}, a name that test runners do not look for.`),
  );
}

/** One claim a file: deleting a suite is one decision, and takes one answer. */
function removedTests(tests: Test[]): Claim[] {
  const SHOWN = 5;
  return [...groupBy(tests, (test) => test.place.file).values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    if (group.length === 1) return [claim(first.place, `The test "${first.name}" was removed.`)];
    const names = group.slice(0, SHOWN).map(({ name }) => `"${name}"`);
    const rest = group.length > SHOWN ? ` and ${group.length - SHOWN} more` : '';
    return [claim(first.place, `${group.length} tests were removed: ${names.join(', ')}${rest}.`)];
  });
}

/** An assertion that gave way to another was edited, unless the other asks much less. */
function lostAssertions(before: Assertion[], after: Assertion[], moved: Set<string>, where: string): Claim[] {
  const lost = without(before, after, byKey).filter(({ key }) => !moved.has(key));
  const gained = without(after, before, byKey);
  const exact = (assertions: Assertion[]): Assertion[] => assertions.filter(({ loose }) => !loose);
  const removed = lost.length - gained.length;
  const last = lost.at(-1);
  if (last && removed > 0) {
    const what = removed === 1 ? 'An assertion was' : `${removed} assertions were`;
    return [claim(last.place, `${what} removed from ${where}.`)];
  }
  const vaguer = gained.find(
    ({ key }) => EXPECTS_ERROR.test(key) && lost.some((old) => old.key.startsWith(`${key} `)),
  );
  if (vaguer) return [claim(vaguer.place, `An assertion in ${where} no longer says which error it expects.`)];
  const isAbout = (loose: Assertion) => (other: Assertion) =>
    loose.subject.length > 0 && loose.subject.every((word) => other.subject.includes(word));
  const standsIn = (loose: Assertion): boolean =>
    exact(lost).length > exact(gained).length ||
    (exact(lost).some(isAbout(loose)) && !exact(after).some(isAbout(loose)));
  const loosened = gained.find((assertion) => assertion.loose && standsIn(assertion));
  return loosened ? [claim(loosened.place, `An assertion in ${where} now holds for almost any value.`)] : [];
}

/** Assertions in the product's own code are not tests, so only those of test files count. */
function lostShared(before: Assertion[], after: Assertion[], moved: Set<string>): Claim[] {
  const fileOf = ({ place }: Assertion): string => place.file;
  const remaining = groupBy(without(after, before, byKey), fileOf);
  return [...groupBy(without(before, after, byKey), fileOf)]
    .filter(([file]) => dialectOf(file)?.testPath.test(file))
    .flatMap(([file, lost]) => lostAssertions(lost, remaining.get(file) ?? [], moved, file));
}
