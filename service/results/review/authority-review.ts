import type { AdminAnswer } from '../../../plugin/contract/admin-routes';
import { profileOf } from '../../../plugin/contract/profiles';
import { DAY, isoTime } from '../../../runtime/time';
import { attachFiles } from '../drafts/attach';
import type { DraftRef } from '../drafts/drafts';
import { ActionRefusal } from '../../platform/refusal';
import { signedHosts } from '../../authorization/requests/hosts';
import { isLive } from '../../authorization/requests/liveness';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { awaitsProof } from '../../authorization/requests/states';
import { seriesOf } from '../../authorization/series/row';
import { runAfterPause } from '../../authorization/series/runs';
import { toJson } from '../../platform/tables/columns';
import { dropOwnLook, isCheckAsked } from '../../authorization/control/request-check';
import { findRequest } from '../../authorization/requests/row';
import { withRequest } from '../../authorization/requests/with-request';
import type { Context } from '../../platform/context';
import { inTurns } from '../../platform/db/turns';
import { phrased } from '../../platform/language/phrased';

const IN_ONE_TURN = 20;
const EVIDENCE_LENGTH = { min: 20, max: 1000 };

/** A person vouches for the customer's authority over the site, in place of a published proof. */
export async function reviewAuthority(
  named: LockedRequest,
  review: { evidence: string; reviewer: string; draft?: DraftRef | undefined },
): Promise<void> {
  const evidence = checkedEvidence(review.evidence);
  // Any request of a paused series stands for its next run.
  const { series_id } = named.row;
  const request = (series_id !== null && (await runAfterPause(named.tx, series_id))) || named;
  const { row, now } = request;
  const { id } = row;
  if (!awaitsProof(row, now)) {
    throw new ActionRefusal(
      'not_awaiting_control',
      phrased('refusal.request_only_request', { id, state: row.state }),
    );
  }
  if (row.control_state === 'checking' && isCheckAsked(row)) {
    throw new ActionRefusal('check_in_flight', phrased('refusal.check_request_under', { id }));
  }
  if (!(await isLive(request))) {
    throw new ActionRefusal(
      'authorization_changed',
      phrased('refusal.signed_evidence_request', { id }),
    );
  }
  await dropOwnLook(request);
  const { reviewer } = review;
  const method = 'manual_review';
  const control_evidence = toJson({
    method,
    evidence,
    reviewer,
    target: row.target,
    at: isoTime(now),
    valid_until: isoTime(await validUntil(request)),
  });
  await request.move(
    'queued',
    'authority_reviewed',
    {
      control_method: method,
      control_verified_at: now,
      control_evidence,
      control_hint: null,
      control_first_miss: null,
      proven_hosts: signedHosts(row).join(' '),
    },
    { by: reviewer },
  );
  await attachFiles(named, 'authority', `authority:${id}`, review.draft);
}

/** A further check lapses within the hour. A review that happens to meet one lasts as long as any other. */
async function validUntil({ tx, row }: LockedRequest): Promise<number> {
  const series = row.further === 1 ? await seriesOf(tx.db, row) : undefined;
  if (series === undefined) return row.expires_at;
  return Math.min(row.created_at + (profileOf(row)?.authorizationDays ?? 0) * DAY, series.ends_at);
}

/** One review for many. Each site gets it as its own evidence, or is refused alone. */
export async function reviewSites(
  ctx: Context,
  ids: number[],
  review: { evidence: string; reviewer: string },
): Promise<AdminAnswer<'reviewSites'>> {
  checkedEvidence(review.evidence);
  const outcome: AdminAnswer<'reviewSites'> = { reviewed: [], left_out: [] };
  await inTurns([...new Set(ids)], IN_ONE_TURN, async (some) => {
    for (const id of some) {
      try {
        await withRequest(ctx, id, (request) => reviewAuthority(request, review));
        outcome.reviewed.push(id);
      } catch (error) {
        if (!(error instanceof ActionRefusal)) throw error;
        const site = (await findRequest(ctx.db, id))?.site ?? '';
        outcome.left_out.push({
          id,
          site,
          code: error.reason,
          message: error.said(ctx.languages.operator.say),
        });
      }
    }
  });
  return outcome;
}

function checkedEvidence(typed: string): string {
  const evidence = typed.trim();
  const { length } = Array.from(evidence);
  if (length < EVIDENCE_LENGTH.min || length > EVIDENCE_LENGTH.max) {
    throw new ActionRefusal(
      'evidence_invalid',
      phrased('refusal.describe_evidence_characters', {
        min: EVIDENCE_LENGTH.min,
        max: EVIDENCE_LENGTH.max,
        length,
      }),
      'evidence',
    );
  }
  return evidence;
}
