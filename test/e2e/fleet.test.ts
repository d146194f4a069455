import { inParallel } from '../lab/in-parallel';
import { Installation, isOpen } from '../lab/installation';
import { Lab } from '../lab/lab';
import { freePort } from '../lab/ports';
import { describeWith } from '../lab/requirements';
import { waitFor } from '../lab/wait';

const JOBS = process.env.CI ? 100 : 200;
const TIMEOUT_MS = 480_000;

/** An operator releases the requests whose look was lost. Losing a tenth of them fails the test. */
async function allFinished(product: Installation) {
  let open = [];
  const probe = async () => {
    const requests = await product.command('requests', 'list');
    open = requests.filter(isOpen);
    const unproven = open.filter(({ state }) => state === 'awaiting_control');
    for (const { id } of unproven.length < JOBS / 10 ? unproven : [])
      await product.authorizeIfLookWasLost(id);
    return open.length === 0 && requests;
  };
  const patience = { timeoutMs: TIMEOUT_MS / 2, everyMs: 2000 };
  return waitFor('every job', probe, patience).catch((error) => product.explain(error, open));
}

describeWith(['lab'], 'two services and four workers on one MariaDB', () => {
  let lab: Lab;
  beforeAll(async () => (lab = await Lab.start()));
  afterAll(() => lab?.stop());

  test(
    `finish ${JOBS} jobs, each started exactly once`,
    async () => {
      const product = await Installation.create(lab, {
        database: 'MariaDB',
        settings: { low_priority: 'true' },
      });
      const port = await freePort();
      const services = [product.url, `http://127.0.0.1:${port}`];
      await Promise.all([product.serve(), product.serve({ port })]);
      const workers = await Promise.all(
        [0, 1, 2, 3].map((n) =>
          product.worker({
            site_url: services[n % 2],
            spool: `${product.home}/spool-${n}`,
            concurrency: 2,
          }),
        ),
      );
      const sites = await lab.addSites(JOBS);
      const owners = sites.map(({ host }, n) => product.customer(host, services[n % 2]));

      await inParallel(owners, 16, (owner) => owner.signAndConfirm());
      await lab.dns.publish(...owners.map((owner) => owner.record()));
      await inParallel(owners, 16, (owner) => owner.askForCheck('dns_txt'));
      const requests = await allFinished(product);

      expect(requests.filter(({ state }) => state !== 'completed')).toEqual([]);
      expect(requests).toHaveLength(JOBS);
      expect(sites.map((site) => site.requestLines())).toEqual(
        Array(JOBS).fill(['GET /robots.txt', 'GET /']),
      );
      const scansByWorker = workers.map(({ output }) => output.split('"scan ended"').length - 1);
      expect(Math.min(...scansByWorker)).toBeGreaterThan(0);
      expect(scansByWorker.reduce((sum, scans) => sum + scans)).toBe(JOBS);
      for (const site of sites) {
        const [robots, homepage] = site.accessLog();
        expect(homepage.arrivedAt - robots.arrivedAt).toBeGreaterThanOrEqual(1000);
      }
      for (const { email } of owners) {
        const confirmations = lab.mail
          .mailTo(email)
          .filter(({ text }) => text.includes('/confirm/'));
        expect(confirmations).toHaveLength(1);
      }
    },
    TIMEOUT_MS,
  );
});
