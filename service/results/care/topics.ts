import { isPhp } from '../../../core/advisories/exposure';
import { isComponent, isWordPress, worstFirst } from '../../../core/assessment';
import { titleOf } from '../../../core/checks/explain';
import { readableHost } from '../../../core/readable-host';
import { groupBy } from '../../../runtime/lists';
import { foreignText } from '../../platform/language/blocks';
import { isPhrase, type Phrase, type Say, sayDate, sayList } from '../../platform/language/wording';
import type { SiteFacts, Topic } from '../../platform/tables/care-document';

type Entry = Topic['entries'][number];
type Row<Item> = Entry & { item: Item; names: string[]; count: number };
type Found = SiteFacts['noLongerSeen'][number];
type Software = Pick<SiteFacts['versions'][number], 'kind' | 'name'>;

/** What a page has room for: troubles, open findings, closed ones and updates. The rest runs on as text. */
const ROWS = [3, 4, 3, 5];
const ROWS_FOR_SEVERAL = [4, 5, 4, 7];

/** What happened, topic by topic. Sites share an entry wherever it would read the same. */
export function topicsOf(say: Say, sites: SiteFacts[], month: string, until: string): Topic[] {
  const day = (date: string): string => sayDay(say, date, month);
  const rowsOf = <Item>(
    itemsOf: (site: SiteFacts) => Item[],
    wordsOf: (item: Item) => [text: string, detail: string],
  ): Row<Item>[] => {
    const all = sites.flatMap((facts) =>
      itemsOf(facts).map((item) => ({ item, words: wordsOf(item), site: facts.site })),
    );
    return [...groupBy(all, ({ words }) => words.join('\n')).values()].flatMap((same) => {
      const names = [...new Set(same.map(({ site }) => site))];
      const where = saySites(say, names, sites.length);
      return same.slice(0, 1).map(({ item, words: [text, detail] }) => {
        return { item, text, detail, sites: where, names, count: same.length };
      });
    });
  };

  const troubles = rowsOf(
    (site) => site.troubles,
    (each) => [
      each.end === 'open' ? sayTitle(say, each) : sayPast(say, each),
      say(`care.trouble_${each.end}`, { since: day(each.since), date: day(each.on ?? until) }),
    ],
  ).sort((a, b) => a.item.since.localeCompare(b.item.since));
  const open = rowsOf(
    (site) => site.open,
    (each) => [
      each.isCarried ? say('care.carried', { title: sayTitle(say, each) }) : sayTitle(say, each),
      say('care.actor', { severity: say(`report.severity_${each.severity}`), actor: each.actor }),
    ],
  ).sort((a, b) => worstFirst(a.item, b.item));
  const unseen = rowsOf(
    (site) => site.noLongerSeen,
    (each) => [sayQuoted(say, each), ''],
  );
  const closed = rowsOf(
    (site) => site.closed,
    (each) => [
      sayPast(say, each),
      say('care.closed_after', { date: day(each.on), count: each.days }),
    ],
  ).sort((a, b) => worstFirst(a.item, b.item));
  const versions = rowsOf(
    (site) => site.versions,
    ({ from, to, isBack, ...software }) => [
      saySoftware(say, software),
      say(isBack ? 'care.went_back' : 'care.went_up', { from, to }),
    ],
  ).sort((a, b) => placeOf(a.item) - placeOf(b.item) || b.count - a.count);

  const [forTroubles = 0, forOpen = 0, forClosed = 0, forVersions = 0] = shareRows(
    [troubles, open, closed, versions].map(({ length }) => length),
    sites.length === 1 ? ROWS : ROWS_FOR_SEVERAL,
  );
  const earlier = troubles.slice(0, -forTroubles).filter(({ item }) => item.end === 'fixed');
  const topic = (title: Phrase, rows: Entry[], remarks: string[]): Topic => ({
    title: say(title),
    entries: rows.map(entryOf),
    remarks,
  });
  const naming = (phrase: Phrase, rows: Omit<Entry, 'detail'>[]): string[] =>
    rows.length > 0 ? [say(phrase, { items: rows.map(withSites) })] : [];
  const count = earlier.reduce((sum, row) => sum + row.count, 0);
  const moreClosed = closed.slice(forClosed);

  return [
    topic(
      'care.troubles',
      troubles.filter((row) => !earlier.includes(row)),
      count > 0 ? [say('care.more_troubles', { count })] : [],
    ),
    topic('care.open', joinedAfter(say, forOpen, open), naming('care.no_longer_seen', unseen)),
    topic('care.closed', closed.slice(0, forClosed), [
      ...naming('care.more_flaws', moreClosed.filter(isFlaw).map(byName)),
      ...naming(
        'care.more_closed',
        moreClosed
          .filter((row) => !isFlaw(row))
          .map((row) => ({ ...row, text: sayQuoted(say, row.item) })),
      ),
    ]),
    updatesOf(say, sites, versions, forVersions),
    datesOf(say, sites, until),
  ].filter(({ entries, remarks }) => entries.length + remarks.length > 0);
}

/** Each topic has its share, and what one does not need goes to the first that does. */
function shareRows(needs: number[], shares: number[]): number[] {
  let spare = shares.reduce(
    (sum, share, index) => sum + Math.max(0, share - (needs[index] ?? 0)),
    0,
  );
  return shares.map((share, index) => {
    const more = Math.min(spare, Math.max(0, (needs[index] ?? 0) - share));
    spare -= more;
    return share + more;
  });
}

