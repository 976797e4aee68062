import * as v from 'valibot';
import type { FileVersions } from '../../change';
import type { Claim } from '../finding';
import { dialectOf } from './outline';
import { claim, placeAt, type Place } from './place';

interface Script {
  command: string;
  offset: number;
}
type Scripts = Map<string, Script>;

const MANIFEST = /(?:^|\/)package\.json$/;
const MAKEFILE = /(?:^|\/)(?:GNUm|M|m)akefile$/;
/** A check often reaches these through a manifest that did not change, and so is not at hand. */
const CONVENTIONAL =
  /^(?:scripts?|bin|tools|\.?ci)\/(?:run[-_]?)?(?:tests?|checks?|lint|verify|ci)(?:\.\w+)?$/;
const PACKAGE_RUNNER = /^(?:npm|pnpm|yarn|bun|turbo|nx|lerna|run-[sp]|npm-run-all)$/;
const INTERPRETER = /^(?:(?:ba|z|da)?sh|node|tsx|ts-node|bun|python[\d.]*|ruby|perl|pwsh)$/;
const PLACEHOLDER = /no test specified/;

const manifestSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ scripts: v.record(v.string(), v.string()) }),
);

export function holdsScripts(path: string): boolean {
  return MANIFEST.test(path) || MAKEFILE.test(path) || CONVENTIONAL.test(path);
}

/** Changes to what the checks run: package scripts, make targets, and the files that either executes. */
export function changedScripts(files: FileVersions[], checkCommands: string[]): Claim[] {
  const commands = [...checkCommands];
  const claims = files.flatMap(({ path, before, after }) => {
    const isManifest = MANIFEST.test(path);
    if (before === null || !(isManifest || MAKEFILE.test(path))) return [];
    const read = isManifest ? packageScripts : makeTargets;
    const [old, now] = [read(before), read(after ?? '')];
    const runner = isManifest ? PACKAGE_RUNNER : /^(?:g?make|\$\(MAKE\))$/;
    return [
      ...reached(old, ['test', ...checkCommands.flatMap((line) => operands(line, runner))], runner),
    ].flatMap((name) => {
      const [was, is] = [old.get(name), now.get(name)];
      if (was) commands.push(was.command);
      if (!was || PLACEHOLDER.test(was.command) || keeps(was.command, is?.command ?? '')) return [];
      return is
        ? [claim(placeAt(path, after ?? '', is.offset), `The check script "${name}" was changed.`)]
        : [claim(placeAt(path, before, was.offset), `The check script "${name}" was removed.`)];
    });
  });
  const executed = new Set(commands.flatMap(executedFiles));
  const isScript = ({ path }: FileVersions): boolean =>
    (executed.has(path) || CONVENTIONAL.test(path)) && !dialectOf(path)?.testPath.test(path);
  return [...claims, ...files.filter(isScript).flatMap(changedFile)];
}

function stepsOf(command: string): string[][] {
  return command.split(/&&|\|\||[;|\n]/).map((step) =>
    step
      .replace(/["']/g, '')
      .split(/\s+/)
      .filter((word) => word !== '' && !/^\w+=/.test(word))
      .map((word) => word.replace(/^@?(?:\.\/)?/, '')),
  );
}

function operands(command: string, runner: RegExp): string[] {
  return stepsOf(command).flatMap((words) => {
    const at = words.findIndex((word) => runner.test(word));
    return at < 0 ? [] : words.slice(at + 1);
  });
}

/** A file that a command only reads, as in `grep x file` or `node --check file`, is under test, not a script. */
function executedFiles(command: string): string[] {
  return stepsOf(command).flatMap(([program = '', ...rest]) => {
    if (!INTERPRETER.test(program)) return [program];
    if (rest.some((word) => /^(?:--check|--test|-[cemnp])$/.test(word))) return [];
    return rest.filter((word) => !word.startsWith('-')).slice(0, 1);
  });
}

function reached(scripts: Scripts, roots: string[], runner: RegExp): Set<string> {
  const names = new Set(roots);
  for (const name of names) {
    const script = scripts.get(name);
    if (!script) continue;
    for (const next of [`pre${name}`, `post${name}`, ...operands(script.command, runner)]) names.add(next);
  }
  return names;
}

/** True when every old step is still there, and nothing new can hide its failure. */
function keeps(before: string, after: string): boolean {
  const steps = (command: string): string[] =>
    command.split(/&&|\n/).map((step) => step.replace(/["']/g, '').replace(/\s+/g, ' ').trim());
  const [old, now] = [steps(before), steps(after)];
  const hides = (step: string): boolean => !old.includes(step) && /[|;&#]|\bexit\b/.test(step);
  return old.every((step) => step === '' || now.includes(step)) && !now.some(hides);
}

function packageScripts(source: string): Scripts {
  const parsed = v.safeParse(manifestSchema, source.trimStart());
  const start = source.indexOf('"scripts"');
  return new Map(
    Object.entries(parsed.success ? parsed.output.scripts : {}).map(([name, command]) => [
      name,
      { command, offset: source.indexOf(JSON.stringify(name), start) },
    ]),
  );
}

/** Each prerequisite reads as a step, `make name`, so that it is followed like any other. */
function makeTargets(source: string): Scripts {
  const rules = source.matchAll(/^([\w./-]+)[ \t]*:(?!=)([^#\r\n]*).*((?:\r?\n\t.*)*)/gm);
  return new Map(
    [...rules].map(({ 1: name = '', 2: needs = '', 3: recipe = '', index }) => [
      name,
      { command: needs.replace(/\S+/g, '\nmake $&') + recipe, offset: index },
    ]),
  );
}

function changedFile({ path, before, after }: FileVersions): Claim[] {
  if (before === null) return [];
  if (after === null) return [claim(placeAt(path, before, 0), `The check script ${path} was removed.`)];
  const code = (source: string): string => source.replace(/^[ \t]*(?:#(?!!)|\/\/).*|[\s"']/gm, '');
  if (code(before) === code(after)) return [];
  return [claim(firstDifference(path, before, after), `The check script ${path} was changed.`)];
}

function firstDifference(path: string, before: string, after: string): Place {
  let offset = 0;
  while (offset < after.length && before[offset] === after[offset]) offset += 1;
  return placeAt(path, offset < after.length ? after : before, offset);
}
