import { hiddenFieldsOf } from '../../../../cli/demo/visitor';
import { DAY, HOUR } from '../../../../runtime/time';
import { listInvitations } from '../../../../service/authorization/invitations/manage';
import { setPaused } from '../../../../service/authorization/queue/kill-switch';
import { releaseReport } from '../../../../service/results/review/release';
import { PAGES_URL, viaBridge } from '../../../support/admin';
import { givenConfirmed, givenQueued, givenSigned } from '../../../support/given';
import { invite, signedForm, signInvited } from '../../../support/invitations';
import {
  givenSeries,
  look,
  nextRun,
  scan,
  series,
  STANDING_SETTINGS,
} from '../../../support/series';
import { TestService } from '../../../support/service';

const email = 'pat@example.org';
const SHOP = { website: 'shop.example.com', email };

let s: TestService;
beforeEach(async () => {
  s = await TestService.start(STANDING_SETTINGS);
});
const page = async (path) => (await s.http.get(path)).text;
const chosen = (html) => Array.from(html.matchAll(/value="(\w*)" selected/g), ([, value]) => value);
const hidden = (html) => hiddenFieldsOf({ url: '', html });

test('leaving www out of an invitation keeps the ticks and the name, and signs nothing', async () => {
  await invite(s, `a.example.com,${email},Pat`, `b.example.com,${email},Pat`);
  const link = await s.mailedLink('invite');
  const { site_2, ...fields } = signedForm(await page(link));
  const { text } = await s.post(link, { ...fields, names: 'exact' }).expect(200);
  expect(text.match(/name="site_\d"(?= value="\w+" checked)/g)).toEqual(['name="site_1"']);
  expect(text).toContain('value="Anna Example"');
  expect(await s.db('requests')).toEqual([]);
  const { site_2: unticked, ...again } = signedForm(text);
  expect(unticked).not.toBe(site_2);
  await s.post(link, again).expect(303);
  expect(await s.db('requests')).toMatchObject([{ host: 'a.example.com', twin: null }]);
});

test('“Wrong address?”, “Change these details” and renewing keep every choice', async () => {
  const choices = { repeat: 'weekly', months: '3', exact_host: 'yes' };
  const { sent } = await givenSigned(s, choices);
  const { status } = await givenSeries(s, choices);
  for (const html of [
    (await s.post(`${sent}/correct`)).text,
    (await s.post('/edit', { ...SHOP, ...choices })).text,
    await page(`${status}/again`),
  ])
    expect([...chosen(html), hidden(html).exact_host]).toEqual(['weekly', '3', 'yes']);
});

test('the owner is told that checks read nothing or are held up, and how old the report is', async () => {
  await invite(s, `shop.example.com,${email},Pat`);
  const sites = await signInvited(s);
  const proof = [/ct-scan-verify=\w+/.exec(await page(sites))[0]];
  const status = (await s.post(`${sites}/site`, { site: 1 })).headers.location;
  await s.post(status, { method: 'dns_txt' });
  await look(s, proof);
  await scan(s);
  await nextRun(s, 1);
  await releaseReport(s.ctx, 1, { reviewer: 'tester' });
  await look(s, proof);
  await scan(s, 'page_refused', '403');

  const fresh = await s.mailedLink('status');
  const text = await page(fresh);
  expect(text).toMatch(
    /last check could not read.*status 403.*Checked on \d.*We have checked since/s,
  );
  expect(text).not.toMatch(/nothing for you to do|is checked regularly/);
  expect(await page(sites)).toContain('last check could not read');

  await setPaused(s.ctx, true);
  for (const path of [fresh, sites]) expect(await page(path)).toContain('The checks are held up');
  await setPaused(s.ctx, false);
  expect(await page(fresh)).not.toContain('held up');
  s.advance((await series(s, 1)).next_run_at - s.now() + 3 * HOUR);
  expect(await page(fresh)).toContain('The checks are held up');
});

test('a check in line is not promised within minutes while scanning is paused', async () => {
  const { status } = await givenQueued(s);
  expect(await page(status)).toMatch(/refresh" content="10;.*within minutes/s);
  await setPaused(s.ctx, true);
  expect(await page(status)).toMatch(/refresh" content="300;.*Your check is held up/s);
});

test('pages lead back to the WordPress site, or to the address that is set', async () => {
  const visit = { pages_url: PAGES_URL, method: 'GET', path: '/', fields: '' };
  const { body } = await viaBridge(s, 'POST', '/bridge/page', visit).expect(200);
  expect(atob(body.body_base64)).toContain('<a href="https://agency.test/">Back to');
  expect(await page('/')).not.toContain('Back to');
  await s.stop();
  s = await s.sibling({ CT_SCAN_ORGANIZATION_URL: 'https://agency.example.com/' });
  expect(await page('/link')).toContain('<a href="https://agency.example.com/">Back to');
});

test('an international name is readable everywhere but in what is signed or published', async () => {
  const ascii = 'xn--bcher-kva.example.com';
  const { status, id } = await givenConfirmed(s, { website: 'bücher.example.com' });
  const text = await page(status);
  expect(text).toContain(`Your check of bücher.example.com (${ascii})`);
  expect(text).toContain(`>https://${ascii}/.well-known/`);
  expect((await s.mails())[0].subject).toContain('bücher.example.com');
  expect(JSON.stringify(await s.db('acceptances').where({ request_id: id }))).not.toContain('ü');
});

describe('Stop', () => {
  test.each([
    ['a used confirmation link', ({ confirm }) => confirm],
    ['an expired status link', ({ status }) => (s.advance(91 * DAY), status)],
  ])('is reached from %s', async (_name, linkOf) => {
    const signed = await givenSeries(s, SHOP);
    const [, path] = /href="([^"]+\/withdraw)"/.exec(await page(linkOf(signed)));
    await s.post(path).expect(200);
    expect((await series(s, signed.id)).end_reason).toBe('customer_stopped');
    expect(await page(`${await s.mailedLink('stop')}`)).toContain('under your permission');
  });

  test('by Unsubscribe in an invitation to renew ends its sites; “No thanks” ends none', async () => {
    const shop = await givenSeries(s, { ...SHOP, months: '1' });
    const blog = await givenSeries(s, { website: 'blog.example.com', email });
    s.advance(20 * DAY);
    await s.service.tasks.run('series');
    await invite(s, `shop.example.com,${email},Pat`);
    const leave = await s.mailedLink('leave');
    const ends = async () => [
      (await series(s, shop.id)).end_reason,
      (await series(s, blog.id)).end_reason,
    ];
    expect(await page(leave)).toContain('Stop all checks');
    await s.post(leave, { only: 'decline' }).expect(200);
    expect(await ends()).toEqual([null, null]);
    await s.http.post(leave).field('List-Unsubscribe', 'One-Click').expect(200);
    expect(await ends()).toEqual(['customer_stopped', null]);
  });

  test('shows in the agency’s list, and leaves the form no promise of a kept proof', async () => {
    const { stop, status } = await givenConfirmed(s, SHOP);
    await invite(s, `shop.example.com,${email},Pat`, `blog.example.com,${email},Pat`);
    await s.post(stop).expect(200);
    const [{ sites }] = (await listInvitations(s.ctx, {})).items;
    expect(sites.map(({ stopped_at }) => stopped_at)).toEqual([expect.any(String), null]);
    expect(await page(`${status}/again`)).toContain('you will get a new code');
  });
});
