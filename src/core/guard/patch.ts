import type { Effect, Rewrite } from './effect';

/** Replaces the first match, or all. An edit that does not match exactly may still be applied loosely. */
export function replacing(old: string, replacement: string, all: boolean): Rewrite {
  return (before) => {
    if (old === '') return before ? undefined : replacement;
    const text = before?.includes(old) ? before : before?.replaceAll('\r\n', '\n');
    if (!text?.includes(old)) return undefined;
    return all ? text.replaceAll(old, () => replacement) : text.replace(old, () => replacement);
  };
}

export function inTurn(rewrites: Rewrite[]): Rewrite {
  return (before) =>
    rewrites.reduce(
      (text, rewrite, index) => (index > 0 && text === undefined ? text : rewrite(text)),
      before,
    );
}

function side(hunk: string[], dropped: '+' | '-'): string[] {
  return hunk.filter((line) => !line.startsWith(dropped)).map((line) => line.slice(1));
}

/** Hunks have no line numbers: each is looked for after the one before, and after its `@@` line. */
function applyingHunks(body: string): Rewrite {
  return (before) => {
    if (before === undefined) return undefined;
    const lines = before.replace(/\r?\n$/, '').split(/\r?\n/);
    let from = 0;
    const seek = (wanted: string[]): number =>
      lines.findIndex(
        (_, at) => at >= from && wanted.every((line, n) => lines[at + n]?.trim() === line.trim()),
      );
    for (const text of body.split(/^(?=@@)/m)) {
      const hunk = text.split('\n').filter((line) => !line.startsWith('*** '));
      while (hunk.at(-1) === '') hunk.pop();
      const anchor = hunk[0]?.startsWith('@@') ? hunk.shift()?.slice(2).trim() : undefined;
      if (anchor) from = Math.max(from, seek([anchor]));
      const [old, added] = [side(hunk, '+'), side(hunk, '-')];
      const at = old.length === 0 ? lines.length : seek(old);
      if (at < 0) return undefined;
      lines.splice(at, old.length, ...added);
      if (old.length > 0) from = at + added.length;
    }
    return `${lines.join('\n')}\n`;
  };
}

/** Reads the `*** Begin Patch` format. */
export function patchEffects(patch: string, resolve: (path: string) => string): Effect[] {
  const sections = patch.replaceAll('\r\n', '\n').split(/^[ \t]*\*\*\* (?=(?:Add|Update|Delete) File: )/m);
  return sections.slice(1).flatMap((section): Effect[] => {
    const [header = '', verb, name = '', target] =
      /^(\w+) File: (.*)\n?(?:\*\*\* Move to: (.*)\n?)?/.exec(section) ?? [];
    const path = resolve(name.trim());
    const body = section.slice(header.length);
    if (verb === 'Delete') return [{ kind: 'remove', path }];
    if (verb === 'Add') {
      const added = body.split('\n').filter((line) => line.startsWith('+'));
      return [{ kind: 'write', path, text: () => `${side(added, '-').join('\n')}\n` }];
    }
    const edit: Effect = { kind: 'write', path, text: applyingHunks(body) };
    return target ? [{ kind: 'move', from: path, to: resolve(target.trim()) }, edit] : [edit];
  });
}

/** Reads which files a unified diff changes. */
export function diffEffects(diff: string, resolve: (path: string) => string): Effect[] {
  const file = (name: string): string => resolve(name.replace(/\t.*|\r/, '').replace(/^[ab]\//, ''));
  const renames = [...diff.matchAll(/^rename from (.+)\r?\nrename to (.+)/gm)].map(
    ([, from = '', to = '']): Effect => ({ kind: 'move', from: resolve(from), to: resolve(to) }),
  );
  const edits = [...diff.matchAll(/^--- (.+)\r?\n\+\+\+ (.+)/gm)].map(([, from = '', to = '']): Effect =>
    to.startsWith('/dev/null') ? { kind: 'remove', path: file(from) } : { kind: 'write', path: file(to) },
  );
  return [...renames, ...edits];
}
