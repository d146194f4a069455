import { readableHost } from '../../../core/readable-host';
import { groupBy } from '../../../runtime/lists';
import type { Context } from '../../platform/context';
import { type Letter, renderMail } from '../../platform/outbox/message';
import { adminUrl } from '../../platform/context/admin-url';
import { type Block, fact, heading, paragraph } from '../../platform/language/blocks';
import { type Say, sayDate, sayNumber, sayTime } from '../../platform/language/wording';
import type { Item, Outage } from '../../platform/tables/digest';
import { type Advised, linesOf, titleOfNews } from './lines';
import { troublesOf } from './news';
import type { DigestRow } from './rows';
import { creditsOf } from '../../../core/advisories/data';
import { attributionFor } from '../../../core/advisories/attribution';
import { currentData } from '../advisories/current';
import type { Store } from '../advisories/store';

export interface Digest {
  id: number;
  /** Troubles first, then the worst. */
  items: Item[];
  /** A failure of our own resolver or uplink, which is no site's news. */
  outage: Outage | null;
  /** Earlier digests that may not have arrived. */
  doubtful: Pick<DigestRow, 'id' | 'made_at' | 'items'>[];
}

export const LINES_AN_ITEM = 8;
/** Gmail cuts a message off at about 100 KB. */
export const MAX_MAIL_BYTES = 90_000;
const FRAME_BYTES = 10_000;

/** What the name of a site adds to a list, beside its own length. */
const COMMA_BYTES = 2;
/** For the sentences above such lists. */
const LISTS_BYTES = 5000;

/**
 * With no more items than fit in a mail. A site in trouble that does not fit is at least named.
 * The rest is counted, and left to `digest show`.
 */
export function digestLetter(
  ctx: Context,
  { id, items, outage, doubtful }: Digest,
  attribution: string | null = null,
): Letter {
  const { say } = ctx.languages.operator;
  const blocks = doubtful.map(({ id: earlier, made_at, items: count }) =>
    paragraph(say('digest.doubtful', { date: sayDate(say, made_at), count, id: earlier })),
  );
  blocks.push(...outageBlocks(say, outage));
  const emptyBytes = Buffer.byteLength(
    renderMail(ctx, ctx.languages.operator, { subject: '', blocks: [] }),
  );
  const notice = attribution === null ? [] : [paragraph(attribution)];
  const noticeBytes =
    Buffer.byteLength(renderMail(ctx, ctx.languages.operator, { subject: '', blocks: notice })) -
    emptyBytes;
  const troubled = items.filter(isInTrouble);
  const nameBytes = (item: Item): number =>
    isInTrouble(item) ? item.site.length + COMMA_BYTES : 0;
  let room = MAX_MAIL_BYTES - FRAME_BYTES - noticeBytes - (troubled.length > 0 ? LISTS_BYTES : 0);
  // Their names have the first claim on the room.
  const named = troubled.filter((item) => (room -= nameBytes(item)) >= 0);
  const advised: Advised = new Map();
  let shown = 0;
  let isCut = false;
  for (const item of items) {
    const own = itemBlocks(ctx, item, items[shown - 1], LINES_AN_ITEM, advised);
    const mail = renderMail(ctx, ctx.languages.operator, { subject: '', blocks: own });
    room -= Buffer.byteLength(mail) - emptyBytes - nameBytes(item);
    if (room < 0) break;
    blocks.push(...own);
    shown += 1;
    isCut ||= linesLeftOut(item, LINES_AN_ITEM) > 0;
  }
  blocks.push(...nameLists(say, named.slice(shown)));
  isCut ||= shown < named.length;
  const rest = items.slice(Math.max(shown, named.length));
  if (rest[0] !== undefined) {
    const worst = headingOf(say, rest[0]).toLocaleLowerCase(say.tag);
    blocks.push(
      heading(say('digest.rest_heading')),
      paragraph(say('digest.rest', { count: rest.length, worst })),
    );
  }
  if (rest.length > 0 || isCut) blocks.push(paragraph(say('digest.show', { id })));
  blocks.push(
    { kind: 'button', label: say('digest.open'), url: adminUrl(ctx, { view: 'sites' }) },
    ...notice,
  );
  return { subject: subjectOf(say, items, outage), blocks };
}

