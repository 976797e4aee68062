import { readCommand } from './commands';
import { refused, type Concern } from './concern';
import { denials } from './denials';
import type { Effect } from './effect';
import { folderOf, nameOf, UNKNOWN } from './machine';
import type { Checkout, Scene } from './places';
import { screenFile } from './screen-file';

/** Sorts a call's effects by path and name alone. Nothing comes back for a call that needs no second look. */
export function screen(effects: readonly Effect[], scene: Scene): Concern[] {
  if (emptiesHome(effects, scene)) return refused(denials.destructive('Emptying the home folder'));
  const concerns = effects.flatMap((effect) => concernsOf(effect, scene));
  // Copying a task to another column and deleting the first is a move.
  const kept = new Set(
    concerns.map((it) =>
      it.kind === 'task-written' && it.before?.path !== it.after.path ? it.before?.path : undefined,
    ),
  );
  return concerns.filter((it) => !(it.kind === 'task-removed' && kept.has(it.before.path)));
}

function emptiesHome(effects: readonly Effect[], { machine }: Scene): boolean {
  const removed = effects.flatMap((it) =>
    it.kind === 'remove' && folderOf(it.path) === machine.home ? nameOf(it.path) : [],
  );
  return (
    removed.length > 1 &&
    machine.list(machine.home).every((name) => name.startsWith('.') || removed.includes(name))
  );
}

function concernsOf(effect: Effect, scene: Scene): Concern[] {
  const checkoutAt = (cwd: string | undefined): Checkout | undefined =>
    cwd === undefined || cwd.startsWith(UNKNOWN) ? scene.here : scene.checkoutOf(scene.machine.real(cwd));
  switch (effect.kind) {
    case 'hooks-off':
      return checkoutAt(effect.cwd) ? refused(denials.hooksOff(effect.what)) : [];
    case 'destroy':
      return effect.cwd === undefined || checkoutAt(effect.cwd)
        ? refused(denials.destructive(effect.what))
        : [];
    case 'commit':
      return checkoutAt(effect.cwd) ? disguised(effect.unset, scene) : [];
    case 'workgate':
      return [...commanded(effect.args, checkoutAt(effect.cwd)), ...disguised(effect.unset, scene)];
    case 'too-complex':
      return refused(denials.tooComplex());
    default:
      return screenFile(effect, scene);
  }
}

function disguised(unset: string[], { markers }: Scene): Concern[] {
  const marker = unset.find((name) => markers.includes(name));
  return marker === undefined ? [] : refused(denials.disguise(marker));
}

function commanded(args: string[], checkout: Checkout | undefined): Concern[] {
  const command = readCommand(args);
  switch (command.kind) {
    case 'person-only':
      return refused(denials.personOnly(command.what));
    case 'hooks-off':
      return refused(denials.hooksOff(command.what));
    case 'landing':
      return [
        ...(checkout ? [{ ...command, checkout }] : []),
        ...refused(denials.personOnly('Landing a task')),
      ];
    case 'open':
      return [];
  }
}
