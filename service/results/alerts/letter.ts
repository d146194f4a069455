import { attributionFor, recordsOf } from '../../../core/advisories/attribution';
import { creditsOf } from '../../../core/advisories/data';
import { sayFound, titleOf } from '../../../core/checks/explain';
import { readableHost } from '../../../core/readable-host';
import { groupBy } from '../../../runtime/lists';
import type { Context } from '../../platform/context';
import { adminUrl } from '../../platform/context/admin-url';
import { type Block, fact, foreignText, heading, paragraph } from '../../platform/language/blocks';
import type { Say } from '../../platform/language/wording';
import type { Letter } from '../../platform/outbox/message';
import { sites } from '../../platform/tables/sites';
import { currentData } from '../advisories/current';
import { STAYS_AWAY_DAYS } from '../sites/alerting';
import { adviceOn } from '../sites/troubles';
import { type Alert, type SiteAlert, sitesOf } from './read';

// Gmail cuts a message off at about 100 KB, and these limits keep it below that.
const TOPICS_SHOWN = 12;
/** Of one topic. With more, the sites are only named. */
const SITES_IN_FULL = 3;
const NAMES_A_MAIL = 600;
const RECORDS_A_TOPIC = 2;
const LEADS_SHOWN = 20;

type Reader = Pick<Context, 'db' | 'config'>;

/** Sites with the same finding share one section. */
export async function siteLetter(
  ctx: Context,
  store: Reader,
  say: Say,
  all: SiteAlert[],
): Promise<Letter> {
  const { raised, over } = lastWords(all);
  const topics = [...groupBy([...raised, ...over], topicOf).values()];
  const shown = topics.slice(0, TOPICS_SHOWN);
  const names = Math.floor(NAMES_A_MAIL / shown.length);
  const blocks = shown.flatMap((topic) => topicBlocks(ctx, say, topic, names));
  const begun = new Set(all.flatMap(({ kind, key }) => (kind === 'raised' ? key : [])));
  if (over.some(({ key }) => begun.has(key))) blocks.push(paragraph(say('alert.came_and_went')));
  const rest = sitesOf(topics.slice(TOPICS_SHOWN).flat());
  if (rest.length > 0)
    blocks.push(heading(say('alert.further')), ...nameList(say, rest, NAMES_A_MAIL / 4));
  const [only, second] = sitesOf(all);
  if (only !== undefined && second === undefined && raised.length === 0) {
    const { critical = 0, high = 0 } = (await sites(store.db).where({ site: only }).first()) ?? {};
    if (critical + high > 0)
      blocks.push(paragraph(say('alert.still_open', { count: critical + high })));
  }
  blocks.push(
    only !== undefined && second === undefined
      ? {
          kind: 'button',
          label: say(raised.length > 0 ? 'alert.open_and_check' : 'alert.open_site'),
          url: siteUrl(ctx, only),
        }
      : { kind: 'button', label: say('alert.open_overview'), url: adminUrl(ctx) },
  );
  const notice = attributionFor(
    all.map(({ found }) => found),
    creditsOf(await currentData(store)),
  );
  if (notice !== null) blocks.push(paragraph(notice));
  return { subject: subjectOf(say, all), blocks };
}

function topicOf({ kind, identity }: SiteAlert): string {
  return `${kind} ${identity ?? ''}`;
}

/** What came and went before it could be told is told as over. */
export function lastWords(all: SiteAlert[]): Record<'raised' | 'over', SiteAlert[]> {
  const byKey = groupBy(all, ({ key }) => key);
  const last = all.filter(({ key, id }) => byKey.get(key)?.every((other) => other.id <= id));
  return {
    raised: last.filter(({ kind }) => kind === 'raised'),
    over: last.filter(({ kind }) => kind === 'over'),
  };
}

/** It holds none of a site's own text, so it can go into a chat as well. */
export function subjectOf(say: Say, all: SiteAlert[]): string {
  const { raised, over } = lastWords(all);
  const told = raised.length > 0 ? raised : over;
  const hosts = sitesOf(told);
  const values = {
    count: hosts.length,
    host: hosts[0] ?? '',
    title: titleOf({ id: told[0]?.found.id ?? '' }, say),
  };
  if (raised.length === 0) return say('alert.subject_over', values);
  const isOneFinding = raised.every(({ found }) => found.id === raised[0]?.found.id);
  return say(isOneFinding || hosts.length === 1 ? 'alert.subject' : 'alert.subject_mixed', values);
}

