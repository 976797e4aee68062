import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import * as v from 'valibot';
import { Fault } from '../outcome';
import { CONFIG_PATH } from '../paths';
import { type Config, CONFIG_VERSION, configSchema } from './schema';

function invalid(cause: string): Fault {
  return new Fault(
    'invalid-config',
    `${CONFIG_PATH}: ${cause}`,
    `Correct ${CONFIG_PATH}. No gate opens until it can be read.`,
  );
}

function describe(issue: v.BaseIssue<unknown>): string {
  const key = v.getDotPath(issue);
  if (key === null) return 'it must hold one JSON object.';
  if (issue.expected === 'never') return `"${key}" is not a known key.`;
  if (issue.received === 'undefined') return `"${key}" is missing.`;
  return `"${key}": ${issue.message}.`;
}

/** Comments and trailing commas are fine. With no file (`undefined`), the defaults. Throws a `Fault`. */
export function parseConfig(text: string | undefined): Config {
  if (text === undefined) return v.parse(configSchema, { version: CONFIG_VERSION });
  const source = text.replace(/^\ufeff/, '');
  const errors: ParseError[] = [];
  const data: unknown = parse(source, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const what = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw invalid(`line ${source.slice(0, error.offset).split('\n').length} is not valid JSON (${what}).`);
  }
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(CONFIG_VERSION)) }), data)) {
    const message = `${CONFIG_PATH} has version ${data.version}, from a newer Workgate. This one reads version ${CONFIG_VERSION}.`;
    throw new Fault('newer-version', message, 'Upgrade Workgate. Nothing was written.');
  }
  const result = v.safeParse(configSchema, data);
  if (!result.success) throw invalid(result.issues.map(describe).join(' '));
  const names = result.output.checks.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated !== undefined) throw invalid(`two checks are named "${repeated}".`);
  return result.output;
}
