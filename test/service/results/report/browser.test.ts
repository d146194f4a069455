import { renderMail } from '../../../../service/platform/outbox/message';
import { reportHtml } from '../../../../service/results/report/html';
import { summaryBlocks } from '../../../../service/results/report/text';
import { loadLanguages } from '../../../../service/platform/language/languages';
import { launchChromium } from '../../../lab/chromium';
import { describeWith } from '../../../lab/requirements';
import { FORTY_FINDINGS, HOSTILE, NO_FINDINGS, sampleReport } from './samples';
import { violationsIn } from '../../../support/accessibility';
import { screenshot } from '../../../support/samples';

describeWith(['chromium'], 'the report in a browser', () => {
  let browser, page;
  beforeAll(async () => {
    browser = await launchChromium();
    page = await browser.newPage();
  });
  afterAll(() => browser.close());

  async function inspect(name: string, content: string, width: number) {
    await page.setViewportSize({ width, height: 2400 });
    await page.setContent(content);
    await screenshot(page, name);
    expect([name, await page.evaluate('document.documentElement.scrollWidth')]).toEqual([
      name,
      width,
    ]);
  }

  test.each([
    ['none', NO_FINDINGS],
    ['forty', FORTY_FINDINGS],
    ['hostile', HOSTILE],
  ])(
    'with %s, it fits a desk and a phone, and has no accessibility fault',
    async (name, findings) => {
      const report = sampleReport(findings);
      await inspect(`report-${name}`, reportHtml(report), 1000);
      await inspect(`report-${name}-phone`, reportHtml(report), 360);
      const violations = await violationsIn(page);
      expect(violations.map(({ id }) => id)).toEqual([]);
    },
  );

  test('the mail fits a phone', async () => {
    const report = sampleReport(FORTY_FINDINGS);
    const config = { organization: report.agency.name, home: '/nonexistent' };
    const letter = { subject: report.title, blocks: summaryBlocks(report) };
    await inspect(
      'report-mail',
      renderMail({ config }, loadLanguages(config).unstated, letter),
      360,
    );
  });
});
