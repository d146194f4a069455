import { isSerious } from '../../../core/assessment';
import { dayOf } from '../../../core/day';
import { readableHost } from '../../../core/readable-host';
import type { Config } from '../../../runtime/config';
import { groupBy } from '../../../runtime/lists';
import type { Language } from '../../platform/language/languages';
import {
  type Phrase,
  type Say,
  sayDate,
  sayMonth,
  sayNumber,
  type Values,
} from '../../platform/language/wording';
import type { CareDocument, Chart, DayMark, SiteFacts } from '../../platform/tables/care-document';
import { type Bounds, monthBounds } from './month';
import { sayDay, topicsOf } from './topics';
import { totalsOf } from './totals';

export interface CareSources extends Pick<CareDocument, 'month' | 'sites' | 'smallPrint'> {
  agency: Pick<Config, 'organization' | 'reply_to'>;
  client: string;
  /** The month, or as much of it as has passed. */
  covered: Bounds;
}

const LEGEND: DayMark[] = ['read', 'trouble', 'unread', 'none'];

/** Puts the facts into words. */
export function wordCare(language: Language, sources: CareSources): CareDocument {
  const { say } = language;
  const { agency, client, month, covered, sites, smallPrint } = sources;
  const until = dayOf(covered.to - 1);
  const named = { month: sayMonth(say, covered.from), count: sites.length };
  const host = sites[0]?.site ?? '';
  const isWhole = covered.to === monthBounds(month).to;
  return {
    format: 1,
    month,
    until,
    language: language.tag,
    direction: language.direction,
    title: say('care.title'),
    dateline: isWhole
      ? named.month
      : say('care.so_far', { ...named, date: sayDay(say, until, month) }),
    agency: {
      name: agency.organization,
      contact: agency.reply_to ? say('common.contact', { email: agency.reply_to }) : null,
      logo: null,
    },
    name: sites.length === 1 ? readableHost(host) : client,
    subject: say('care.subject', { ...named, host }),
    greeting: say('care.greeting', { ...named, name: client }),
    ...headlineOf(say, sites, named.month),
    note: { title: say('care.note'), text: null },
    figures: figuresOf(say, sites),
    chart: chartOf(say, sites, covered),
    remarks: remarksOf(say, sites, month),
    topics: topicsOf(say, sites, month, until),
    smallPrint,
    sites,
  };
}

/** The worst that is true. What is unknown goes before anything that could sound like "all is well". */
function headlineOf(
  say: Say,
  sites: SiteFacts[],
  month: string,
): Pick<CareDocument, 'tone' | 'headline'> {
  const open = sites.flatMap((site) => site.open);
  const serious = open.filter(isSerious);
  const unread = sites.filter(({ endsRead }) => !endsRead);
  const troubles = sites.flatMap((site) => site.troubles);
  const choices: [boolean, CareDocument['tone'], Phrase, Values?][] = [
    [serious.length > 0, 'urgent', 'care.headline_serious', { count: serious.length }],
    [sites.every(({ checks }) => checks === 0), 'advised', 'care.headline_unchecked', { month }],
    [
      unread.length > 0,
      'advised',
      'care.headline_unread',
      { count: unread.length, host: unread[0]?.site ?? '' },
    ],
    [troubles.some(({ end }) => end !== 'fixed'), 'advised', 'care.headline_unconfirmed'],
    [troubles.length > 0, 'neutral', 'care.headline_over', { month }],
    [sites.some(({ gaps, cleared }) => gaps.length + cleared > 0), 'advised', 'care.headline_gap'],
    [open.length > 0, 'neutral', 'care.headline_open', { count: open.length }],
  ];
  const [, tone = 'neutral', phrase = 'care.headline_quiet', values] =
    choices.find(([isTrue]) => isTrue) ?? [];
  return { tone, headline: say(phrase, values) };
}

function figuresOf(say: Say, sites: SiteFacts[]): CareDocument['figures'] {
  const totals = totalsOf(sites);
  return (['checks', 'read', 'updates', 'closed'] as const).map((name) => ({
    value: sayNumber(say, totals[name]),
    label: say(`care.figure_${name}`, { count: totals[name] }),
  }));
}

function chartOf(say: Say, sites: SiteFacts[], { from, to }: Bounds): Chart {
  const end = (at: number): string => sayDate(say, at, { day: 'numeric', month: 'long' });
  return {
    first: end(from),
    last: end(to - 1),
    rows: sites.map(({ site, checks, read, days }) => ({
      label: sites.length === 1 ? say('care.chart') : readableHost(site),
      text: sites.length === 1 ? '' : say('care.chart_checks', { count: checks, read }),
      description: say(
        'care.chart_days',
        Object.fromEntries(LEGEND.map((mark) => [mark, days.filter((day) => day === mark).length])),
      ),
      days,
    })),
    legend: LEGEND.filter((mark) => sites.some(({ days }) => days.includes(mark))).map((mark) => ({
      mark,
      label: say(`care.mark_${mark}`),
    })),
  };
}

type Remark = [Phrase, Values];

/** Where the checks leave part of a site's month unknown. */
export function unknownsOf(say: Say, site: SiteFacts, month: string): Remark[] {
  const day = (date: string): string => sayDay(say, date, month);
  const isInTrouble = site.days.findLast((mark) => mark !== 'none') === 'trouble';
  return [
    ...site.gaps.map(({ from, to }): Remark => ['care.gap', { from: day(from), to: day(to) }]),
    ...remarkIf(site.cleared > 0, 'care.cleared', { count: site.cleared }),
    ...remarkIf(
      !site.endsRead && site.cleared === 0 && !isInTrouble,
      site.checks > 0 ? 'care.unread' : 'care.unchecked',
      {},
    ),
  ];
}

/** One sentence for all the sites of which it is true. */
function remarksOf(say: Say, sites: SiteFacts[], month: string): string[] {
  const on = (phrase: Phrase, date: string | null): Remark[] =>
    date === null ? [] : [[phrase, { date: sayDay(say, date, month) }]];
  const all = sites.flatMap((facts) =>
    [
      ...on('care.began', facts.began),
      ...on('care.ended', facts.ended),
      ...unknownsOf(say, facts, month),
      ...remarkIf(facts.blips > 0, 'care.blips', { count: facts.blips }),
    ].map((remark) => ({ remark, site: facts.site })),
  );
  const sentences = [...groupBy(all, ({ remark }) => JSON.stringify(remark)).values()].flatMap(
    (same) =>
      same
        .slice(0, 1)
        .map(({ remark: [phrase, values] }) =>
          say(phrase, { ...values, hosts: same.map(({ site }) => site) }),
        ),
  );
  return sentences.length > 0 ? [sentences.join(sites.length === 1 ? ' ' : '\n')] : [];
}

function remarkIf(isTrue: boolean, ...remark: Remark): Remark[] {
  return isTrue ? [remark] : [];
}
