import { challengeRecordName, recordNames, safeRecordName } from '../../../plugin/contract/control';
import { profileOf } from '../../../plugin/contract/profiles';
import type { RequestRow } from '../../platform/tables/requests';
import { recordHost } from '../requests/hosts';
import type { LockedRequest } from '../requests/locked-request';
import { findRequest } from '../requests/row';
import { isScheduled } from '../series/fresh-proof';
import { seriesOf } from '../series/row';
import { isWatchOver } from './watch';

// A subdomain's record may stand at either of two names, and the terms allow one query for each
// look. So a miss at one name is followed by a look of our own at the other, where we may make one.

/** The basic protocol knows only the name below the host, and a basic worker may get this profile. */
function hasBothNames(row: RequestRow): boolean {
  return profileOf(row)?.looksUnasked === true;
}

/** The name that the customer is told to publish. */
export function shownRecordName(row: RequestRow): string {
  return (hasBothNames(row) ? safeRecordName : challengeRecordName)(recordHost(row));
}

/** The name that the next look in the DNS asks for. */
export async function nextRecordName(request: LockedRequest): Promise<string> {
  const { row } = request;
  const [below, safe] = [challengeRecordName(recordHost(row)), shownRecordName(row)];
  if (isSecondLook(row)) return row.control_record === below ? safe : below;
  if (isScheduled(row)) return (await nameLastFound(request)) ?? below;
  return row.control_state === 'requested' && row.control_record === safe ? safe : below;
}

/** Where no look of our own would follow, the name that the customer must be able to ask for instead. */
export function otherRecordName(row: RequestRow, now: number): string | undefined {
  const below = challengeRecordName(recordHost(row));
  return isWatchOver(row, now) && below !== shownRecordName(row) ? below : undefined;
}

export function isSecondLook(row: RequestRow): boolean {
  return row.control_first_miss !== null;
}

/** Whether the look that has just missed is followed by one at the other name. */
export function hasSecondLook({ row, now }: LockedRequest, gotAnswer: boolean): boolean {
  const isForStaff = row.staff_look !== null && profileOf(row)?.looksForStaff === true;
  return (
    row.control_method === 'dns_txt' &&
    row.control_record !== null &&
    !isSecondLook(row) &&
    hasBothNames(row) &&
    recordNames(recordHost(row)).length > 1 &&
    // Before a scheduled check, the terms put ten minutes after a look that got no answer.
    (isScheduled(row) ? gotAnswer : isForStaff || !isWatchOver(row, now))
  );
}

async function nameLastFound({ tx, row }: LockedRequest): Promise<string | null | undefined> {
  const series = await seriesOf(tx.db, row);
  if (series?.proof_method !== 'dns_txt' || series.proven_by === null) return null;
  return (await findRequest(tx.db, series.proven_by))?.control_record;
}
