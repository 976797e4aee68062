import { rm } from 'node:fs/promises';

/** Starts over if a process that is still dying writes into the folder meanwhile, which `rmSync` does not. */
export const removeFolder = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 10 });
