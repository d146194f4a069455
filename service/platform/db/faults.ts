import { errorCode } from '../../../runtime/errors';

export function isDuplicateKey(error: unknown): boolean {
  return /^(ER_DUP_ENTRY|SQLITE_CONSTRAINT_(PRIMARYKEY|UNIQUE))$/.test(errorCode(error) ?? '');
}

export function isDeadlock(error: unknown): boolean {
  return errorCode(error) === 'ER_LOCK_DEADLOCK';
}

/** The work was not done because a lock or a connection did not come free in time. */
export function isBusy(error: unknown): boolean {
  return (
    /^(ER_LOCK_|SQLITE_BUSY)/.test(errorCode(error) ?? '') ||
    (error as Partial<Error> | null)?.name === 'KnexTimeoutError'
  );
}

/** SQLite reports a full disk as an error of input or output when it meets it outside a plain write. */
export function isDiskFull(error: unknown): boolean {
  return /^(ENOSPC|EDQUOT|SQLITE_(FULL|IOERR)|ER_(DISK_FULL|RECORD_FILE_FULL|ERROR_ON_WRITE))/.test(
    errorCode(error) ?? '',
  );
}
