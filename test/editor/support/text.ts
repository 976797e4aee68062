import type { Locator } from 'playwright-core';
import { expect } from 'vitest';

/** The editor puts no-break spaces into code and lenses. */
const spaced = (text: string) => text.replaceAll('\u00a0', ' ');

export const textOf = (locator: Locator) =>
  expect.poll(async () => spaced((await locator.allInnerTexts()).join('\n')));
