import { applyEdits, type JSONPath, modify, parse } from 'jsonc-parser';
import { parseConfig } from '../config/parse';
import type { Config } from '../config/schema';

/** Part of a config as a person would write it, with no defaults filled in. */
export type Settings = Partial<Record<keyof Config, unknown>>;

export function setSetting(text: string, path: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

/** What the file itself says, as opposed to the defaults. */
export function statedSettings(text: string): Settings {
  return parse(text.replace(/^\ufeff/, '')) as Settings;
}

function nameOf(item: unknown): string {
  const { name, when, require } = Object(item) as Partial<Record<string, string>>;
  return name ?? (when === undefined ? String(item) : `${when} ${require ?? ''}`);
}

/**
 * Adds to a config the entries that it lacks, and keeps its comments and values. Each entry is offered once:
 * `offered` remembers it, so that one which the user took out stays out.
 */
export function offerSettings(config: string, settings: Settings, offered: Set<string>): string {
  let text = config;
  const offer = (name: string, isThere: boolean, add: () => string): void => {
    if (!offered.has(name) && !isThere) text = add();
    offered.add(name);
  };
  for (const [key, value] of Object.entries(settings) as [keyof Config, unknown][]) {
    const stated = (): unknown => statedSettings(text)[key];
    if (Array.isArray(value) && !['format', 'reviewChain'].includes(key)) {
      for (const item of value as unknown[]) {
        // A list that is not stated has a default, which stating it must not lose.
        const list = parseConfig(text)[key] as unknown[];
        offer(`${key}: ${nameOf(item)}`, list.map(nameOf).includes(nameOf(item)), () =>
          stated() === undefined
            ? setSetting(text, [key], [...list, item])
            : setSetting(text, [key, -1], item),
        );
      }
    } else if (key === 'specialists') {
      for (const [name, route] of Object.entries(value as object)) {
        offer(`${key}: ${name}`, name in parseConfig(text).specialists, () =>
          setSetting(text, [key, name], route),
        );
      }
    } else if (value !== undefined) offer(key, stated() !== undefined, () => setSetting(text, [key], value));
  }
  return text;
}
