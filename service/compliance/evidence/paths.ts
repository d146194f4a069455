import { extname } from 'node:path';
import type { FileRow } from '../../platform/tables/drafts';
import type { RequestRow } from '../../platform/tables/requests';

// Where things are in a bundle. No path holds text that a user chose.

export const SUMMARY = 'summary.html';

export function tryPath({ id }: RequestRow, name: string): string {
  return `request-${id}/${name}`;
}

export function authorityPath(row: RequestRow, file: FileRow, index: number): string {
  return tryPath(row, `authority-${index + 1}${extname(file.disk_name)}`);
}

export function reportPath(row: RequestRow, revision: number, format: 'pdf' | 'json'): string {
  return tryPath(row, `report-${revision}.${format}`);
}

export function carePath(row: RequestRow, month: string, format: 'pdf' | 'json'): string {
  return tryPath(row, `care-${month}.${format}`);
}
