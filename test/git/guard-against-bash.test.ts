import fc from 'fast-check';
import { readdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { screen } from '../../src/core/guard/screen';
import { shellEffects } from '../../src/core/guard/shell/interpret';
import { sceneAt } from '../../src/host/guard-scene';
import { plainRepo } from '../support/repo';

const NAME = 'T-1 a.md';
const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/** The many ways to write one word. */
const spelled = (path) =>
  fc.constantFrom(
    quoted(path),
    `"${path}"`,
    path.replaceAll(' ', '\\ '),
    `./"${path}"`,
    `"$PWD/${path}"`,
    `"$(pwd)"/"${path}"`,
    `"$(echo ${quoted(path)})"`,
    `"\${unset_name:-${path}}"`,
    `$'${path}'`,
    `${path.slice(0, 2)}""${quoted(path.slice(2))}`,
    `${path.slice(0, 1)}?${quoted(path.slice(2))}`,
    `[a-z]${quoted(path.slice(1))}`,
    `${quoted(path.slice(0, -1))}*`,
  );

const COPIES = [
  (from, to) => `mv ${from} ${to}`,
  (from, to) => `cp -p -- ${from} ${to}/`,
  (from, to) => `ln ${from} ${to}`,
  (from, to) => `cat ${from} | (cd ${to} && tee T-2.md)`,
  (from, to) => `t=$(echo ${to}); cat < ${from} > "$t/T-2.md"`,
  (from, to) => `for f in ${from}; do cp "$f" ${to}; done`,
  (from, to) => `set -- ${from} ${to}; mv "$@"`,
  (from, to) => `both=(${from} ${to}); mv "\${both[@]}"`,
  (from, to) => `put() { local file=$1; shift; cp "$file" "$1"; }; put ${from} ${to}`,
  (from, to) => `find ${from} -type f -exec cp {} ${to} \\;`,
  (from, to) => `echo ${from} | xargs -I % cp % ${to}`,
  (from, to) => `ls ${from} | while read -r f; do cp "$f" ${to}; done`,
];

const WRAPPINGS = [
  (line) => `( ${line} )`,
  (line) => `{ ${line}; } 2>&1`,
  (line) => `true && ${line}`,
  (line) => `(cd ..); ${line}`,
  (line) => `pushd ..; popd; ${line}`,
  (line) => `if false; then cd ..; fi; ${line}`,
  (line) => `if false; then :; else ${line}; fi`,
  (line) => `: "$( ${line})"`,
  (line) => `bash -c ${quoted(line)}`,
  (line) => `env A=1 bash -ec ${quoted(line)}`,
  (line) => `eval ${quoted(line)}`,
  (line) => `printf '%s\\n' ${quoted(line)} | bash`,
  (line) => `bash <<< ${quoted(line)}`,
  (line) => `echo ${quoted(line)}`,
  (line) => `: ${quoted(line)}`,
];

const commandLine = fc
  .tuple(fc.constantFrom(['', 'work/'], ['cd work; ', '']), fc.constantFrom('done', 'ready'))
  .chain(([[cd, prefix], column]) =>
    fc
      .tuple(
        fc.constantFrom(...COPIES),
        spelled(`${prefix}review/${NAME}`),
        spelled(prefix + column),
        fc.array(fc.constantFrom(...WRAPPINGS), { maxLength: 3 }),
      )
      .map(([copy, from, to, wrappings]) =>
        wrappings.reduce((line, wrap) => wrap(line), cd + copy(from, to)),
      ),
  );

test('the guard sees a file reach done exactly when bash puts one there', () => {
  const repo = plainRepo();
  const seen = new Set();
  const agrees = fc.property(commandLine, (line) => {
    rmSync(repo.path('work'), { recursive: true, force: true });
    for (const path of [`review/${NAME}`, 'ready/.gitkeep', 'done/.gitkeep'])
      repo.write(`work/${path}`, '# A task\n');
    const scene = sceneAt(repo.root);
    const concerns = screen(shellEffects(line, repo.root, scene.machine), scene);
    const foreseen = concerns.some(({ after, reason }) =>
      (after?.path ?? reason?.message ?? '').includes('work/done/'),
    );

    repo.run(['bash', '-c', line]);
    expect(foreseen).toBe(readdirSync(repo.path('work/done')).length > 1);
    seen.add(foreseen);
  });
  fc.assert(agrees, { seed: 20_260_102, numRuns: Number(process.env.FUZZ_RUNS ?? 300) });
  expect(seen.size).toBe(2);
});
