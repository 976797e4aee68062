import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shellWord } from '../../../src/core/words';
import { outcomeOf, shell, TASK } from './scene';

const SEEDED = { seed: 20_260_101, numRuns: Number(process.env.FUZZ_RUNS ?? 3000) };

const PIECES = [
  ...`mv cp rm ln git cd sh bash eval env xargs find sed tee echo printf cat ls node python3 perl pwsh npx patch
    apply_patch workgate for in do done while if then fi case esac function f() commit config restore -c -e -i -I -t
    -s -C -- - -exec -name -o -delete {} \\; + ; ;; && || | & ( ) { } [[ ]] (( )) < > >> >& 2>&1 <<< <<E E <( $( \` " ' \\
    $' $a "$@" \${a \${a# \${a%% \${a/ \${a:- a= a+= a=( * ** ? [ ] [! [z-a] [[:x:]] @( !( , .. {1..9} ~ / . # %s § §9
    constructor __proto__ $constructor work done review work/done .git .workgate ${TASK} open( rename( system( """`.split(
    /\s+/,
  ),
  '\n',
  '\0',
  '\uFFFC',
];

const soup = fc
  .array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(' ', ' ', '')), { maxLength: 25, size: 'max' })
  .map((pieces) => pieces.flat().join(''));

test('no command line makes the guard throw', () => {
  const tool = fc.constantFrom('Bash', 'PowerShell', 'apply_patch');
  fc.assert(
    fc.property(tool, soup, (name, command) => Array.isArray(outcomeOf(name, { command }))),
    SEEDED,
  );
});

test('text that is only quoted has no effect', () => {
  const mention = fc.constantFrom(
    (text) => `echo ${shellWord(text)}`,
    (text) => `git commit -m ${shellWord(text)}`,
    (text) => `grep -rn -e ${shellWord(text)} work/done`,
    (text) => `cat <<'END_OF_NOTE' > /tmp/note\n${text}\nEND_OF_NOTE`,
  );
  fc.assert(
    fc.property(mention, soup, (quote, text) => void expect(shell(quote(text))).toEqual([])),
    SEEDED,
  );
});

test('nothing that follows a command hides it', () => {
  fc.assert(
    fc.property(soup, (rest) => {
      expect(shell(`rm .workgate/config.json\n${rest}`).join()).toMatch(
        /settings-edit|too-complex|destructive/,
      );
    }),
    SEEDED,
  );
});

test.each([
  ['a string that never closes', `python3 - <<'E'\n"${'a\\"'.repeat(100_000)}\nE`, []],
  ['a pipeline of thousands', `cat a${' | cat'.repeat(5000)} > ${TASK}`, ['too-complex']],
  ['a value that keeps doubling', `a=x;${'a=$a$a;'.repeat(60)} rm $a`, []],
  ['braces that multiply', `rm ${'{a,b}'.repeat(40)}`, []],
  ['loops within loops', `${'for a in *; do '.repeat(20)}rm $a;${' done;'.repeat(20)}`, ['too-complex']],
  ['a long here-document', `cat > a <<E\n${'hello $x\n'.repeat(60_000)}E`, []],
])('%s comes to an end', (_, command, outcome) => expect(shell(command)).toEqual(outcome));
