import { reportText } from '../../../../service/results/report/text';
import { previewReport } from '../../../../service/results/review/release';
import { signIn } from '../../../support/admin';
import { nextNews } from '../../../support/digest';
import { openForm } from '../../../support/drafts';
import { STANDING_SETTINGS } from '../../../support/series';
import { TestService } from '../../../support/service';
import { checkAgain, givenChecked, WEEKLY } from './given';

const LISTED = ['/a/', '/b/', '/c/', '/d/'];
const SPAM = '<title>News</title><p><a href="https://pills.example/">buy viagra online</a>';
const framed = (host) =>
  `<title>Tour</title><p>Look<iframe src="https://${host}.example/" width=0 height=0></iframe>`;
const reading = (pages, listed = LISTED) => ({ sample: { pages, listed } });

let s: TestService, owner;
beforeEach(async () => {
  const settings = { profile: 'site-care-v1', operator_email: 'agency@example.com' };
  s = await TestService.start({ ...STANDING_SETTINGS, ...settings });
});

const news = () => nextNews(s);
const run = (shows) => checkAgain(s, owner, shows);
async function review(dismissed: string, send: boolean) {
  const admin = await signIn(s);
  const { body } = await admin.get(`/requests/${owner.id}/review`).expect(200);
  const decisions = Object.fromEntries(
    body.automated
      .filter(({ id }) => id === dismissed)
      .map(({ key }) => [key, { action: 'dismiss', reason: 'Ours.' }]),
  );
  const form = await openForm(admin, 'review', owner.id);
  await form.save(body.version, { decisions }, send).expect(200);
  await s.mails();
}

test('a dismissal outlasts a changing sample, but not something new in it', async () => {
  const [a, b, c] = [{ '/a/': framed('one') }, { '/b/': framed('two') }, { '/c/': framed('six') }];
  owner = await givenChecked(s, WEEKLY, reading({ ...a, ...b, ...c }));
  await review('frame-hidden', false);
  expect(await news()).toEqual(['first']);
  for (const pages of [{ ...a, ...c }, b, {}, { ...a, ...b, ...c }]) {
    await run(reading(pages));
    expect((await news()).filter((each) => each.includes('frame'))).toEqual([]);
  }
  await run(reading({ ...a, '/d/': framed('ten') }));
  expect(await news()).toEqual(['reopened frame-hidden']);
});

test('spam on a page that nothing names any more is no longer seen, and never fixed', async () => {
  const other = { '/b/': '<title>About</title><p>Us' };
  owner = await givenChecked(s, WEEKLY, reading({ '/a/': SPAM, ...other }));
  await review('', true);
  await news();
  await run(reading(other));
  expect(await news()).toEqual(['still_open spam-content']);
  const id = await run(reading(other, ['/b/']));
  expect(await news()).toEqual(['no_longer_seen spam-content']);
  expect((await s.mails()).at(-1).text).toMatch(/no longer links\s+to/);
  expect(reportText(await previewReport(s.ctx, id))).toMatch(
    /make sure\.\s+• Your website has text/,
  );
  const { body } = await (await signIn(s)).get('/site', { site: owner.host });
  expect(body.findings.at(-1)).toMatchObject({ state: 'no_longer_seen', on_pages: true });
  await run(reading(other, ['/b/']));
  expect(await news()).toEqual([]);
});
