import type { Reason } from '../gate/reason';
import { isBoardPath, stateOfPath } from '../paths';
import { refused, type Concern, type TaskFile } from './concern';
import { denials } from './denials';
import type { FileEffect, Rewrite, Transfer } from './effect';
import { folderOf, isKnown, joinPath, nameOf, pathWithin, UNKNOWN } from './machine';
import { guarded, guardedAtHome, mayHoldGuarded, placeOf, type Place, type Scene } from './places';

const MAX_FILES = 2000;

export function screenFile(effect: FileEffect, scene: Scene): Concern[] {
  switch (effect.kind) {
    case 'write':
      return bothEnds(effect.path, scene).flatMap((path) => written(path, effect.text, scene));
    case 'alter':
      return bothEnds(effect.path, scene).flatMap((path) => refused(whyGuarded(path, scene)));
    case 'restore':
      return restored(entryAt(effect.path, scene), scene);
    case 'remove':
      return removed(entryAt(effect.path, scene), scene);
    case 'copy':
    case 'move':
      return transferred(
        { ...effect, from: entryAt(effect.from, scene), to: entryAt(effect.to, scene) },
        scene,
      );
  }
}

/** The path with the links in its folders resolved. If it is a link itself, that is what gets moved or removed. */
function entryAt(path: string, { machine }: Scene): string {
  const folder = folderOf(path);
  return path.startsWith(UNKNOWN) || path.endsWith('/') ? path : joinPath(machine.real(folder), nameOf(path));
}

/** A write goes through a link, and both its ends may be guarded. */
function bothEnds(path: string, scene: Scene): string[] {
  return path.startsWith(UNKNOWN) ? [path] : [...new Set([entryAt(path, scene), scene.machine.real(path)])];
}

function whyGuarded(absolute: string, scene: Scene): Reason | undefined {
  const place = placeOf(absolute, scene);
  return place ? guarded(place, scene.machine) : guardedAtHome(absolute, scene.machine);
}

function taskAt(place: Place | undefined, { machine }: Scene): TaskFile | undefined {
  if (!place || !stateOfPath(place.path)) return undefined;
  const text = machine.read(joinPath(place.checkout.top, place.path));
  return text === undefined ? undefined : { path: place.path, text };
}

function boardCopy({ checkout, path }: Place): Concern[] {
  return checkout.task === undefined ? [] : refused(denials.boardCopy(path, joinPath(checkout.root, 'work')));
}

/** Whether a path with unknown parts could be a task past the backlog. */
function mayBeTask(path: string): boolean {
  return !isKnown(path) && new RegExp(`^work/(ready/|active/|review/|done/|[^/]*${UNKNOWN})`).test(path);
}

/** `source` is what is copied or moved there. */
function written(absolute: string, rewrite: Rewrite | undefined, scene: Scene, source?: string): Concern[] {
  const place = placeOf(absolute, scene);
  const guard = whyGuarded(absolute, scene);
  if (guard || !place) return refused(guard);
  const { checkout, path } = place;
  if (!isBoardPath(path)) return code(place, scene, { removed: false, from: source });
  if (scene.seat === 'reviewer') return refused(denials.seat(path, scene.seat));
  if (mayBeTask(path)) return refused(denials.unclear(path));
  if (!stateOfPath(path)) return boardCopy(place);
  const existing = taskAt(place, scene);
  const after = { path, text: rewrite?.(existing?.text) };
  const origin = source === undefined ? undefined : placeOf(source, scene);
  const before = existing ?? (origin?.checkout.top === checkout.top ? taskAt(origin, scene) : undefined);
  return [{ kind: 'task-written', checkout, before, after }, ...boardCopy(place)];
}

/** Putting back what git holds undoes a change, so neither scope nor a worktree's copy of the board is at stake. */
function restored(absolute: string, scene: Scene): Concern[] {
  const place = placeOf(absolute, scene);
  if (place && place.checkout.task !== undefined) return [];
  if (!place || !isBoardPath(place.path)) return refused(whyGuarded(absolute, scene));
  return /^work(\/[^/.]+)?$/.test(place.path)
    ? refused(denials.unclear(place.path))
    : written(absolute, undefined, scene);
}