/** The feed's notices, if any of this news comes from it. */
export async function attributionOf(store: Store, items: Item[]): Promise<string | null> {
  const findings = items.flatMap(({ news }) => news.filter((each) => 'id' in each));
  return attributionFor(findings, creditsOf(await currentData(store)));
}

/** Every item with all its lines, for a terminal. */
export function allBlocks(
  ctx: Context,
  { items, outage }: Pick<Digest, 'items' | 'outage'>,
): Block[] {
  const advised: Advised = new Map();
  return [
    ...outageBlocks(ctx.languages.operator.say, outage),
    ...items.flatMap((item, index) => itemBlocks(ctx, item, items[index - 1], Infinity, advised)),
  ];
}

function isInTrouble(item: Item): boolean {
  return troublesOf(item).length > 0;
}

function nameLists(say: Say, troubled: Item[]): Block[] {
  if (troubled.length === 0) return [];
  const named = troubled.flatMap((item) =>
    troublesOf(item)
      .slice(0, 1)
      .map((first) => ({
        site: item.site,
        title: titleOfNews(say, { ...first, subject: null }),
      })),
  );
  return [
    heading(say('digest.in_trouble_short')),
    ...Array.from(
      groupBy(named, ({ title }) => title),
      ([title, sites]) => fact(title, sites.map(({ site }) => site).join(', ')),
    ),
  ];
}

function outageBlocks(say: Say, outage: Outage | null): Block[] {
  if (outage === null) return [];
  const { fault, until, left_out: count } = outage;
  const since = sayTime(say, outage.since);
  const sentences = [
    until === null
      ? say('outage.present', { fault, since })
      : say('outage.past', { fault, since, until: sayTime(say, until) }),
    ...(count > 0 ? [say('outage.left_out', { count })] : []),
    say('outage.harmless'),
    ...(until === null ? [say(`outage.fix_${fault}`), say('outage.then')] : [say('outage.over')]),
  ];
  return [heading(say('outage.heading')), paragraph(sentences.join(' '))];
}

function subjectOf(say: Say, items: Item[], outage: Outage | null): string {
  if (outage !== null) {
    const { fault, until } = outage;
    if (items.length === 0)
      return say(until === null ? 'outage.subject' : 'outage.subject_past', { fault });
    if (until === null)
      return say('outage.subject_with_news', { subject: subjectOf(say, items, null), fault });
  }
  if (items.length === 0) return say('digest.subject_doubtful');
  const others = items.filter((item) => !isInTrouble(item));
  const troubled = items.length - others.length;
  if (others.length === 0) return say('digest.subject_trouble', { count: troubled });
  const urgent = (['critical', 'high'] as const).flatMap((severity) => {
    const count = others.filter((item) => item.severity === severity).length;
    return count > 0 ? say(`severity.count_${severity}`, { count }) : [];
  });
  const subject =
    troubled === 0
      ? say('digest.subject_news', { count: items.length })
      : say('digest.subject_both', { count: troubled, others: others.length });
  return urgent.length > 0 ? `${subject} (${urgent.join(', ')})` : subject;
}

function itemBlocks(
  ctx: Context,
  item: Item,
  previous: Item | undefined,
  lines: number,
  advised: Advised,
): Block[] {
  const { say } = ctx.languages.operator;
  const { site, news } = item;
  const leftOut = linesLeftOut(item, lines);
  const title = headingOf(say, item);
  return [
    ...(previous && headingOf(say, previous) === title ? [] : [heading(title)]),
    { kind: 'link', label: readableHost(site), url: adminUrl(ctx, { view: 'site', site }) },
    ...news.slice(0, news.length - leftOut).flatMap((each) => linesOf(say, site, each, advised)),
    ...(leftOut > 0 ? [fact(say('digest.further_changes'), sayNumber(say, leftOut))] : []),
  ];
}

/** Never a trouble. */
function linesLeftOut(item: Item, lines: number): number {
  return Math.max(0, item.news.length - Math.max(lines, troublesOf(item).length));
}

function headingOf(say: Say, item: Item): string {
  const { severity } = item;
  if (isInTrouble(item)) return say('digest.in_trouble');
  if (severity === null) return say('digest.good_news');
  return severity === 'info' ? say('digest.for_information') : say(`report.severity_${severity}`);
}