function topicBlocks(ctx: Context, say: Say, topic: SiteAlert[], names: number): Block[] {
  const [first] = topic;
  if (first === undefined) return [];
  const { kind, found, severity, site } = first;
  const title = foreignText(titleOf(found, say));
  const listed = (detail: (alert: SiteAlert) => Block[]): Block[] =>
    topic.length > SITES_IN_FULL
      ? nameList(say, sitesOf(topic), names)
      : topic.flatMap((each) => [siteLink(ctx, each.site), ...detail(each)]);
  if (kind === 'over')
    return [
      heading(say('alert.over', { title })),
      ...listed(() => []),
      paragraph(say('alert.over_seen')),
    ];

  const isOneFix = topic.every((each) => each.found.fixedIn === found.fixedIn);
  const recurring = sitesOf(topic.filter(({ recurs }) => recurs === 1));
  return [
    heading(say('alert.raised', { severity, title })),
    ...listed((each) => [fact(say('alert.seen'), foreignText(sayFound(each.found, say)))]),
    ...recordsOf([found])
      .slice(0, RECORDS_A_TOPIC)
      .map(({ label, url }): Block => ({ kind: 'link', label: foreignText(label), url })),
    fact(say('alert.to_do'), nextStep(say, isOneFix ? found : { id: found.id }, site)),
    ...(recurring.length > 0
      ? [paragraph(say('alert.recurs', { count: recurring.length, days: STAYS_AWAY_DAYS }))]
      : []),
  ];
}

export function nextStep(
  say: Say,
  { id, fixedIn }: Pick<SiteAlert['found'], 'id' | 'fixedIn'>,
  site: string,
): string {
  return fixedIn
    ? say('alert.step_update', { version: foreignText(fixedIn) })
    : adviceOn(id, site, say);
}

function nameList(say: Say, hosts: string[], most: number): Block[] {
  const more = hosts.length - most;
  return [
    paragraph(say('alert.sites', { count: hosts.length, hosts: hosts.toSorted().slice(0, most) })),
    ...(more > 0 ? [paragraph(say('alert.more_sites', { count: more }))] : []),
  ];
}

function siteLink(ctx: Context, site: string): Block {
  return { kind: 'link', label: readableHost(site), url: siteUrl(ctx, site) };
}

export function siteUrl(ctx: Context, site: string): string {
  return adminUrl(ctx, { view: 'site', site });
}

/** It names the site and no person: the link leads to the contact. Null if all have moved on. */
export function leadLetter(ctx: Context, say: Say, all: Alert[]): Letter | null {
  const stuck = all.filter(({ kind, stage }) => kind === 'lead_stuck' && stage === 'proof');
  const confirmed = all.filter(({ kind, revoked_at }) => kind === 'lead' && revoked_at === null);
  const section = (leads: Alert[], kind: 'lead' | 'lead_stuck'): Block[] => {
    if (leads.length === 0) return [];
    const more = leads.length - LEADS_SHOWN;
    return [
      paragraph(say(`alert.${kind}`, { count: leads.length })),
      ...leads.slice(0, LEADS_SHOWN).map(({ site, request_id }): Block => ({
        kind: 'link',
        label: readableHost(site),
        url: adminUrl(ctx, { view: 'request', id: String(request_id) }),
      })),
      ...(more > 0 ? [paragraph(say('alert.more_leads', { count: more }))] : []),
      ...(kind === 'lead_stuck' ? [fact(say('alert.to_do'), say('alert.step_lead'))] : []),
    ];
  };
  const [first] = confirmed.length > 0 ? confirmed : stuck;
  if (first === undefined) return null;
  const count = confirmed.length > 0 ? confirmed.length : stuck.length;
  const phrase = confirmed.length > 0 ? 'alert.subject_lead' : 'alert.subject_lead_stuck';
  return {
    subject: say(phrase, { count, host: first.site }),
    blocks: [
      ...section(confirmed, 'lead'),
      ...section(stuck, 'lead_stuck'),
      {
        kind: 'button',
        label: say('alert.open_queue'),
        // A new lead may have proven control by now.
        url: adminUrl(ctx, { view: 'queue', stage: confirmed.length > 0 ? 'all' : 'proof' }),
      },
    ],
  };
}
