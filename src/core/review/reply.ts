import { toJsonSchema, type JsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';

/** Characters. Far above any real verdict. */
export const MAX_REPLY = 1_000_000;
/** Bounds the rescans that unbalanced braces in prose can cause. */
const MAX_FALSE_STARTS = 50;

export type Parsed<T> = { ok: true; value: T } | { ok: false; problem: string };

/** What an agent is asked to answer with. */
export interface ReplyFormat<T> {
  jsonSchema: JsonSchema;
  parse: (text: string) => Parsed<T>;
}

/** Index after the brace that closes the one at `start`, or -1. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  let quoted = false;
  for (let i = start; i < text.length; i++) {
    const char = text[i];
    if (quoted && char === '\\') i++;
    else if (char === '"') quoted = !quoted;
    else if (!quoted && char === '{') depth++;
    else if (!quoted && char === '}' && --depth === 0) return i + 1;
  }
  return -1;
}

/** Undefined for anything but a JSON object. */
function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return v.is(v.looseObject({}), value) && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The lines of a stream that are JSON objects. */
export function eventsIn(stream: string): Record<string, unknown>[] {
  return stream
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map(parseObject)
    .filter((event) => event !== undefined);
}

/** The outermost JSON objects in a text, and the offsets of each. */
function scan(text: string): { object: Record<string, unknown>; start: number; end: number }[] {
  const found = [];
  const opening = /\{\s*"/g;
  let falseStarts = 0;
  for (let match; falseStarts < MAX_FALSE_STARTS && (match = opening.exec(text));) {
    const end = endOfObject(text, match.index);
    const object = end === -1 ? undefined : parseObject(text.slice(match.index, end));
    if (object) found.push({ object, start: match.index, end });
    else falseStarts++;
    if (end !== -1) opening.lastIndex = end;
  }
  return found;
}

/** The outermost JSON objects in prose, code fences or log output. */
export function objectsIn(text: string): Record<string, unknown>[] {
  return scan(text).map(({ object }) => object);
}

/** Whether `key` comes up, outside any sound object, after the last one that has it: the last word was garbled. */
function endsMalformed(text: string, objects: ReturnType<typeof scan>, key: string): boolean {
  const rest = objects.slice(objects.findLastIndex(({ object }) => key in object));
  const mention = new RegExp(`["']${key}["']\\s*:`);
  return rest.some(({ end }, index) => mention.test(text.slice(end, rest[index + 1]?.start)));
}

/** Codex's service wants every key required and no others; Claude Code rejects newer `$schema` drafts. */
function strictJsonSchema(schema: v.GenericSchema): JsonSchema {
  const strict = toJsonSchema(schema, {
    typeMode: 'input',
    overrideSchema: ({ jsonSchema }) =>
      jsonSchema.properties && {
        ...jsonSchema,
        required: Object.keys(jsonSchema.properties),
        additionalProperties: false,
      },
  });
  delete strict.$schema;
  return strict;
}

/**
 * A reply is the one JSON object that has `key`. Two different ones are refused, since either may be a
 * quotation from the work under review.
 */
export function replyFormat<T>(key: string, schema: v.GenericSchema<unknown, T>): ReplyFormat<T> {
  return {
    get jsonSchema() {
      return strictJsonSchema(schema);
    },
    parse(text) {
      const fail = (problem: string): Parsed<T> => ({ ok: false, problem });
      if (text.length > MAX_REPLY) return fail(`its answer is longer than ${MAX_REPLY} characters`);
      const objects = scan(text);
      const results = objects
        .filter(({ object }) => key in object)
        .map(({ object }) => v.safeParse(schema, object, { abortEarly: true }));
      const [result] = results;
      if (!result) return fail(text.trim() ? `its answer holds no JSON with "${key}"` : 'it gave no answer');
      if (new Set(results.map((each) => each.success && JSON.stringify(each.output))).size > 1) {
        return fail(`its answer holds several different objects with "${key}"`);
      }
      if (endsMalformed(text, objects, key)) return fail(`its last object with "${key}" is not valid JSON`);
      if (result.success) return { ok: true, value: result.output };
      const [issue] = result.issues;
      return fail(`"${v.getDotPath(issue) ?? key}" is invalid (${issue.message.slice(0, 200)})`);
    },
  };
}
