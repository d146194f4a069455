import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { dayOf } from '../../../../core/day';
import { loadConfig } from '../../../../runtime/config';
import { DAY, HOUR } from '../../../../runtime/time';
import { currentData } from '../../../../service/results/advisories/current';
import { updateAdvisories } from '../../../../service/results/advisories/daily';
import { sourceStatuses } from '../../../../service/results/advisories/status';
import { saveCopy, syncCopies } from '../../../../service/results/advisories/store';
import { updateFromSources } from '../../../../service/results/advisories/update';
import { catchUp } from '../../../../service/results/sites/catch-up';
import { deriveSites } from '../../../../service/results/sites/derive';
import { Matcher } from '../../../../service/results/sites/matcher';
import { describeWith } from '../../../lab/requirements';
import { signIn } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { mariaDb, onEachDatabase } from '../../../support/databases';
import { makeHome } from '../../../support/home';
import { STANDING_SETTINGS } from '../../../support/series';
import { TestService } from '../../../support/service';
import { feedFile, givenChecked, givenFeed, WEEKLY } from '../sites/given';
import { feedRecord } from './given';
import { standInSources } from './stand-in';

const SHOP = { wordpress: '6.8', plugins: { shop: '1.2.3' } };
const flaw = (n) => feedRecord(n, { slug: 'shop' });
const cvesIn = async (store) =>
  (await currentData(store)).components?.vulnerabilitiesOf('plugin', 'shop').map(({ cve }) => cve);
/** As `ct-scan check` reads a home. */
const withoutDatabase = (home) => ({ config: loadConfig({ CT_SCAN_HOME: home }) });
const bodyWith = (cve, more = {}) =>
  Buffer.from(`["plugin","shop"]\t${JSON.stringify([{ cve, ...more }])}\n`);

/** A feed as release 0.2.0 left it in a home. */
function givenOldCopy(home, cve, asOf) {
  const body = bodyWith(cve);
  const heading = { format: 1, asOf, count: 1, attribution: 'A notice.', crc32: crc32(body) };
  mkdirSync(join(home, 'advisories'), { recursive: true });
  writeFileSync(join(home, 'advisories/wordfence.jsonl'), `${JSON.stringify(heading)}\n${body}`);
}

describeWith(['mariadb'], 'two nodes with homes of their own', () => {
  const standIn = standInSources();
  const feedRequests = () => standIn.requests.filter(({ name }) => name === 'wordfence').length;
  let a: TestService, b: TestService, otherHome;
  beforeEach(async () => {
    const own = { advisory_updates: true, wordfence_api_key: 'a-key' };
    a = await TestService.start({ ...STANDING_SETTINGS, ...(await mariaDb()), ...own });
    otherHome = makeHome();
    for (const name of ['keys', 'config.json'])
      cpSync(join(a.home, name), join(otherHome, name), { recursive: true });
    b = await a.sibling({ CT_SCAN_HOME: otherHome });
  });
  const get = async (s, path, query = {}) =>
    (await (await signIn(s)).get(path, query).expect(200)).body;
  const onBoth = (path, query = {}) => Promise.all([a, b].map((s) => get(s, path, query)));
  const evidenceIn = (findings) =>
    findings.find(({ id }) => id === 'component-vulnerable').evidence;

  test('they show the same report and the same site, before and after an update on either', async () => {
    const { id, host } = await givenChecked(a, WEEKLY, SHOP);
    for (const [node, flaws, said] of [
      [a, [flaw(1)], 'a known vulnerability'],
      [b, [flaw(1), flaw(2)], '2 known vulnerabilities'],
      [a, [flaw(3)], 'Plugin № 3'],
    ]) {
      await givenFeed(node, flaws);
      const [one, other] = await onBoth(`/requests/${id}/review`);
      expect(other.automated).toEqual(one.automated);
      expect(evidenceIn(one.automated)).toContain(said);
      for (const s of [a, b, a])
        expect(evidenceIn((await get(s, '/site', { site: host })).findings)).toContain(said);
    }
  });

  test('a node that began before an update does not write over the newer matches', async () => {
    const { host } = await givenChecked(a, WEEKLY, SHOP);
    await givenFeed(a, [flaw(1)]);
    const overtaken = new Matcher(await currentData(b.ctx), b.now());
    await givenFeed(a, [flaw(2)]);
    await catchUp(a.ctx);
    const rows = await a.db('site_findings');

    await a.db('stale_sites').insert({ site: host });
    await deriveSites(b.ctx, overtaken, [host]);
    expect(await a.db('site_findings')).toEqual(rows);
  });

  test('only one of them downloads, and both homes get it for ct-scan check', async () => {
    a.advance(DAY - (a.now() % DAY));
    const look = (s) => updateAdvisories(s.ctx, new AbortController().signal, standIn.sources);
    await Promise.all([look(a), look(b)]);
    await look(a);
    await look(b);
    expect(standIn.requests).toHaveLength(8);
    for (const home of [a.home, otherHome])
      expect(await sourceStatuses(withoutDatabase(home), a.now())).toMatchObject(
        Array(8).fill({ using: 'stored' }),
      );
  });

  test('the one that has the key fetches the feed, though the other began first', async () => {
    a.ctx.config.wordfence_api_key = undefined;
    const look = (s) => updateAdvisories(s.ctx, new AbortController().signal, standIn.sources);
    let second;
    standIn.answers['php.net'] = (response) => {
      second ??= look(b);
      response.writeHead(500).end();
    };
    await look(a);
    await second;
    expect(feedRequests()).toBe(1);
  });

  test('they share the wait that Wordfence asks for', async () => {
    const update = (s) => updateFromSources(s.ctx, { nowMs: s.now(), sources: standIn.sources });
    standIn.answers.wordfence = (response) =>
      response.writeHead(429, { 'retry-after': '7200' }).end();
    await update(a);
    a.advance(HOUR);
    expect((await update(b)).at(-1).detail).toContain('its rate limit');
    expect(feedRequests()).toBe(1);
    a.advance(HOUR);
    await update(b);
    expect(feedRequests()).toBe(2);
  });

  test('a large feed is stored in small parts, and is never seen half replaced', async () => {
    // Hashes, so that it stays large when it is packed.
    const padding = (seed) =>
      createHash('shake256', { outputLength: 1_500_000 }).update(seed).digest('base64');
    const save = (s, cve) =>
      saveCopy(s.ctx, 'wordfence', {
        ...{ asOf: dayOf(s.now()), count: 1, attribution: '', savedAt: s.now() },
        body: bodyWith(cve, { title: padding(cve) }),
      });
    await Promise.all([save(a, 'first'), save(b, 'rival')]);
    const sizes = (await a.db('advisory_parts').pluck('content')).map(({ length }) => length);
    expect(sizes.length).toBeGreaterThan(5);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(256 * 1024);

    const [before] = await cvesIn(b.ctx);
    const seen = new Set([before]);
    const saving = save(a, 'second');
    for (let n = 0; n < 500 && !seen.has('second'); n += 1)
      seen.add((await cvesIn({ config: { ...b.ctx.config }, db: b.db }))?.[0]);
    await saving;
    seen.add((await cvesIn(b.ctx))[0]);
    expect([...seen]).toEqual([before, 'second']);
  });

  test.each([
    ['first', ['newer', 'older']],
    ['second', ['older', 'newer']],
  ])('of two homes of 0.2.0, the %s has the newer copy, and both use it', async (_, cves) => {
    const days = { older: dayOf(a.now() - 3 * DAY), newer: dayOf(a.now() - DAY) };
    givenOldCopy(a.home, cves[0], days[cves[0]]);
    givenOldCopy(otherHome, cves[1], days[cves[1]]);
    for (const s of [a, b, a]) await syncCopies(s.ctx);
    for (const store of [a.ctx, b.ctx, withoutDatabase(a.home), withoutDatabase(otherHome)])
      expect(await cvesIn(store)).toEqual(['newer']);
  });
});

