import type { z } from 'zod';
import { ActionRefusal } from '../refusal';
import { phrased } from '../language/phrased';

export function encodeCursor(place: unknown[]): string {
  return Buffer.from(JSON.stringify(place)).toString('base64url');
}

export function decodeCursor<Place>(shape: z.ZodType<Place>, cursor: string): Place {
  try {
    return shape.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw new ActionRefusal('cursor_invalid', phrased('refusal.not_cursor_list'), 'cursor');
  }
}
