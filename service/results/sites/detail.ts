import {
  isTrouble,
  sayFound,
  sayReferences,
  sortFindings,
  titleOf,
} from '../../../core/checks/explain';
import { wasOnPages } from '../../../core/changes';
import { shownDomain } from '../../../core/domain/observed';
import { ruleFor } from '../../../core/policy';
import { SITE_FINDING_STATES, type SiteDetail } from '../../../plugin/contract/sites';
import { isSiteResult } from '../../../plugin/contract/result-kind';
import { isoTime } from '../../../runtime/time';
import { sitePrefix } from '../../authorization/requests/search';
import { adviseNow, currentData } from '../advisories/current';
import type { Context } from '../../platform/context';
import { domainIn } from '../../authorization/queue/earlier-domain';
import { findingsOf } from '../../authorization/queue/results';
import { ActionRefusal } from '../../platform/refusal';
import { shownSeries } from '../../authorization/series/row';
import { currentPolicy } from '../policy/current';
import { checksOff, sayRated } from '../policy/telling';
import { sayNotChecked } from '../report/not-checked';
import { closingOf, dismissalsAt, isAcceptance, isClosedAtSite } from '../review/dismissals';
import { startedSeries } from './derive';
import { openOf, summariesOf } from './list';
import { adviceOn, shownTrouble } from './troubles';
import {
  siteFindings,
  type SiteRow,
  siteRuns,
  sites,
  siteSoftware,
} from '../../platform/tables/sites';
import { creditsOf } from '../../../core/advisories/data';
import { attributionFor } from '../../../core/advisories/attribution';
import { phrased } from '../../platform/language/phrased';

/** `typed` may be any address on the site. */
export async function findSite({ db }: Context, typed: string): Promise<SiteRow> {
  const site = sitePrefix(typed.trim().toLowerCase()).replace(/\.$/, '');
  const row = await sites(db).where({ site }).first();
  if (row === undefined) throw noSuchSite(site);
  return row;
}

function noSuchSite(site: string): ActionRefusal {
  return new ActionRefusal('site_not_found', phrased('refusal.no_entry_site', { site }));
}

export async function showSite(ctx: Context, typed: string): Promise<SiteDetail> {
  const { db } = ctx;
  const { say } = ctx.languages.operator;
  const now = await ctx.clock.shared(db);
  const row = await findSite(ctx, typed);
  const { site } = row;
  const [summary] = await summariesOf(ctx, [site], now);
  if (summary === undefined) throw noSuchSite(site);
  const own = { site_id: row.id };
  const [rows, software, runs, series, dismissals] = await Promise.all([
    siteFindings(db).where(own).orderBy('identity'),
    siteSoftware(db).where(own).orderBy(['kind', 'name']),
    siteRuns(db).where(own).orderBy(['at', 'request_id']),
    startedSeries(db, [site]),
    dismissalsAt(db, [site]),
  ]);
  const findings = sortFindings(rows.map((each) => ({ ...each, id: each.finding })));
  const troubleRank = (each: (typeof findings)[number]): number =>
    isTrouble(each) ? each.carried : 2;
  findings.sort(
    (a, b) =>
      SITE_FINDING_STATES.indexOf(a.state) - SITE_FINDING_STATES.indexOf(b.state) ||
      troubleRank(a) - troubleRank(b),
  );
  const { rules } = await currentPolicy(db);
  const off = checksOff(
    say,
    rules,
    findings.filter(({ state }) => state === 'open'),
  );
  const unchecked = await notChecked(ctx, row.assessed_id, now);
  const acceptance = dismissals.find(isAcceptance);
  return {
    ...summary,
    findings: findings.map((finding) => {
      const { id, subject, severity, state, request_id } = finding;
      const found = siteFindings.read(finding, 'found');
      const { fixedIn } = found;
      const rule = ruleFor(rules, found);
      const closing =
        state === 'dismissed' && closingOf(dismissals.filter(isClosedAtSite), request_id, found);
      return {
        key: finding.identity,
        id,
        subject: subject || null,
        title: titleOf({ id, subject }, say),
        severity,
        evidence: sayFound(found, say),
        references: sayReferences(found, say),
        fixed_in: fixedIn ?? null,
        on_pages: wasOnPages(found),
        advice: isTrouble({ id, severity }) ? adviceOn(id, site, say) : null,
        state,
        since: isoTime(finding.since),
        seen_at: isoTime(finding.seen_at),
        request_id,
        carried: finding.carried === 1,
        fixed_at: isoTime(finding.fixed_at),
        policy: rule?.rating === severity ? sayRated(say, rule, found.severity) : null,
        closed: closing ? { by: closing.decided_by, at: isoTime(closing.decided_at) } : null,
      };
    }),
    attribution: attributionFor(findings, creditsOf(await currentData(ctx))),
    accepted: acceptance
      ? {
          by: acceptance.decided_by,
          at: isoTime(acceptance.decided_at),
          request_id: acceptance.made_in,
        }
      : null,
    domain: await domainOf(ctx, row),
    not_checked: [
      ...unchecked.filter(({ id }) => !off.some((each) => each.id === id)),
      ...off.map(({ id, check, why }) => ({ id, check, why })),
    ],
    software: software.map(({ kind, name, version, seen_at }) => ({
      kind,
      name,
      version: version || null,
      seen_at: isoTime(seen_at),
    })),
    history: runs.map((run) => ({
      request_id: run.request_id,
      at: isoTime(run.at),
      result: run.result,
      reason: run.reason,
      trouble: shownTrouble(run, say),
      open: openOf(run),
    })),
    authorizations: series.map((each) => ({
      ...shownSeries(each, now),
      contact_name: each.contact_name,
      contact_email: each.contact_email,
    })),
  };
}

/** The latest check looks the domain up even where it cannot read the page, unless it fails outright. */
async function domainOf(ctx: Context, row: SiteRow): Promise<SiteDetail['domain']> {
  for (const id of new Set([row.request_id, row.assessed_id])) {
    const facts = id === null ? undefined : await domainIn(ctx, ctx.db, id);
    if (facts) return shownDomain(facts);
  }
  return null;
}

async function notChecked(
  { db, config, languages }: Context,
  id: number | null,
  now: number,
): Promise<SiteDetail['not_checked']> {
  const result = id === null ? null : (await findingsOf(db, id))?.result;
  if (!isSiteResult(result)) return [];
  const advised = await adviseNow({ config, db }, result.assessment, now);
  return sayNotChecked(languages.operator.say, advised).map(({ id, check, why }) => ({
    id,
    check,
    why,
  }));
}