onEachDatabase((database) => {
  let s: TestService;
  beforeEach(async () => {
    s = await TestService.start(await database());
  });
  const removeFolder = () => rmSync(join(s.home, 'advisories'), { recursive: true });

  test('migrate takes over the copies of a 0.2.0 home, and so does a start', async () => {
    givenOldCopy(s.home, 'older', dayOf(s.now() - 3 * DAY));
    expect((await ctScan(s.home, ['migrate'])).code).toBe(0);
    removeFolder();
    expect(await cvesIn(s.ctx)).toEqual(['older']);

    givenOldCopy(s.home, 'newer', dayOf(s.now() - DAY));
    await s.stop();
    expect(await cvesIn((await s.sibling()).ctx)).toEqual(['newer']);
  });

  test('the command’s update reaches the running service at once, and ct-scan check', async () => {
    const update = await ctScan(s.home, ['advisories', 'update', '--file', feedFile(s, [flaw(1)])]);
    expect(update).toMatchObject({ code: 0, stderr: '' });
    expect(await cvesIn(s.ctx)).toEqual(['CVE-2099-1']);
    expect(await cvesIn(withoutDatabase(s.home))).toEqual(['CVE-2099-1']);
  });

  test('an older copy that was forced stays, though a folder still has the newer one', async () => {
    const body = bodyWith('forced');
    givenOldCopy(s.home, 'unwanted', dayOf(s.now() - DAY));
    await syncCopies(s.ctx);
    const asOf = dayOf(s.now() - 3 * DAY);
    await saveCopy(s.ctx, 'wordfence', { asOf, count: 1, attribution: '', body, savedAt: s.now() });
    givenOldCopy(s.home, 'unwanted', dayOf(s.now() - DAY));
    await syncCopies(s.ctx);
    expect(await cvesIn(s.ctx)).toEqual(['forced']);
  });

  test('damaged rows clear no plugin, and are mended from the folder, and the folder from them', async () => {
    await givenFeed(s, [flaw(1)]);
    await s.db('advisory_parts').update({ content: 'H4sIAAAA' });
    const restarted = { config: { ...s.ctx.config }, db: s.db };
    const feed = (await sourceStatuses(restarted, s.now())).at(-1);
    expect(feed).toMatchObject({ using: 'none', damaged: true });
    await syncCopies(restarted);
    expect(await cvesIn(restarted)).toEqual(['CVE-2099-1']);

    writeFileSync(join(s.home, 'advisories/wordfence.jsonl'), 'damaged');
    await syncCopies(restarted);
    expect(await cvesIn(withoutDatabase(s.home))).toEqual(['CVE-2099-1']);
  });

  test('a backup brings them to a new machine', async () => {
    await givenFeed(s, [flaw(1)]);
    const [file, home] = [join(s.home, 'move.tar'), makeHome()];
    expect((await ctScan(s.home, ['backup', file])).code).toBe(0);
    expect(existsSync(join(home, 'advisories'))).toBe(false);
    const { key } = (await ctScan(s.home, ['keys', 'recovery', '--json'])).json();
    await ctScan(home, ['restore', file, '--recovery-key', key]);
    expect(await cvesIn(withoutDatabase(home))).toEqual(['CVE-2099-1']);
  });
});
