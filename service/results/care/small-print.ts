import { attributionFor, isFromFeed } from '../../../core/advisories/attribution';
import { isPhp } from '../../../core/advisories/exposure';
import { isComponent, isWordPress } from '../../../core/assessment';
import { explainNotChecked } from '../../../core/checks/explain';
import type { Rule } from '../../../core/policy';
import { groupBy } from '../../../runtime/lists';
import { type Say, sayDate } from '../../platform/language/wording';
import type { CareDocument } from '../../platform/tables/care-document';
import { type Policy, sayReason } from '../policy/current';
import { TURNED_OFF } from '../policy/telling';
import type { SiteMonth } from './facts';

type SmallPrint = CareDocument['smallPrint'];

/** What the report cannot tell, what the agency left out of it, and whose data it rests on. */
export function smallPrintOf(
  say: Say,
  months: SiteMonth[],
  policy: Policy,
  feed: { attribution: string } | null,
): SmallPrint {
  const dismissed = months.reduce((sum, month) => sum + month.dismissed, 0);
  const leftOut = [
    ...policyNotes(say, months, policy),
    ...(dismissed > 0 ? [say('care.dismissed', { count: dismissed })] : []),
  ];
  return [
    { text: [say('care.limits'), ...blindSpots(say, months)].join(' '), links: [] },
    ...(leftOut.length > 0 ? [{ text: leftOut.join(' '), links: [] }] : []),
    ...credit(months, feed),
  ];
}

function blindSpots(say: Say, months: SiteMonth[]): string[] {
  const basic = months.filter(({ latest }) => latest?.basic).map(({ facts }) => facts.site);
  const full = months.flatMap(({ latest }) => (latest && !latest.basic ? latest : []));
  const withPlugins = full.filter(({ software }) => software.some(isComponent));
  const hidesVersion = full.some(
    ({ software, php, platform }) =>
      (platform.wordpress && (php.version === null || !software.some(isWordPress))) ||
      software.some(
        (item) =>
          item.version === null && (item.kind === 'core' || isComponent(item) || isPhp(item)),
      ),
  );
  const hasNoFeed = withPlugins.some(
    ({ advisories, notChecked }) =>
      !advisories?.components || notChecked.some(({ reason }) => reason === 'no_feed'),
  );
  const isCut = full.some(({ findings }) => findings.some(({ id }) => id === 'page-cut'));
  const lists = full.find(({ advisories }) => advisories?.stale)?.advisories;
  const feed = withPlugins.map(({ advisories }) => advisories?.components).find((f) => f?.stale);
  return [
    basic.length > 0 && say('care.basic', { hosts: basic }),
    hidesVersion && say('care.hidden'),
    isCut && say('report.caveat_cut'),
    hasNoFeed && say('report.caveat_no_feed'),
    lists && say('report.caveat_stale', { date: sayDate(say, lists.asOf) }),
    feed && say('report.caveat_feed_stale', { date: sayDate(say, feed.asOf) }),
  ].filter((text) => typeof text === 'string');
}

/** Every check that is off, and each rating that changed a finding of these sites. */
function policyNotes(say: Say, months: SiteMonth[], { rules }: Policy): string[] {
  const rated = new Set(months.flatMap((month) => month.rated));
  const told = [...rules].filter(([id, { rating }]) => rating === 'off' || rated.has(id));
  const isShipped = ([, { reason }]: [string, Rule]): boolean => 'shipped' in reason;
  const optional = told.filter(isShipped).length;
  const alike = groupBy(
    told.filter((each) => !isShipped(each)).sort(([a], [b]) => (a < b ? -1 : 1)),
    ([, rule]) => JSON.stringify(rule),
  );
  const own = [...alike.values()].flatMap((same) =>
    same.slice(0, 1).map(([, rule]) => {
      const checks = same.map(([id]) => explainNotChecked({ id, reason: TURNED_OFF }, say).check);
      const values = { checks, reason: sayReason(say, rule) };
      return rule.rating === 'off'
        ? say('care.policy_off', values)
        : say('care.policy_rated', { ...values, rating: say(`report.severity_${rule.rating}`) });
    }),
  );
  return [...own, ...(optional > 0 ? [say('care.policy_optional', { count: optional })] : [])];
}

/** The feed's notices, and for each plugin a link to the record of its worst flaw. */
function credit(months: SiteMonth[], feed: { attribution: string } | null): SmallPrint {
  const findings = months.flatMap(({ listed }) => listed).filter(isFromFeed);
  const text = attributionFor(findings, feed);
  const links = findings.flatMap(({ subject = '', references = [] }) =>
    references.slice(0, 1).map(({ url }) => [url, { label: subject, url }] as const),
  );
  return text === null ? [] : [{ text, links: [...new Map(links).values()] }];
}
