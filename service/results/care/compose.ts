import { setImmediate as giveWay } from 'node:timers/promises';
import { creditsOf } from '../../../core/advisories/data';
import { isSerious } from '../../../core/assessment';
import { inChunks } from '../../../runtime/lists';
import { DAY } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import type { Language } from '../../platform/language/languages';
import type { Say } from '../../platform/language/wording';
import type { CareDocument } from '../../platform/tables/care-document';
import { currentData } from '../advisories/current';
import { currentPolicy } from '../policy/current';
import { judgeFor } from '../review/judge';
import { catchUp } from '../sites/catch-up';
import { Matcher } from '../sites/matcher';
import { checksToJudge, siteMonthOf, type SiteMonth } from './facts';
import { type Bounds, monthBounds } from './month';
import { readRecords } from './records';
import { smallPrintOf } from './small-print';
import { sayTitle } from './topics';
import { unknownsOf, wordCare } from './words';

const AT_A_TIME = 100;

export interface CareClient {
  mailbox: string;
  name: string;
  language: Language;
  /** As in `requests.site`. */
  sites: string[];
}

/** Why a person should look at a report before it goes out. */
export interface Hold {
  site: string;
  reason: 'serious_finding' | 'serious_now' | 'gap';
  text: string;
}

export interface Composed<Client> {
  client: Client;
  /** Without its logo and note. */
  document: CareDocument;
  /** The same in each language, but for their words. */
  holds: (say: Say) => Hold[];
}

/**
 * Each client's report for a month (`YYYY-MM`), from that mailbox's own checks, in the clients' order.
 * That of a month which is over is the same each time, until advisories, policy or decisions change.
 * Never call this inside a transaction: it brings Sites up to date first.
 */
export async function composeCare<Client extends CareClient>(
  ctx: Context,
  month: string,
  clients: readonly Client[],
): Promise<Composed<Client>[]> {
  const { config, db } = ctx;
  const { from, to } = monthBounds(month);
  const now = await ctx.clock.shared(db);
  if (now < from) throw new RangeError(`${month} has not begun.`);
  const covered = { from, to: Math.min(to, (Math.floor(now / DAY) + 1) * DAY) };
  await catchUp(ctx);
  const matcher = new Matcher(await currentData(ctx), Math.min(now, to - 1));
  const policy = await currentPolicy(db);
  const feed = creditsOf(matcher.data);

  const composed: Composed<Client>[] = [];
  for (const some of inChunks([...clients], AT_A_TIME)) {
    const months = await monthsOf(ctx, matcher, covered, some);
    for (const client of some) {
      const own = months.splice(0, client.sites.length);
      const document = wordCare(client.language, {
        agency: config,
        client: client.name,
        month,
        covered,
        sites: own.map(({ facts }) => facts),
        smallPrint: smallPrintOf(client.language.say, own, policy, feed),
      });
      const holds = (say: Say): Hold[] => own.flatMap((each) => holdsOf(say, each, month));
      composed.push({ client, document, holds });
    }
  }
  return composed;
}

async function monthsOf(
  ctx: Context,
  matcher: Matcher,
  covered: Bounds,
  clients: CareClient[],
): Promise<SiteMonth[]> {
  const signers = clients.flatMap(({ mailbox, sites }) =>
    sites.toSorted().map((site) => ({ mailbox, site })),
  );
  const months: SiteMonth[] = [];
  for (const some of inChunks(signers, AT_A_TIME)) {
    // SQLite answers without ever letting other requests in.
    await giveWay();
    const records = await readRecords(ctx, matcher, covered, some);
    const checks = records.flatMap((record) => checksToJudge(record, covered));
    const judge = await judgeFor(ctx, checks);
    for (const record of records) months.push(siteMonthOf(record, covered, judge, ctx.config));
  }
  return months;
}

function holdsOf(say: Say, { facts, isSeriousNow }: SiteMonth, month: string): Hold[] {
  const { site } = facts;
  const unended = facts.troubles.filter(({ end }) => end === 'unconfirmed');
  const holds = [...facts.open.filter(isSerious), ...unended].map((finding): Hold => {
    const text = say('care.hold_serious', { title: sayTitle(say, finding) });
    return { site, reason: 'serious_finding', text };
  });
  // A calm report on last month must not reach someone whose site has been hacked since.
  if (holds.length === 0 && isSeriousNow)
    holds.push({ site, reason: 'serious_now', text: say('care.hold_serious_now') });
  for (const [phrase, values] of unknownsOf(say, facts, month))
    holds.push({ site, reason: 'gap', text: say(phrase, { ...values, hosts: site }) });
  return holds;
}
