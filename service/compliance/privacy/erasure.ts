import { randomHex } from '../../../plugin/contract/hashing';
import type { ErasurePlan, ErasurePreview, ErasureReceipt } from '../../../plugin/contract/privacy';
import type { Progress } from '../../../runtime/progress';
import { isoTime, MINUTE } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { demandMayAct } from '../../platform/journal/guard';
import { ActionRefusal } from '../../platform/refusal';
import { invitations } from '../../platform/tables/invitations';
import { requests } from '../../platform/tables/requests';
import type { AnyTable } from '../../platform/tables/table';
import { personalOf, rowsOf } from '../removal/reach';
import { eraseLocally } from './erase-subject';
import { applyPending } from './pending';
import { planErasure } from './plan';
import { planWithProviders, providersInOrder } from './providers';
import { type Order, seal, unseal } from './sealed';
import { otherSpellings, subjectOf } from './subject';
import { phrased } from '../../platform/language/phrased';

const TOKEN_LIFE_MS = 15 * MINUTE;

/** Writes nothing. */
export async function previewErasure(ctx: Context, typed: string): Promise<ErasurePreview> {
  const call = { subject: subjectOf(typed), request_id: `erase_${randomHex(32)}` };
  await demandMayAct(ctx);
  // Before the plan, so that the token never covers more than the plan shows.
  const newest = await newestOf(ctx, call.subject);
  const plan = await planErasure(ctx, call.subject);
  const previewed = { ...newest, held: heldIn(plan) };
  const { providers, plannedAt } = await planWithProviders(ctx, call);
  const expiresAt = (await ctx.clock.shared(ctx.db)) + TOKEN_LIFE_MS;
  return {
    ...plan,
    other_spellings: await otherSpellings(ctx.db, call.subject),
    confirm_token: seal(ctx, 'token', { ...call, plannedAt, expiresAt, previewed }),
    expires_at: isoTime(expiresAt),
    request_id: call.request_id,
    providers,
  };
}

/** Erases here first, then at each provider. Repeating it is safe. */
export async function confirmErasure(
  ctx: Context,
  token: string,
  progress?: Progress,
): Promise<ErasureReceipt> {
  const order = unseal(ctx, 'token', token.trim());
  if (order === undefined) {
    const message = phrased('refusal.not_token_installation');
    throw new ActionRefusal('token_invalid', message, 'confirm_token');
  }
  if (order.expiresAt <= (await ctx.clock.shared(ctx.db))) {
    const message = phrased('refusal.preview_over_minutes');
    throw new ActionRefusal('token_expired', message, 'confirm_token');
  }
  const plan = await planErasure(ctx, order.subject);
  await demandAsPreviewed(ctx, order, plan);
  const names = providersInOrder(ctx).map(({ name }) => name);
  await eraseLocally(ctx, order, { providers: names, progress });
  const providers = await applyPending(ctx, order);
  return {
    ...plan,
    request_id: order.request_id,
    providers,
    complete: providers.every(({ status }) => status === 'applied'),
  };
}

/** It may do less than its preview, as when it is repeated, and never more. */
async function demandAsPreviewed(ctx: Context, order: Order, plan: ErasurePlan): Promise<void> {
  const { previewed, subject } = order;
  if (previewed === undefined) return;
  const { lastRequest, lastInvitation } = await newestOf(ctx, subject);
  const held = new Set(heldIn(plan));
  const news = [
    lastRequest > previewed.lastRequest && 'request',
    lastInvitation > previewed.lastInvitation && 'invitation',
    previewed.held.some((id) => !held.has(id)) && 'hold',
  ].find(Boolean);
  if (!news) return;
  const message = phrased('refusal.since_preview_nothing', { news });
  throw new ActionRefusal('preview_outdated', message, 'confirm_token');
}

async function newestOf(
  ctx: Context,
  mailbox: string,
): Promise<{ lastRequest: number; lastInvitation: number }> {
  const lastOf = async (table: AnyTable): Promise<number> => {
    const rows = rowsOf({ ctx, db: ctx.db }, personalOf(table), { mailbox });
    return (await rows.orderBy('id', 'desc').first<{ id: number } | undefined>('id'))?.id ?? 0;
  };
  return { lastRequest: await lastOf(requests), lastInvitation: await lastOf(invitations) };
}

function heldIn({ kept }: ErasurePlan): number[] {
  return kept.filter(({ as }) => as === 'held').map(({ id }) => id);
}
