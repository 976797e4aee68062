import { join } from 'node:path';
import { guardCall } from '../actions/guard-call';
import type { Reason } from '../core/gate/reason';
import { placeOf, type Scene } from '../core/guard/places';
import { screen } from '../core/guard/screen';
import { readCall, type ToolCall } from '../core/guard/tool-call';
import { CONFIG_PATH, isBoardPath } from '../core/paths';
import { readText } from '../host/files';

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
  return guardCall(screen(effects, scene));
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
