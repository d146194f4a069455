import { defaultTwin, isProfileId } from '../../../plugin/contract/profiles';
import type { RequestRow } from '../../platform/tables/requests';
import type { SeriesRow } from '../../platform/tables/series';
import { monthsOf, ONCE, offersSeries } from './form-series';
import { detailsPage } from './form-views';
import type { Page } from './layout';
import type { PageContext } from './visit';

/** The form's first step with all that was chosen for an earlier request. `renews` is its status link. */
export function formAgain(
  ctx: PageContext,
  { row, series }: { row: RequestRow; series: SeriesRow | undefined },
  message: string,
  renews = '',
): Page {
  const typed = { website: row.target, name: row.contact_name, email: row.contact_email };
  const couldHaveTwin = isProfileId(row.profile) && defaultTwin(row.target, row.profile) !== null;
  const repeat = series
    ? { repeat: series.frequency, months: monthsOf(row, series), renews }
    : ONCE;
  const isOnlyOnce = series !== undefined && !offersSeries(ctx, repeat);
  return detailsPage(ctx, typed, {
    message: isOnlyOnce ? `${message} ${ctx.language.say('form.repeat_unavailable')}` : message,
    repeat,
    kept: { exact: couldHaveTwin && row.twin === null },
  });
}
