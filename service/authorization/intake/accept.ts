import { canonicalHash, sha256 } from '../../../plugin/contract/hashing';
import { PROFILES } from '../../../plugin/contract/profiles';
import { DAY, HOUR, MINUTE, SECOND } from '../../../runtime/time';
import { derivedToken, mintLink } from '../links/links';
import type { Context } from '../../platform/context';
import { isDuplicateKey } from '../../platform/db/faults';
import { transact, type Transaction } from '../../platform/context/transaction';
import { isEnabled } from '../queue/kill-switch';
import { createRequest } from '../requests/create';
import type { LockedRequest } from '../requests/locked-request';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { openSeries } from '../series/open';
import { endOfDay, isSignable } from '../series/term';
import { type Acceptance, acceptanceFault, type AcceptanceFault } from './acceptance';
import { isActivated } from './activation';
import { askForConfirmation } from './confirmation-mail';
import type { Standing } from './flood';
import type { AcceptanceRow } from '../../platform/tables/intake';
import { wereOffered } from './signing-texts';
import { isLegacy, keepTermsText } from './terms';

const MAX_CLOCK_LEAD_MS = 5 * MINUTE;

export type IntakeRefusal =
  AcceptanceFault | 'disabled' | 'terms_outdated' | 'window_closed' | 'time_invalid';

export type Intake =
  | { ok: true; id: number; /** Opens the page that follows signing. */ sentToken: string }
  | { ok: false; reason: IntakeRefusal };

export async function isIntakeOpen(ctx: Context): Promise<boolean> {
  return windowEnd(ctx) > ctx.clock.local() && takesRequests(ctx);
}

async function takesRequests(ctx: Context): Promise<boolean> {
  return (await isEnabled(ctx)) && isActivated(ctx);
}

function windowEnd(ctx: Context): number {
  const end = ctx.config.authorization_end_at;
  return end === undefined ? Infinity : Date.parse(end);
}

/** Stores a signed acceptance as a request, and asks its contact to confirm it. */
export async function acceptRequest(
  ctx: Context,
  acceptance: Acceptance,
  /** Charges the visitor's quota, or throws. A repeat is free. */
  spend?: () => void,
  standing?: Standing,
): Promise<Intake> {
  const { submission, target, name, email, termsVersion } = acceptance;
  const boundRequired = !isLegacy(ctx.config, termsVersion);
  const fault = acceptanceFault(acceptance, boundRequired);
  if (fault !== null) return { ok: false, reason: fault };

  const act = canonicalHash([submission, target, name, email]);
  const sentToken = derivedToken(ctx, 'sent', act);
  const intakeKey = sha256(act);
  const existing = async (): Promise<Intake | undefined> => {
    const row = await requests(ctx.db).where({ intake_key: intakeKey }).first('id');
    return row && { ok: true, id: row.id, sentToken };
  };
  const repeat = await existing();
  if (repeat) return repeat;
  if (!(await takesRequests(ctx))) return { ok: false, reason: 'disabled' };
  if (!(await wereOffered(ctx, acceptance))) return { ok: false, reason: 'terms_outdated' };

  spend?.();
  try {
    return await transact(ctx, async (tx): Promise<Intake> => {
      const request = await storeAcceptance(tx, acceptance, intakeKey);
      if (typeof request === 'string') return { ok: false, reason: request };
      await mintLink(request, 'sent', sentToken);
      await askForConfirmation(request, standing);
      return { ok: true, id: request.row.id, sentToken };
    });
  } catch (error) {
    // The other half of a double click got there first.
    const winner = isDuplicateKey(error) ? await existing() : undefined;
    if (winner) return winner;
    throw error;
  }
}

/**
 * Stores an acceptance as an unconfirmed request, with its series if it is a standing one, and mails
 * nothing. The caller has seen to `acceptanceFault`, the kill switch and `wereOffered`.
 */
export async function storeAcceptance(
  tx: Transaction,
  acceptance: Acceptance,
  intakeKey: string,
): Promise<LockedRequest | 'window_closed' | 'time_invalid'> {
  const { ctx, db } = tx;
  const { confirmation_ttl_hours } = ctx.config;
  const { target, binding, profile, term } = acceptance;
  const boundRequired = !isLegacy(ctx.config, acceptance.termsVersion);
  const now = await ctx.clock.shared(db);
  const acceptedAt = acceptance.acceptedAt ?? now;
  if (term && !isSignable(term, acceptedAt)) return 'time_invalid';
  const lastMoment = Math.min(term ? endOfDay(term.endsOn) : Infinity, windowEnd(ctx));
  const ends = Math.min(acceptedAt + PROFILES[profile].authorizationDays * DAY, lastMoment);
  // Whole seconds, as workers are told it.
  const expiresAt = Math.floor(ends / SECOND) * SECOND;
  if (windowEnd(ctx) <= now) return 'window_closed';
  if (acceptedAt > now + MAX_CLOCK_LEAD_MS || expiresAt <= now) return 'time_invalid';

  const evidence: AcceptanceRow = {
    summary: binding?.summaryText ?? null,
    signature: acceptance.signature ?? null,
    statement: acceptance.statement ?? null,
    terms_url: acceptance.termsUrl ?? null,
    contract: acceptance.contract ?? null,
    language: acceptance.termsLanguage ?? null,
    summary_form: acceptance.summaryForm ?? null,
    origin: null,
  };
  // The policy is frozen here: later changes to the settings neither relax nor cancel a request.
  const signed = {
    target,
    twin: acceptance.twin ?? null,
    contact_name: acceptance.name,
    contact_email: acceptance.email,
    terms_version: acceptance.termsVersion,
    terms_hash: acceptance.termsSha256,
    summary_hash: binding?.summarySha256 ?? null,
    bound_required: boundRequired ? 1 : 0,
    control_required: boundRequired || !PROFILES[profile].controlWaivable ? 1 : 0,
    accepted_at: acceptedAt,
    expires_at: expiresAt,
  } satisfies Partial<RequestRow>;
  const confirmBy = Math.min(now + confirmation_ttl_hours * HOUR, expiresAt);

  if (binding) await keepTermsText(db, binding.termsText);
  const referrer = acceptance.referrer ?? null;
  const request = await createRequest(
    tx,
    {
      ...signed,
      intake_key: intakeKey,
      created_at: now,
      confirm_by: confirmBy,
      profile,
      referrer,
      language: acceptance.language ?? null,
      routine: term && acceptance.invited ? 1 : 0,
    },
    evidence,
  );
  if (term) await openSeries(request, term, Math.floor(lastMoment / SECOND) * SECOND);
  return request;
}
