import { isPhp } from '../../../core/advisories/exposure';
import { isSerious, isWordPress, worstFirst } from '../../../core/assessment';
import { titleOf } from '../../../core/checks/explain';
import { readableHost } from '../../../core/readable-host';
import { groupBy } from '../../../runtime/lists';
import { foreignText } from '../../platform/language/blocks';
import { type Phrase, type Say, sayDate, sayList } from '../../platform/language/wording';
import type { SiteFacts, Topic } from '../../platform/tables/care-document';

/** A row, with the sites of which the same is true. */
interface Row<Item> {
  item: Item;
  cells: string[];
  sites: string[];
}

/** One site has to fit one page. What is serious and open is never left out. */
const ROWS = {
  one: { troubles: 3, open: 5, closed: 4, versions: 6 },
  several: { troubles: 12, open: 12, closed: 10, versions: 12 },
};

/** The report's tables. Sites share a row wherever it would read the same. */
export function topicsOf(say: Say, sites: SiteFacts[], month: string, until: string): Topic[] {
  const most = sites.length === 1 ? ROWS.one : ROWS.several;
  const day = (date: string): string => sayDay(say, date, month);
  const rowsOf = <Item>(
    itemsOf: (site: SiteFacts) => Item[],
    cellsOf: (item: Item) => string[],
  ): Row<Item>[] => {
    const all = sites.flatMap((facts) =>
      itemsOf(facts).map((item) => ({ item, cells: cellsOf(item), site: facts.site })),
    );
    return [...groupBy(all, ({ cells }) => cells.join('\n')).values()].flatMap((same) =>
      same[0] ? { ...same[0], sites: [...new Set(same.map(({ site }) => site))] } : [],
    );
  };
  const asideOf = ({ sites: names }: Row<unknown>): string => {
    if (sites.length === 1) return '';
    const isAll = names.length === sites.length && names.length > 2;
    return isAll
      ? say('care.everywhere', { count: names.length })
      : sayList(say, names.map(readableHost));
  };
  const topic = (
    title: Phrase,
    columns: Phrase[],
    rows: Row<unknown>[],
    rest: string[],
  ): Topic => ({
    title: say(title),
    columns: columns.map((column) => say(column)),
    rows: rows.map((row) => ({ cells: row.cells, aside: asideOf(row) })),
    remarks: rest,
  });
  const counted = (phrase: Phrase, rows: Row<unknown>[]): string[] =>
    rows.length > 0 ? [say(phrase, { count: rows.flatMap((row) => row.sites).length })] : [];
  const withSites = (text: string, row: Row<unknown>): string =>
    sites.length === 1 ? text : `${text} (${asideOf(row)})`;

  const troubles = rowsOf(
    (site) => site.troubles,
    (each) => [
      sayTitle(say, each),
      day(each.since),
      each.on ? day(each.on) : say(each.end === 'open' ? 'care.not_over' : 'care.unconfirmed'),
    ],
  ).sort((a, b) => a.item.since.localeCompare(b.item.since));
  const earlier = troubles.slice(0, -most.troubles).filter(({ item }) => item.end === 'fixed');

  const open = rowsOf(
    (site) => site.open,
    (each) => [
      each.isCarried ? say('care.carried', { title: sayTitle(say, each) }) : sayTitle(say, each),
      say(`report.severity_${each.severity}`),
      say(`care.actor_${each.actor}`),
    ],
  ).sort((a, b) => worstFirst(a.item, b.item));
  const openRows = Math.max(most.open, open.filter(({ item }) => isSerious(item)).length);
  const unseen = rowsOf(
    (site) => site.noLongerSeen,
    (each) => [sayTitle(say, each)],
  ).map((row) => withSites(row.cells.join(), row));

  const closed = rowsOf(
    (site) => site.closed,
    (each) => [sayTitle(say, each), day(each.on), say('care.days', { count: each.days })],
  ).sort((a, b) => worstFirst(a.item, b.item));

  const versions = rowsOf(
    (site) => site.versions,
    ({ from, to, isBack, ...software }) => [
      saySoftware(say, software),
      from,
      isBack ? say('care.went_back', { version: to }) : to,
    ],
  ).sort((a, b) => placeOf(a.item) - placeOf(b.item) || b.sites.length - a.sites.length);
  const changes = versions.slice(most.versions).map((row) => {
    const { name, from, to } = row.item;
    return withSites(say('care.change', { name, from, to }), row);
  });

  return [
    topic(
      'care.troubles',
      ['care.what', 'care.first_seen', 'care.over'],
      troubles.filter((row) => !earlier.includes(row)),
      counted('care.more_troubles', earlier),
    ),
    topic('care.open', ['care.what', 'care.importance', 'care.actor'], open.slice(0, openRows), [
      ...counted('care.more', open.slice(openRows)),
      ...(unseen.length > 0 ? [say('care.no_longer_seen', { titles: unseen })] : []),
    ]),
    topic(
      'care.closed',
      ['care.what', 'care.closed_on', 'care.closed_after'],
      closed.slice(0, most.closed),
      counted('care.more', closed.slice(most.closed)),
    ),
    topic(
      'care.updates',
      ['care.software', 'care.from', 'care.to'],
      versions.slice(0, most.versions),
      changes.length > 0 ? [say('care.more_changes', { changes })] : [],
    ),
    datesOf(say, sites, until),
  ].filter(({ rows, remarks }) => rows.length + remarks.length > 0);
}

function datesOf(say: Say, sites: SiteFacts[], until: string): Topic {
  const title = say('care.dates');
  const [only] = sites;
  if (only && sites.length === 1) {
    const { certificateEnds, domainEnds } = only;
    const ends = (certificateEnds ?? until) < until ? 'ended' : 'until';
    const sentences = [
      certificateEnds
        ? say(`care.certificate_${ends}`, { date: sayDate(say, certificateEnds) })
        : say('care.certificate_unknown'),
      domainEnds
        ? say('care.domain_until', { date: sayDate(say, domainEnds) })
        : say('care.domain_unknown'),
    ];
    return { title, columns: [], rows: [], remarks: [sentences.join(' ')] };
  }
  const date = (day: string | null): string =>
    day ? sayDate(say, day, { dateStyle: 'medium' }) : say('care.unknown');
  return {
    title,
    columns: [say('common.website'), say('care.certificate'), say('care.domain')],
    rows: sites.map(({ site, certificateEnds, domainEnds }) => ({
      cells: [readableHost(site), date(certificateEnds), date(domainEnds)],
      aside: '',
    })),
    remarks: [],
  };
}

/** Without its year, unless that is another than the report's. */
export function sayDay(say: Say, day: string, month: string): string {
  const isSameYear = day.slice(0, 4) === month.slice(0, 4);
  return sayDate(say, day, isSameYear ? { day: 'numeric', month: 'long' } : { dateStyle: 'long' });
}

export function sayTitle(say: Say, { id, subject }: SiteFacts['noLongerSeen'][number]): string {
  return titleOf({ id, ...(subject !== null && { subject: foreignText(subject) }) }, say);
}

type Named = Pick<SiteFacts['versions'][number], 'kind' | 'name'>;

function saySoftware(say: Say, software: Named): string {
  const { kind, name } = software;
  if (kind === 'plugin' || kind === 'theme') return say(`care.${kind}`, { name });
  if (isPhp(software)) return 'PHP';
  return isWordPress(software) ? 'WordPress' : name.charAt(0).toUpperCase() + name.slice(1);
}

function placeOf({ kind }: Named): number {
  return ['core', 'server', 'plugin', 'theme'].indexOf(kind);
}
