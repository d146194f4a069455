import { isDatedSystem } from '../../../../core/advisories/data';
import { isMadeForSite } from '../../../../core/advisories/namesakes';
import { type Component, isComponent, type Software } from '../../../../core/assessment';
import { dayOf } from '../../../../core/day';
import { isCommercial } from '../../../../core/software/commercial';
import { inChunks } from '../../../../runtime/lists';
import { oneAtATime } from '../../../../runtime/one-at-a-time';
import { oneForEach } from '../../../../runtime/one-for-each';
import { DAY, SECOND } from '../../../../runtime/time';
import { sound, type SourceName } from '../copy';
import { answersOf } from '../current';
import { downloadText } from '../download';
import type { Source } from '../sources/source';
import { type Copies, mayLookUp, readCopies, saveCopy, type Store } from '../store';
import { fetchAndKeep, keep } from '../update';
import { Answers, isIndexed, subjectOf } from './answers';
import { Asker } from './asker';
import { PLACES } from './places';
import { listingsAddress, readIndex, readListings, SLUGS_A_REQUEST } from './wordpress-org';
import { readFlaws } from './wpvulnerability';

type Kind = Component['kind'];

export interface LookUpOptions {
  nowMs: number;
  /** An older answer is asked for again. */
  maxAgeMs?: number | undefined;
  /** Ask about all, and take an answer even if it has lost every flaw. */
  force?: boolean | undefined;
  signal?: AbortSignal | undefined;
  places?: typeof PLACES | undefined;
}

export interface LookedUp {
  answered: number;
  /** Slugs that were due and are past this turn's limit. */
  left: number;
  /** Why, by host. */
  failures: Map<string, string>;
}

const SLUGS_A_TURN = 500;
const INDEX = { maxBytes: 64 * 2 ** 20, timeoutMs: 120 * SECOND, maxAgeMs: 7 * DAY };
const ANSWER = { maxBytes: 8 * 2 ** 20, timeoutMs: 20 * SECOND, alsoStatus: 404 };
const KINDS = ['plugin', 'theme'] as const;

/**
 * Fetches what is needed to judge this software, unless a recent copy is stored. Only slugs that are
 * known to be public are sent, and never a version or a site. A source that fails leaves its last answers.
 */
export async function lookUp(
  store: Store,
  software: readonly Software[],
  options: LookUpOptions,
): Promise<LookedUp> {
  const { nowMs, signal, force, places = PLACES } = options;
  const maxAgeMs = force ? 0 : (options.maxAgeMs ?? DAY);
  if (!mayLookUp(store.config)) return { answered: 0, left: 0, failures: new Map() };
  const before = await readCopies(store);
  const stored = answersOf(before);
  const asker = new Asker(store.config, stored, { nowMs, signal, gapMs: places.gapMs });
  const isOld = (at = 0, limit = maxAgeMs): boolean => nowMs - at >= limit || at > nowMs + DAY;
  const isDue = (name: SourceName, limit: number): boolean =>
    isOld(sound(before[name])?.savedAt, limit);

  // The daily download keeps these current where it runs. A new home cannot wait for it.
  for (const source of neededBy(software, places.sources).filter(({ name }) =>
    isDue(name, 2 * DAY),
  ))
    await asker.ask(source.url, () => fetchAndKeep(source, store, { nowMs, signal }), true);

  const components = software.filter(isComponent).filter((each) => !isMadeForSite(each));
  for (const kind of KINDS) {
    const isNeeded = components.some(
      (each) => each.kind === kind && !isCommercial(kind, each.name),
    );
    if (isNeeded && isDue(`${kind}-index`, INDEX.maxAgeMs))
      await asker.ask(
        places.index[kind],
        () => fetchIndex(store, kind, places.index[kind], options),
        true,
      );
  }

  const copies = await readCopies(store);
  const timeOf = (each: Component): number =>
    Math.min(...asked(each).map((what) => stored.timeOf(what, subjectOf(each)) ?? 0));
  const due = [...new Map(components.map((each) => [subjectOf(each), each])).values()]
    .filter((each) => isOld(timeOf(each)) && isPublic(each, copies))
    .sort((a, b) => timeOf(a) - timeOf(b));
  const lacks = (what: 'listing' | 'flaws', each: Component): boolean =>
    asked(each).includes(what) && isOld(stored.timeOf(what, subjectOf(each)));

  const answered = new Set<string>();
  for (const some of inChunks(due.slice(0, SLUGS_A_TURN), SLUGS_A_REQUEST)) {
    const found = await Promise.all([
      askDirectory(
        asker,
        some.filter((each) => lacks('listing', each)),
        places.directory,
        options,
      ),
      askAboutFlaws(
        asker,
        some.filter((each) => lacks('flaws', each)),
        places.flaws,
        stored,
        options,
      ),
    ]);
    for (const subject of found.flat()) answered.add(subject);
    await save(store, asker, nowMs);
  }
  await save(store, asker, nowMs);
  return {
    answered: answered.size,
    left: Math.max(0, due.length - SLUGS_A_TURN),
    failures: asker.failures,
  };
}

