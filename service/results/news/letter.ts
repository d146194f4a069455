import { readableHost } from '../../../core/readable-host';
import { dayOf } from '../../../core/day';
import { groupBy } from '../../../runtime/lists';
import { isoTime } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { type Letter, renderMail } from '../../platform/outbox/message';
import { adminUrl } from '../../platform/context/admin-url';
import { type Block, fact, heading, paragraph } from '../../platform/language/blocks';
import { OUTAGE_WORDS } from '../../platform/language/outage-words';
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

const IN_TROUBLE = 'Broken or tampered with';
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
  const blocks = doubtful.map(({ id: earlier, made_at, items: count }) =>
    paragraph(
      `The digest of ${dayOf(made_at)}, with news of ${siteCount(count)}, may not have reached you. If it did not, read it with “ct-scan digest show ${earlier}”.`,
    ),
  );
  blocks.push(...outageBlocks(outage));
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
  blocks.push(...nameLists(ctx, named.slice(shown)));
  isCut ||= shown < named.length;
  const rest = items.slice(Math.max(shown, named.length));
  if (rest[0] !== undefined) {
    const worst = headingOf(rest[0]).toLowerCase();
    blocks.push(
      heading('More than fits here'),
      paragraph(`There is news of ${siteCount(rest.length)} more (at worst: ${worst}).`),
    );
  }
  if (rest.length > 0 || isCut)
    blocks.push(paragraph(`“ct-scan digest show ${id}” lists everything.`));
  blocks.push(
    { kind: 'button', label: 'Open Sites', url: adminUrl(ctx, { view: 'sites' }) },
    ...notice,
  );
  return { subject: subjectOf(items, outage), blocks };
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
    ...outageBlocks(outage),
    ...items.flatMap((item, index) => itemBlocks(ctx, item, items[index - 1], Infinity, advised)),
  ];
}

function isInTrouble(item: Item): boolean {
  return troublesOf(item).length > 0;
}

function nameLists({ languages }: Context, troubled: Item[]): Block[] {
  if (troubled.length === 0) return [];
  const named = troubled.flatMap((item) =>
    troublesOf(item)
      .slice(0, 1)
      .map((first) => ({
        site: item.site,
        title: titleOfNews(languages.operator.say, { ...first, subject: null }),
      })),
  );
  return [
    heading(`${IN_TROUBLE}, in short`),
    ...Array.from(
      groupBy(named, ({ title }) => title),
      ([title, sites]) => fact(title, sites.map(({ site }) => site).join(', ')),
    ),
  ];
}

function outageBlocks(outage: Outage | null): Block[] {
  if (outage === null) return [];
  const { fault, since, until, left_out } = outage;
  const { problem, past, fix } = OUTAGE_WORDS[fault];
  const time = (at: number): string => `${isoTime(at).slice(0, 16).replace('T', ' ')} UTC`;
  const sentences = [
    until === null
      ? `At present ${problem}. That began at ${time(since)}.`
      : `From ${time(since)} to ${time(until)} ${past}.`,
    ...(left_out > 0 ? [`The check of ${siteCount(left_out)} was left out.`] : []),
    'It says nothing about any site: no authorization was paused for it, and no client was told.',
    until === null ? `${fix} Checks then go on by themselves.` : 'Checks go on by themselves.',
  ];
  return [heading('A fault on our side'), paragraph(sentences.join(' '))];
}

function subjectOf(items: Item[], outage: Outage | null): string {
  if (outage !== null) {
    const { problem, past } = OUTAGE_WORDS[outage.fault];
    if (items.length === 0)
      return `ct-scan: ${outage.until === null ? problem : `${past} for a time`}`;
    if (outage.until === null) return `${subjectOf(items, null)}, and ${problem}`;
  }
  if (items.length === 0) return 'ct-scan: a digest may not have reached you';
  const others = items.filter((item) => !isInTrouble(item));
  const urgent = (['critical', 'high'] as const).flatMap((severity) => {
    const count = others.filter((item) => item.severity === severity).length;
    return count > 0 ? `${count} ${severity}` : [];
  });
  const counts = urgent.length > 0 ? ` (${urgent.join(', ')})` : '';
  if (others.length === items.length) return `ct-scan: news of ${siteCount(items.length)}${counts}`;
  const more =
    others.length > 0 ? `, and news of ${others.length.toLocaleString('en')} more${counts}` : '';
  return `ct-scan: ${siteCount(items.length - others.length)} in trouble${more}`;
}

function itemBlocks(
  ctx: Context,
  item: Item,
  previous: Item | undefined,
  lines: number,
  advised: Advised,
): Block[] {
  const { site, news } = item;
  const leftOut = linesLeftOut(item, lines);
  const title = headingOf(item);
  return [
    ...(previous && headingOf(previous) === title ? [] : [heading(title)]),
    { kind: 'link', label: readableHost(site), url: adminUrl(ctx, { view: 'site', site }) },
    ...news
      .slice(0, news.length - leftOut)
      .flatMap((each) => linesOf(ctx.languages.operator.say, site, each, advised)),
    ...(leftOut > 0 ? [fact('Further changes', String(leftOut))] : []),
  ];
}

/** Never a trouble. */
function linesLeftOut(item: Item, lines: number): number {
  return Math.max(0, item.news.length - Math.max(lines, troublesOf(item).length));
}

function headingOf(item: Item): string {
  const { severity } = item;
  if (isInTrouble(item)) return IN_TROUBLE;
  if (severity === null) return 'Good news';
  return severity === 'info' ? 'For information' : severity.replace(/^./, (s) => s.toUpperCase());
}

function siteCount(count: number): string {
  return `${count.toLocaleString('en')} ${count === 1 ? 'site' : 'sites'}`;
}