/** Why a folder is never removed or moved away whole. */
function whyVital(absolute: string, scene: Scene): Reason | undefined {
  const { machine, here } = scene;
  const place = placeOf(absolute, scene);
  const holds = (path: string | undefined): boolean =>
    path !== undefined && pathWithin(machine, absolute, path) !== undefined;
  const isTopLevel =
    /^([A-Z]:)?\/[^/]*$/.test(absolute) && (absolute.endsWith('/') || machine.kind(absolute) === 'folder');
  const irreplaceable = ['.ssh', '.gnupg'].map((name) => joinPath(machine.home, name));
  const isOurs = place?.checkout.root === here?.root && /^(|work|\.git)$/.test(place?.path ?? '-');
  return isTopLevel || isOurs || [machine.home, ...irreplaceable, here?.top, here?.root].some(holds)
    ? denials.destructive(`Removing ${absolute}`)
    : undefined;
}

/** The files in a folder that has to be judged file by file, as paths from it. Else the folder stands for itself. */
function partsOf(folder: string, judgedAt: string, scene: Scene): string[] {
  const parts: string[] = [];
  const waiting = [''];
  for (const part of waiting) {
    const place = placeOf(judgedAt + part, scene);
    const descends =
      place &&
      mayHoldGuarded(place) &&
      !guarded(place, scene.machine) &&
      scene.machine.kind(folder + part) === 'folder';
    if (!descends) parts.push(part);
    else
      waiting.push(
        ...scene.machine
          .list(folder + part)
          .slice(0, MAX_FILES + 1)
          .map((name) => `${part}/${name}`),
      );
    if (waiting.length > MAX_FILES) return waiting;
  }
  return parts;
}

function eachPart(parts: string[], judge: (part: string) => Concern[]): Concern[] {
  return parts.length > MAX_FILES ? refused(denials.tooComplex()) : parts.flatMap(judge);
}

function removed(absolute: string, scene: Scene): Concern[] {
  const vital = whyVital(absolute, scene);
  if (vital) return refused(vital);
  // Someone else's repository, such as a scratch clone, may go whole.
  if (placeOf(absolute, scene)?.path === '') return [];
  return eachPart(partsOf(absolute, absolute, scene), (part) => {
    const place = placeOf(absolute + part, scene);
    const guard = whyGuarded(absolute + part, scene);
    if (guard || !place) return refused(guard);
    if (!isBoardPath(place.path))
      return scene.machine.kind(absolute + part)
        ? code(place, scene, { removed: true, from: absolute + part })
        : [];
    if (mayBeTask(place.path)) return refused(denials.unclear(place.path));
    const before = taskAt(place, scene);
    return before && place.checkout.task === undefined
      ? [{ kind: 'task-removed', checkout: place.checkout, before }]
      : [];
  });
}

function transferred({ kind, from, to, text }: Transfer, scene: Scene): Concern[] {
  const arriving = eachPart(partsOf(from, to, scene), (part) => {
    const ends = kind === 'copy' ? bothEnds(to + part, scene) : [to + part];
    return ends.flatMap((end) =>
      written(end, text ?? (() => scene.machine.read(from + part)), scene, from + part),
    );
  });
  return kind === 'move' ? [...arriving, ...removed(from, scene)] : arriving;
}

function code({ checkout, path }: Place, scene: Scene, how: { removed: boolean; from?: string }): Concern[] {
  const { here, seat } = scene;
  const ours = checkout.root === here?.root;
  if (path.startsWith('.git/')) return [];
  if (ours && (seat === 'reviewer' || seat === 'planner')) return refused(denials.seat(path, seat));
  const own = ours ? scene.task : undefined;
  const strays =
    own !== undefined && (checkout.task === undefined ? here?.task !== undefined : checkout.task !== own);
  if (strays) return refused(denials.otherCheckout(joinPath(checkout.top, path), own));
  const task = checkout.task ?? own;
  const folder = how.from !== undefined && scene.machine.kind(how.from) === 'folder' ? how.from : undefined;
  return task === undefined || !isKnown(path)
    ? []
    : [{ kind: 'code', checkout, task, path, removed: how.removed, folder }];
}