function neededBy(software: readonly Software[], sources: readonly Source[]): Source[] {
  const names = software.flatMap(({ kind, name, version }): SourceName[] => {
    if (version === null) return [];
    if (kind === 'library') return ['retire.js'];
    return kind === 'core' && isDatedSystem(name) ? [`endoflife.date-${name}`] : [];
  });
  return sources.filter(({ name }) => names.includes(name));
}

function isPublic({ kind, name }: Component, copies: Copies): boolean {
  return isCommercial(kind, name) || isIndexed(sound(copies[`${kind}-index`]), name);
}

function asked({ kind, name }: Component): ('listing' | 'flaws')[] {
  return isCommercial(kind, name) ? ['flaws'] : ['listing', 'flaws'];
}

async function fetchIndex(
  store: Store,
  kind: Kind,
  url: string,
  { nowMs, signal }: LookUpOptions,
): Promise<unknown> {
  const reading = readIndex(await downloadText(url, { ...INDEX, signal, accept: 'text/html' }));
  return keep({ name: `${kind}-index`, credit: '' }, reading, dayOf(nowMs), store, { nowMs });
}

async function askDirectory(
  asker: Asker,
  components: Component[],
  api: string,
  { nowMs, signal }: LookUpOptions,
): Promise<string[]> {
  const answered = [];
  for (const kind of KINDS) {
    // In the alphabet's order, which says nothing of any page.
    const slugs = components
      .flatMap((each) => (each.kind === kind ? each.name.toLowerCase() : []))
      .sort();
    if (slugs.length === 0) continue;
    const url = listingsAddress(api, kind, slugs);
    const listings = await asker.ask(url, async () =>
      readListings(kind, slugs, await fetchJson(url, signal)),
    );
    for (const [name, listing] of listings ?? []) {
      asker.fresh.set('listing', subjectOf({ kind, name }), listing, nowMs);
      answered.push(subjectOf({ kind, name }));
    }
  }
  return answered;
}

async function askAboutFlaws(
  asker: Asker,
  components: Component[],
  api: string,
  stored: Answers,
  { nowMs, signal, force }: LookUpOptions,
): Promise<string[]> {
  const answered = [];
  for (const subject of components.map(subjectOf).sort()) {
    const url = `${api}/${subject.replace(' ', '/')}/`;
    const flaws = await asker.ask(url, async () => {
      const listed = readFlaws(await fetchJson(url, signal), url);
      // Records are hardly ever withdrawn, so this is more likely an outage than good news.
      if (!force && !listed?.length && stored.get('flaws', subject)?.value?.length)
        throw new Error(`it no longer lists any flaw of the ${subject}`);
      return listed;
    });
    if (flaws === undefined) continue;
    asker.fresh.set('flaws', subject, flaws, nowMs);
    answered.push(subject);
  }
  return answered;
}

async function fetchJson(url: string, signal: AbortSignal | undefined): Promise<unknown> {
  const text = await downloadText(url, { ...ANSWER, signal });
  try {
    return JSON.parse(text);
  } catch {
    throw new Error('its answer is not JSON');
  }
}

const savingQueueOf = oneForEach(oneAtATime);

/** What another process saves in the same moment may be lost. It is then asked for again. */
function save(store: Store, asker: Asker, nowMs: number): Promise<void> {
  const { fresh } = asker;
  if (fresh.size === 0) return Promise.resolve();
  asker.fresh = new Answers();
  return savingQueueOf(store.config)(async () => {
    const stored = sound((await readCopies(store)).lookups);
    await saveCopy(store, 'lookups', fresh.addedTo(stored, nowMs));
  });
}