/** Nothing that is open is left out. Where there is too much, the plugins that are behind share an entry. */
function joinedAfter(say: Say, most: number, open: Row<SiteFacts['open'][number]>[]): Entry[] {
  if (open.length <= most) return open;
  const alike = groupBy(open, ({ item, detail }) =>
    item.id === 'component-outdated' && item.subject && !item.isCarried ? detail : item,
  );
  return [...alike.values()].flatMap((rows) => {
    const [first, second] = rows;
    if (!first || !second) return rows;
    const items = rows.map(byName).map(withSites);
    return { text: say('care.outdated', { items }), sites: '', detail: first.detail };
  });
}

function isFlaw({ item }: Row<Found>): boolean {
  return item.id === 'component-vulnerable' && item.subject !== null;
}

/** For a sentence that says once what is true of them all. */
function byName({ item, sites }: Row<Found>): Omit<Entry, 'detail'> {
  return { text: foreignText(item.subject ?? ''), sites };
}

/** Where there are too many, those that several sites share keep their entries. The rest run on, site by site. */
function updatesOf(say: Say, sites: SiteFacts[], rows: Row<Software>[], most: number): Topic {
  const title = say('care.updates');
  const isShort = sites.length === 1 || rows.length <= most;
  const listed = rows.filter(({ count }) => isShort || count > 1).slice(0, most);
  const rest = rows.filter((row) => !listed.includes(row));
  const bySite = sites.flatMap(({ site }) => {
    const items = rest
      .filter(({ names }) => names.includes(site))
      .map(({ item, text, detail: change }) =>
        say('care.change', { name: isComponent(item) ? item.name : text, change }),
      );
    return items.length > 0 ? { site, items } : [];
  });
  const entries = listed.map(entryOf);
  if (sites.length === 1)
    return {
      title,
      entries,
      remarks: bySite.map(({ items }) => say('care.more_changes', { items })),
    };
  for (const { site, items } of bySite)
    entries.push({ text: readableHost(site), sites: '', detail: sayList(say, items) });
  return { title, entries, remarks: [] };
}

function entryOf({ text, sites, detail }: Entry): Entry {
  return { text, sites, detail };
}

function withSites({ text, sites }: Omit<Entry, 'detail'>): string {
  return sites ? `${text} (${sites})` : text;
}

function saySites(say: Say, names: string[], total: number): string {
  if (total === 1) return '';
  if (names.length === total && total > 2) return say('care.everywhere', { count: total });
  return sayList(say, names.map(readableHost));
}

function datesOf(say: Say, sites: SiteFacts[], until: string): Topic {
  const title = say('care.dates');
  const [only] = sites;
  if (only && sites.length === 1) {
    const sentence = (phrase: Phrase, end: string | null): string =>
      end === null
        ? say(phrase, { state: 'unknown' })
        : say(phrase, { state: end < until ? 'ended' : 'valid', date: sayDate(say, end) });
    const sentences = [
      sentence('care.certificate', only.certificateEnds),
      sentence('care.domain', only.domainEnds),
    ];
    return { title, entries: [], remarks: [sentences.join(' ')] };
  }
  const short = (end: string | null): string =>
    end === null
      ? say('care.unknown')
      : say('care.until', { date: sayDate(say, end, { dateStyle: 'medium' }) });
  const entries = sites.map(({ site, certificateEnds, domainEnds }) => ({
    text: readableHost(site),
    sites: '',
    detail: say('care.short_dates', {
      certificate: short(certificateEnds),
      registration: short(domainEnds),
    }),
  }));
  return { title, entries, remarks: [] };
}

/** Without its year, unless that is another than the report's. */
export function sayDay(say: Say, day: string, month: string): string {
  const isSameYear = day.slice(0, 4) === month.slice(0, 4);
  return sayDate(say, day, isSameYear ? { day: 'numeric', month: 'long' } : { dateStyle: 'long' });
}

export function sayTitle(say: Say, { id, subject, title }: Found): string {
  return title ?? titleOf({ id, ...(subject !== null && { subject: foreignText(subject) }) }, say);
}

function sayQuoted(say: Say, found: Found): string {
  return say('care.was', { title: sayTitle(say, found) });
}

/** Titles speak of the present. Every trouble, and the commonest findings, have words for the past. */
function sayPast(say: Say, found: Found): string {
  const { id, subject } = found;
  if (id === 'component-vulnerable' && subject)
    return say('care.was_flaw', { name: foreignText(subject) });
  const own = `care.past.${id}`;
  return isPhrase(own) ? say(own) : say('care.found', { title: sayTitle(say, found) });
}

function saySoftware(say: Say, software: Software): string {
  const { kind, name } = software;
  if (kind === 'plugin' || kind === 'theme') return say(`care.${kind}`, { name });
  if (isPhp(software)) return 'PHP';
  return isWordPress(software) ? 'WordPress' : name.charAt(0).toUpperCase() + name.slice(1);
}

function placeOf({ kind }: Software): number {
  return ['core', 'server', 'plugin', 'theme'].indexOf(kind);
}
