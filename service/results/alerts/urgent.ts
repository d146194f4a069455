import type { Knex } from 'knex';
import { sortFindings, titleOf } from '../../../core/checks/explain';
import type { AdminAnswer } from '../../../plugin/contract/admin-routes';
import type { UrgentSite } from '../../../plugin/contract/alerts';
import { profileOf } from '../../../plugin/contract/profiles';
import { groupBy } from '../../../runtime/lists';
import { isoTime } from '../../../runtime/time';
import { staffAddress } from '../../authorization/intake/activation';
import type { Context } from '../../platform/context';
import { foreignText } from '../../platform/language/blocks';
import { requests } from '../../platform/tables/requests';
import { siteFindings, sites } from '../../platform/tables/sites';
import { unlessDamaged } from '../../platform/tables/damaged';
import { nextStep } from './letter';

type Need = UrgentSite['need'];

interface Row {
  id: number;
  site: string;
  series_id: number;
  trouble: string | null;
  proof_lost_at: number | null;
  suspension: string | null;
  need: Need;
}

const NEEDS: Need[] = ['trouble', 'finding', 'paused'];
const NEED = `case when trouble is not null then 'trouble'
  when critical + high > 0 then 'finding' else 'paused' end`;

/** Of the sites in care. Call `catchUp` first. */
export async function urgentSites(
  ctx: Context,
  limit: number,
): Promise<Omit<AdminAnswer<'urgentSites'>, 'behind'>> {
  const { db } = ctx;
  const now = await ctx.clock.shared(db);
  const byNeed = groupBy(await inNeed(db, now), ({ need }) => need);
  const of = (need: Need): Row[] => byNeed.get(need) ?? [];
  return {
    now: isoTime(now),
    counts: {
      trouble: of('trouble').length,
      finding: of('finding').length,
      paused: of('paused').length,
    },
    items: await described(
      ctx,
      NEEDS.flatMap((need) => of(need).slice(0, limit)),
      now,
    ),
    alerts_to: staffAddress(ctx) ?? null,
  };
}

async function inNeed(db: Knex, now: number): Promise<Row[]> {
  return sites(db)
    .join('series', 'series.request_id', 'sites.series_id')
    .whereNull('ended_at')
    .where('ends_at', '>', now)
    .whereRaw('(critical + high > 0 or proof_lost_at is not null)')
    .orderBy('weight', 'desc')
    .orderBy('site')
    .select<Row[]>(
      'id',
      'site',
      'series_id',
      'trouble',
      'proof_lost_at',
      'suspension',
      db.raw(`${NEED} as need`),
    );
}

async function described(ctx: Context, rows: Row[], now: number): Promise<UrgentSite[]> {
  const { db } = ctx;
  const { say } = ctx.languages.operator;
  const [open, signed] = await Promise.all([
    siteFindings(db)
      .whereIn(
        'site_id',
        rows.map(({ id }) => id),
      )
      .whereIn('severity', ['critical', 'high']),
    requests(db)
      .whereIn(
        'id',
        rows.map(({ series_id }) => series_id),
      )
      .select('id', 'profile'),
  ]);
  const serious = open.flatMap((row) => (row.state === 'open' ? { ...row, id: row.finding } : []));
  const findings = groupBy(sortFindings(serious), ({ site_id }) => site_id);
  const allowFurther = signed
    .filter((row) => profileOf(row)?.furtherChecksADay)
    .map(({ id }) => id);

  return rows.map(({ id, site, need, series_id, trouble, proof_lost_at, suspension }) => {
    const own = findings.get(id) ?? [];
    const worst = own.find((each) => each.id === trouble) ?? own[0];
    const found = worst && unlessDamaged(ctx.log, () => siteFindings.read(worst, 'found'));
    const can_recheck = allowFurther.includes(series_id);
    const pausedStep = can_recheck ? 'alert.step_paused' : 'alert.step_paused_client';
    const steps = [
      worst && found && nextStep(say, found, site),
      proof_lost_at !== null && say(suspension === null ? pausedStep : 'proofs.suspended_mail'),
    ];
    return {
      site,
      need,
      finding: worst
        ? { id: worst.id, title: foreignText(titleOf(worst, say)), severity: worst.severity }
        : null,
      more: Math.max(0, own.length - 1),
      since: isoTime(worst?.since ?? proof_lost_at ?? now),
      next_step: steps.filter(Boolean).join(' '),
      can_recheck,
    };
  });
}
