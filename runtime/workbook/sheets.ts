import type { Row } from '../rows';

export const WORKBOOK_LIMITS = {
  unpackedBytes: 50 * 2 ** 20,
  /** From A1 to the last filled row and column of each sheet, added up. */
  cells: 3_000_000,
  /** A workbook stores a text once, however many cells show it. */
  characters: 20_000_000,
  seconds: 30,
} as const;

export interface Sheet {
  name: string;
  isHidden: boolean;
  /** Those that are not empty, all of one width. */
  rows: Row[];
  /** It is past the limits, and was not read. */
  isOversized: boolean;
}

export type WorkbookFault = 'password' | 'xls' | 'other_format' | 'damaged' | 'too_large';

export type Workbook = { sheets: Sheet[] } | { fault: WorkbookFault };
