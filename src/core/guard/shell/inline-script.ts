import { UNKNOWN } from '../machine';
import { remove, transfer } from './files';
import { readOptions } from './options';
import { named, writeFile, type Call, type Program } from './shell';
import { writtenScript } from './wrappers';

// Scripts are not parsed. Only a well-known call on a literal path, or on a variable set to one, is seen.

const STRING_OR_COMMENT =
  /("""|''')([^]*?)(?:\1|$)|(?:\b[rbf]{1,2})?(["'`])((?:\\[^]?|(?!\3)[^\\])*)(?:\3|$)|(?:^|\s)(?:#|\/\/)[^\n]*/g;
const PATH_BUILDER =
  /\b(?:(?:pathlib\.)?Path|str|(?:os\.)?path\.(?:join|resolve)|File\.join)\((\s*§\d+\s*(?:,\s*§\d+\s*)*)\)/g;

const WRITES =
  /^((write|append|output)(File|Json|TextFile)(Sync)?|createWriteStream|truncate(Sync)?|write_(text|bytes)|touch|file_put_contents|(File|Bun|IO)\.write)$/;
const REMOVES = /^((rm|unlink)(Sync)?|removeSync|rmtree|os\.remove|File\.delete|rm_rf?|rm_f)$/;
const MOVES = /^(rename(Sync|s)?|move(Sync)?|mv|os\.replace)$/;
const COPIES = /^(copyFile(Sync)?|cp(Sync|_r)?|copy(file|tree|2|Sync)?|(sym)?link(Sync)?)$/;
const RUNS = /^(system|popen|exec(File)?(Sync)?|spawn(Sync)?|subprocess\.\w+)$/;

/** The script with each string replaced by `§` and its index, so that text in a string is never taken for code. */
function withoutStrings(script: string): { code: string; strings: string[] } {
  const strings: string[] = [];
  const mark = (text: string): string => `§${strings.push(text) - 1}`;
  const valueOf = (marks: string): string =>
    (marks.match(/§\d+/g) ?? []).map((it) => strings[Number(it.slice(1))]).join('/');
  const bare = script.replace(
    STRING_OR_COMMENT,
    (_, _long, long?: string, _short?: string, short?: string) => {
      const text = long ?? short;
      return text === undefined ? ' ' : mark(text.replace(/\$?\{[^{}]*\}/g, UNKNOWN));
    },
  );
  const variables = new Map<string, string | undefined>();
  const code = bare
    .split(/[\n;]/)
    .map((statement) => {
      const resolved = statement
        .replace(/(?<![\w.$§])\$?[A-Za-z_]\w*(?![\w(]|\s*=(?!=))/g, (name) => variables.get(name) ?? name)
        .replace(PATH_BUILDER, (_, marks: string) => mark(valueOf(marks)))
        .replace(/§\d+(\s*\/\s*§\d+)+/g, (marks) => mark(valueOf(marks)));
      for (const [, name = '', value] of resolved.matchAll(
        /(?<![\w$])(\$?\w+)\s*=(?!=)\s*(§\d+(?=\s*(?:,|$)))?/g,
      ))
        variables.set(name, value);
      return resolved;
    })
    .join('\n');
  return { code, strings };
}

function followScript(script: string, call: Call): void {
  const { shell } = call;
  const { code, strings } = withoutStrings(script);
  const literal = (text = ''): string =>
    (/^§\d+$/.test(text) ? strings[Number(text.slice(1))] : undefined) ?? UNKNOWN;

  for (const [, receiver = '', method = '', list = ''] of code.matchAll(
    /(?<![\w§])(?:(§?\w+)\.)?(\w+)(?=(?:\(| (?=§))([^()]{0,500}))/g,
  )) {
    const is = (pattern: RegExp): boolean => pattern.test(method) || pattern.test(`${receiver}.${method}`);
    const given = list.split(',').map((it) => it.replace(/[[\]]|\bmode\s*=/g, '').trim());
    const args = (receiver.startsWith('§') ? [receiver, ...given] : given).map(literal);
    const [first = UNKNOWN, second = UNKNOWN, third] = args;
    if (is(WRITES) || (is(/^open(Sync)?$/) && /^(r?b?\+|[wax])[bt+]*$/.test(second))) writeFile(shell, first);
    else if (method === 'open' && second.startsWith('>'))
      writeFile(shell, second.replace(/^>+\s*/, '') || (third ?? UNKNOWN));
    else if (is(REMOVES)) remove(shell, first);
    else if (is(MOVES) || is(COPIES)) transfer(shell, is(MOVES) ? 'move' : 'copy', ['--', first, second]);
    else if (is(RUNS) && (list.includes('[') || second !== UNKNOWN)) call.exec(args);
    else if (is(RUNS)) call.source(first);
  }
}

/** `inline` names the options that carry a script. */
function interpreter(inline: string, valued = ''): Program {
  return (call): undefined => {
    // Perl and Ruby attach a backup suffix to -i, and a record separator to -0.
    const args = call.args().map((arg) => arg.replace(/^(-[0-9a-z]*i)[.~].*/, '$1'));
    const options = readOptions(args, `${inline} ${valued}`, 'wrapper');
    const [file, ...rest] = options.operands;
    call.shell.trace.opaque = true;
    if (options.has(inline)) {
      followScript(options.values(inline).join('\n'), call);
      if (/^(perl|ruby)$/.test(call.name) && options.has('-i'))
        for (const word of options.operands) writeFile(call.shell, word);
    } else if (options.has('-m')) call.exec([...options.values('-m'), ...options.operands]);
    else if (file === undefined || file === '-') followScript(call.stdin(), call);
    else {
      const script = writtenScript(call.shell, file);
      if (script !== undefined) followScript(script, call);
      else if (/[/.]/.test(file)) call.exec([file, ...rest]);
    }
  };
}

export const INTERPRETERS = [
  ...named('node nodejs tsx', interpreter('-e --eval -p --print -pe', '-r --require --import --input-type')),
  ...named('python py', interpreter('-c', '-m -W -X')),
  ...named('perl', interpreter('-e -E', '-M -I')),
  ...named('ruby', interpreter('-e', '-r -I')),
  ...named('php', interpreter('-r', '-d')),
];
