/* eslint-disable @typescript-eslint/no-require-imports -- these functions run as CommonJS */
// The source of these functions is copied into the bundle, so they can use nothing else in this file.

/**
 * Compiles chunks through V8's code cache, kept for each build in the user's cache folder. Deleting that folder,
 * or being unable to write it, costs only time. V8 rejects an entry that its version or flags did not make.
 */
export function cachingCompiler(build) {
  const fs = require('node:fs');
  const { isAbsolute, join } = require('node:path');
  const { Script } = require('node:vm');
  const BUILDS_KEPT = 8;
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME = '' } = process.env;
  const root = join(XDG_CACHE_HOME || LOCALAPPDATA || join(HOME, '.cache'), 'workgate', 'code');
  const folder = join(root, `${build}-${process.versions.v8}-${process.arch}`);
  const unsaved = new Map();

  const attempt = (work) => {
    try {
      return isAbsolute(root) ? work() : undefined;
    } catch {
      return undefined;
    }
  };
  const isOwn = (stats) => stats?.uid === (process.getuid?.() ?? 0);
  const existing = attempt(() => fs.statSync(folder, { throwIfNoEntry: false }));

  const create = () => {
    // Under sudo the home folder may be someone else's, and a missing one is not ours to make.
    if (!isOwn(fs.statSync(XDG_CACHE_HOME || LOCALAPPDATA || HOME))) return;
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const builds = fs.readdirSync(root).map((name) => join(root, name));
    builds.sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs);
    for (const old of builds.slice(BUILDS_KEPT)) fs.rmSync(old, { recursive: true, force: true });
  };
  const save = () => {
    if (!existing) create();
    if (!isOwn(fs.statSync(folder))) return;
    for (const [file, script] of unsaved) {
      const temporary = join(folder, `${process.pid}.tmp`);
      fs.writeFileSync(temporary, script.createCachedData());
      fs.renameSync(temporary, file);
    }
  };
  // By the end of a run, the cache also holds the functions that were compiled only when called.
  process.on('exit', () => unsaved.size > 0 && attempt(save));

  return (name, source) => {
    const file = `${folder}/${name}`;
    const cachedData = isOwn(existing) ? attempt(() => fs.readFileSync(file)) : undefined;
    const script = new Script(source, { filename: `${__filename}${name.slice(1)}`, cachedData });
    if (!cachedData || script.cachedDataRejected) unsaved.set(file, script);
    return script.runInThisContext();
  };
}

/** Each chunk is one comment line at the bundle's end, a JSON string. `index` gives its line, offset and length. */
export function loadChunks(entry, index, compile) {
  const file = require('node:fs').readFileSync(__filename);
  const first = file.indexOf('\n//"') + 1;
  // Git may have checked the file out with CRLF, which makes every line one byte longer.
  const extra = Number(file[first - 2] === 13);
  const modules = new Map();
  const load = (name) => {
    // js-yaml asks for an optional package, which must not be found among the user's own.
    if (!name.startsWith('./')) return require(name.replace(/^(node:)?/, 'node:'));
    if (!modules.has(name)) {
      const [line, offset, length] = index[name];
      const start = first + offset + line * extra;
      const source = JSON.parse(file.toString('latin1', start + '//'.length, start + length));
      modules.set(name, { exports: {} });
      compile(name, source)(modules.get(name), load, __filename, __dirname);
    }
    return modules.get(name).exports;
  };
  load(entry);
}
