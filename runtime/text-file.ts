import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { errorMessage, OperatorError } from './errors';

/** UTF-8, or the UTF-16 that a byte order mark names. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

/** Reads a file that a person wrote. `role` names it in errors. */
export function readTextFile(path: string | number, role: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch (error) {
    throw new OperatorError(`${role}: ${errorMessage(error)}`);
  }
}

export function readJsonObject(path: string, role: string): Record<string, unknown> {
  const text = readTextFile(path, role);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    // Some parser messages quote the text, which may hold a password.
    const cause = errorMessage(error).replace(/, (\.\.\.)?".*/s, '');
    throw new OperatorError(`${role}: ${path} is not valid JSON: ${cause}`);
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new OperatorError(`${role}: ${path} must hold one JSON object`);
  }
  return value as Record<string, unknown>;
}
