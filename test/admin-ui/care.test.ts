import { describeWith } from '../lab/requirements';
import { checkPage } from '../support/site-checks';
import { button, useBrowser } from './rig';
import { site, startService } from './sample-data';

describeWith(['chromium'], 'the Care reports screen', () => {
  const open = useBrowser();

  test('an action that ends after the search has changed reloads what is searched for now', async () => {
    const s = await startService({ profile: 'site-care-v1', offer_standing: true });
    await checkPage(s, { ...site('bakery'), repeat: 'monthly', months: '12' }, {});
    const today = new Date(s.now());
    s.advance(Date.UTC(today.getUTCFullYear(), today.getUTCMonth() + 1, 2) - s.now());
    await s.service.tasks.run('care drafts');
    const page = await open(s, '?view=care');
    await page.locator('.ct-drafts[aria-busy=false]').waitFor();

    const held = new Promise((resolve) => void page.route(/\/skip/, resolve));
    await button(page, 'Skip').click();
    const skipping = await held;
    await page.getByRole('searchbox').fill('florist');
    await page.getByText('No care report to show').waitFor();
    const [reload] = await Promise.all([page.waitForRequest(/\/care(\?|$)/), skipping.continue()]);
    expect(reload.url()).toContain('search=florist');
  });
});
