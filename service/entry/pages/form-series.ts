import { FREQUENCIES, SERIES_LIMITS, type SignedTerm } from '../../../plugin/contract/series';
import { type Details, PROFILES } from '../../../plugin/contract/profiles';
import { hostOf, siteOf } from '../../../core/target';
import { mailboxOf } from '../../../core/mailbox';
import { lastDayAfter } from '../../authorization/series/term';
import { type Content, html } from '../../platform/language/html';
import type { Say } from '../../platform/language/wording';
import type { RequestRow } from '../../platform/tables/requests';
import type { SeriesRow } from '../../platform/tables/series';
import { openLink } from './open-link';
import { hiddenFields } from './parts';
import type { PageContext, Visit } from './visit';

const MONTHS = [1, 3, 6, SERIES_LIMITS.maxMonths];

/** The form's fields for regular checks, as they were sent. All are empty for a single check. */
export interface SeriesFields {
  repeat: string;
  months: string;
  /** The status link of a series, whose contact may renew it even where the form offers none. */
  renews: string;
}

export const ONCE: SeriesFields = { repeat: '', months: '', renews: '' };

export function seriesFieldsIn({ field }: Visit): SeriesFields {
  return { repeat: field('repeat'), months: field('months'), renews: field('renews') };
}

/** Passes them on to the next step. */
export function keptSeriesFields(repeat: SeriesFields): Content {
  return hiddenFields(
    Object.fromEntries(Object.entries(repeat).filter(([, value]) => value !== '')),
  );
}

export function sayMonths(say: Say, count: number): string {
  return say('form.length', { count });
}

/** The length on offer that a series was signed for. An invitation's may lie between two. */
export function monthsOf({ accepted_at }: RequestRow, { ends_on }: SeriesRow): string {
  return String(MONTHS.find((count) => lastDayAfter(accepted_at, count) >= ends_on) ?? '');
}

export function offersSeries({ config }: PageContext, { renews }: SeriesFields): boolean {
  return PROFILES[config.profile].allowsSeries && (config.offer_standing || renews !== '');
}

export function seriesInputs(ctx: PageContext, fields: SeriesFields): Content {
  if (!offersSeries(ctx, fields)) return null;
  const { say } = ctx.language;
  const { repeat, months, renews } = fields;
  const option = (value: string | number, label: string, chosen: string | number): Content =>
    html`<option value="${value}"${String(value) === String(chosen) && html` selected`}>${label}</option>`;
  return html`${keptSeriesFields({ ...ONCE, renews })}<div class="field">
<label for="ct-scan-repeat">${say('form.repeat')}</label>
<p class="muted" id="ct-scan-repeat-hint">${say('form.repeat_hint')}</p>
<select id="ct-scan-repeat" name="repeat" aria-describedby="ct-scan-repeat-hint">${option('', say('form.repeat_once'), repeat)}${FREQUENCIES.map((each) => option(each, say(`form.repeat_${each}`), repeat))}</select>
</div>
<div class="field">
<label for="ct-scan-months">${say('form.months')}</label>
<select id="ct-scan-months" name="months">${MONTHS.map((count) => option(count, sayMonths(say, count), months || SERIES_LIMITS.maxMonths))}</select>
</div>`;
}

/** Undefined for a single check, and null for terms that are not on offer to these details. */
export async function termFor(
  ctx: PageContext,
  details: Details,
  { repeat, months, renews }: SeriesFields,
): Promise<SignedTerm | null | undefined> {
  if (repeat === '') return undefined;
  const frequency = FREQUENCIES.find((known) => known === repeat);
  const count = MONTHS.find((known) => String(known) === months);
  if (!frequency || !count || !PROFILES[ctx.config.profile].allowsSeries) return null;
  if (!ctx.config.offer_standing && !(await isRenewal(ctx, details, renews))) return null;
  return { frequency, endsOn: lastDayAfter(await ctx.clock.shared(ctx.db), count) };
}

async function isRenewal(
  ctx: PageContext,
  { target, email }: Details,
  token: string,
): Promise<boolean> {
  if (token === '') return false;
  const { row, series } = await openLink(ctx, 'status', token);
  return (
    series !== undefined &&
    series.end_reason !== 'operator_revoked' &&
    row.site === siteOf(hostOf(target)) &&
    row.mailbox === mailboxOf(email)
  );
}
