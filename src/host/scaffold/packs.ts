import { statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { Fault } from '../../core/outcome';
import { type Pack, PACK_FILE, readPack } from '../../core/setup/pack';
import { ifExists } from '../files';
import { filesUnder } from '../folder-files';
import { bundledFiles } from '../media';

export function bundledPacks(): string[] {
  return [...new Set([...bundledFiles('packs').keys()].map((path) => path.replace(/\/.*/, '')))];
}

function isFolder(path: string): boolean {
  return ifExists(() => statSync(path))?.isDirectory() === true;
}

/** How the config names a pack that the user asked for from `cwd`: by its name, or by its path from `top`. */
export function packReference(asked: string, cwd: string, top: string): string {
  if (bundledPacks().includes(asked)) return asked;
  const folder = resolve(cwd, asked);
  if (isFolder(folder))
    return `./${relative(top, folder).replaceAll('\\', '/')}`.replace(/^\.\/(?=\.\.\/)/, '');
  const fix = `Give a folder, or one of: ${bundledPacks().join(', ')}.`;
  throw new Fault('unknown-pack', `There is no pack ${asked}.`, fix);
}

/** Undefined if it is a folder that this machine does not have. */
export function loadPack(reference: string, top: string): Pack | undefined {
  if (bundledPacks().includes(reference)) return readPack(reference, bundledFiles(`packs/${reference}`));
  const folder = resolve(top, reference);
  return isFolder(folder) ? readPack(reference, filesUnder(folder, PACK_FILE)) : undefined;
}

/** The roles, rules and skills that every board gets. They have a pack's layout. */
export function processLayer(): Pack {
  const files = ['roles', 'rules', 'skills'].flatMap((folder) =>
    [...bundledFiles(folder)].map(([path, text]) => [`${folder}/${path}`, text] as const),
  );
  return readPack('workgate', new Map(files));
}
