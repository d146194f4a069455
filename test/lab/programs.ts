import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';

// Debian keeps servers in sbin, which is not on an ordinary user's PATH.
export const SEARCH_PATH = [process.env.PATH, '/usr/sbin', '/sbin'].join(delimiter);

export function findProgram(name: string): string | undefined {
  return SEARCH_PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The same engine without a window, whose pages cost a third as much. */
export const CHROMIUM = 'chromium-headless-shell';
