import { mkdtempSync } from 'node:fs';
import { resolve } from 'node:path';
import { AdvisorySources } from '../lab/advisory-sources';
import { runNode } from '../lab/check-command';
import { Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { describeWith } from '../lab/requirements';
import { waitFor } from '../lab/wait';

const PAGE = `<!doctype html><title>Bakery</title><meta name=generator content="WordPress 6.8.1">
<script src="/wp-content/plugins/shop/shop.js?ver=1.2"></script>
<script src="/wp-content/plugins/gone/a.js"></script>
<script src="/wp-content/plugins/acme-intranet/a.js?ver=2.0"></script>
<script src="/wp-includes/js/jquery/jquery.js?ver=1.12.4"></script><p>Fresh bread`;
const EXPECTED = [
  'component-closed',
  'component-outdated',
  'component-vulnerable',
  'library-vulnerable',
];
const softwareIds = (findings) =>
  findings
    .map(({ id }) => id)
    .filter((id) => /^(component|library)-/.test(id))
    .sort();

describeWith(['lab'], 'on a fresh home with no key', () => {
  let lab: Lab;
  let sources: AdvisorySources;
  const addSite = async () => {
    const site = await lab.addSite();
    site.publishFile('index.html', PAGE);
    return site;
  };

  beforeAll(async () => {
    lab = await Lab.start();
    sources = await AdvisorySources.start(lab);
    sources.plugins.shop = { version: '1.3', flaws: [{ cve: 'CVE-2099-1', below: '1.2.4' }] };
    sources.plugins.gone = { closed: { on: '2026-03-01', reason: 'security-issue' } };
  });
  afterAll(() => lab?.stop());
  afterEach(() => expect(sources.requests.join()).not.toMatch(/acme|example\.com/));

  test('a scan’s plugins are looked up at once, for its report and for Sites', async () => {
    const product = await Installation.create(lab, { settings: { profile: 'passive-site-v1' } });
    await product.start();
    const site = await addSite();
    const owner = await product.customer(site.host).signAndConfirm();
    await owner.proveByDns();
    const { id } = await product.finished(owner);

    await waitFor('the lookups', () => sources.requests.some((it) => it.endsWith('/plugin/shop/')));
    const report = await product.command('report', 'preview', `${id}`);
    expect(softwareIds(report.findings)).toEqual(EXPECTED);
    const { findings } = await product.command('sites', 'show', site.host);
    expect(softwareIds(findings)).toEqual(EXPECTED);
    // That the copy is WordPress's own has come all the way from the scanner.
    expect(findings.find(({ id }) => id === 'library-vulnerable').severity).toBe('info');
    const { affected } = await product.command('advisories', 'affected', 'CVE-2099-1');
    expect(affected).toMatchObject([{ name: 'shop', version: '1.2' }]);

    sources.plugins.shop.flaws.push({ cve: 'CVE-2099-2', below: '1.3' });
    const printed = await product.printed('advisories', 'update', '--force');
    expect(printed).toMatch(/lookups +updated +2 plugins and themes/);
    expect((await product.command('advisories', 'affected', 'CVE-2099-2')).affected).toHaveLength(
      1,
    );
    expect(await product.printed('advisories', 'status')).toMatch(/wpvulnerability .* stored +20/);
  });

  test('`check` looks them up too, and keeps the answers', async () => {
    const site = await addSite();
    const home = { CT_SCAN_HOME: `${mkdtempSync(`${lab.folder}/check-`)}/home` };
    const check = async () => {
      const { stdout, stderr } = await runNode(
        lab,
        [resolve('dist/cli.js'), 'check', '--json', site.host],
        home,
      );
      expect(stderr).not.toContain('could not be');
      return softwareIds(JSON.parse(stdout)[0].findings);
    };
    expect(await check()).toEqual(EXPECTED);
    const asked = sources.requests.length;
    expect(await check()).toEqual(EXPECTED);
    expect(sources.requests).toHaveLength(asked);
  });
});
