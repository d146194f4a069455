import { parseTarget } from '../core/target';

// What a cell of a list of websites holds.

export const WEBSITE_WORD =
  /(^|[^a-z])(web ?sites?|urls?|domains?|sites?|host(name)?s?|home ?page|targets?|web)([^a-z]|$)/i;

/** What a spreadsheet leaves in a cell whose formula failed, such as #N/A or #REF!. */
export const FORMULA_ERROR = /^#(N\/[AB]|NV|\p{Lu}[\p{Lu}/]*0?[!?])$/u;

/** More than any address or name may have. Only a note is longer, and its end is not needed. */
export const CELL_LENGTH = 5000;

/** One cell may list several. One that was cut is not taken apart, so that no site is lost unseen. */
export function sitesIn(cell: string): string[] {
  const parts = cell.length < CELL_LENGTH ? cell.split(/[\s,;|]+/).filter(Boolean) : [];
  return parts.length > 1 && parts.every(isSite) ? parts : [cell];
}

export function holdsSite(cell: string): boolean {
  return isSite(sitesIn(cell)[0] ?? '');
}

function isSite(cell: string): boolean {
  return /[.。．]/.test(cell) && parseTarget(cell).ok;
}

/** Whether someone meant it as an address, usable or not. */
export function looksLikeAddress(cell: string): boolean {
  return /^(\S+\.\S|[a-z]+:\/|localhost\b)/i.test(cell) || isSite(cell);
}
