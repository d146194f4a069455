import type { Request } from 'express';

const MAX_WISHES = 12;

/** The languages of Accept-Language, the best first. The bridge passes on the visitor's or the user's. */
export function wishesOf(req: Request): string[] {
  return req.acceptsLanguages().slice(0, MAX_WISHES);
}
