import type { EventDetail, RequestRow } from '../../platform/tables/requests';
import type { LockedRequest } from '../requests/locked-request';
import { enqueueMail } from '../requests/mail';
import { isScheduled, proofSeenAt } from '../series/fresh-proof';

/** Control is proven, and the request goes into the queue. */
export async function acceptProof(
  request: LockedRequest,
  changes: Partial<RequestRow>,
  evidence: EventDetail,
): Promise<void> {
  const { row } = request;
  const settled = {
    ...changes,
    control_verified_at: await proofSeenAt(request),
    control_hint: null,
    control_first_miss: null,
  };
  await request.move('queued', 'control_verified', settled, evidence);
  if (row.control_automatic === 1 && row.control_method === 'dns_txt' && !isScheduled(row))
    await enqueueMail(request, 'proof_found');
}
