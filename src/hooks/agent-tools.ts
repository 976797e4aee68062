import { join } from 'node:path';
import type { Reason } from '../core/gate/reason';
import { placeOf, type Scene } from '../core/guard/places';
import { screen, type Concern } from '../core/guard/screen';
import { readCall, type ToolCall } from '../core/guard/tool-call';
import { CONFIG_PATH, isBoardPath } from '../core/paths';
import { readText } from '../host/files';

/** Drops writes that are plainly within their task's bounds, which takes no git and no look at the rest of the board. */
async function stillOpen(concerns: Concern[]): Promise<Concern[]> {
  if (!concerns.some(({ kind }) => kind === 'code')) return concerns;
  const { plainlyInBounds } = await import('../host/task-bounds');
  const isFine = plainlyInBounds();
  return concerns.filter((concern) => concern.kind !== 'code' || !isFine(concern));
}

/** Each step loads its code only if the one before left something open. */
export async function reasonsAgainst(call: ToolCall, scene: Scene): Promise<Reason[]> {
  const content = readCall(call, scene.machine);
  const effects =
    'script' in content
      ? (await import('../core/guard/shell/interpret')).shellEffects(
          content.script,
          content.cwd,
          scene.machine,
        )
      : content.effects;
  const concerns = await stillOpen(screen(effects, scene));
  return concerns.length === 0 ? [] : (await import('../actions/guard-call')).guardCall(concerns);
}

/** Formats the code that an edit tool has written, and says what went wrong. */
export async function formatEdits(call: ToolCall, scene: Scene): Promise<string[]> {
  const content = readCall(call, scene.machine);
  const written = ('effects' in content ? content.effects : []).flatMap((effect) => {
    if (effect.kind === 'move') return effect.to;
    return effect.kind === 'write' ? effect.path : [];
  });
  const problems: string[] = [];
  for (const path of new Set(written.map((it) => scene.machine.real(it)))) {
    const place = scene.machine.kind(path) === 'file' ? placeOf(path, scene) : undefined;
    if (!place || isBoardPath(place.path)) continue;
    if (!readText(join(place.checkout.root, CONFIG_PATH))?.includes('"format"')) continue;
    const problem = await (await import('../actions/format-edit')).formatEdit(place);
    if (problem !== undefined) problems.push(problem);
  }
  return problems;
}
