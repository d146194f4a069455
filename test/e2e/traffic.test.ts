import { setTimeout as sleep } from 'node:timers/promises';
import { PROOF_FILE } from '../lab/customer';
import { addHangingSite } from '../lab/hanging-site';
import { DATABASES, eventTimes, Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { describeWith } from '../lab/requirements';
import { waitFor } from '../lab/wait';
import { expectAdmittedAndPaced } from './admitted';

// Longer than the one-second pace, so a request that was going to follow would have come.
const QUIET_MS = 2000;

describeWith(['lab'], "what a site's own access log shows", () => {
  let lab: Lab;
  beforeAll(async () => (lab = await Lab.start()));
  afterAll(() => lab?.stop());

  describe.each(DATABASES)('on %s', (database) => {
    let product: Installation;

    beforeAll(async () => {
      product = await Installation.create(lab, { database });
      await product.start();
    });
    afterAll(() => product?.stop());

    test('the file check, robots.txt and the homepage, paced and each admitted', async () => {
      const site = await lab.addSite();
      const owner = await product.customer(site.host).signAndConfirm();
      owner.publishFile(site);
      const askedAt = Date.now();
      await owner.askForCheck('https_file');
      const request = await product.finished(owner);

      expect(site.requestLines()).toEqual([`GET ${PROOF_FILE}`, 'GET /robots.txt', 'GET /']);
      const [file, ...scan] = site.accessLog();
      expectAdmittedAndPaced(request, scan);

      const checks = eventTimes(request, 'control_admitted');
      expect(checks).toHaveLength(1);
      const [provenAt] = eventTimes(request, 'control_verified');
      const [admittedAt] = eventTimes(request, 'http_admitted');
      const story = [askedAt, checks[0], file.arrivedAt, provenAt, admittedAt];
      expect(story).toEqual(story.toSorted((a, b) => a - b));
    });

    test('only the failed file check, until an operator accepts other evidence', async () => {
      const site = await lab.addSite();
      const owner = await product.customer(site.host).signAndConfirm();
      await owner.askForCheck('https_file');
      await waitFor('the file check', () => site.accessLog().length > 0);
      await sleep(QUIET_MS);

      const { id, state } = await product.request(owner);
      expect(state).toBe('awaiting_control');
      expect(site.requestLines()).toEqual([`GET ${PROOF_FILE}`]);

      await product.authorize(id);
      expect((await product.finished(owner)).state).toBe('completed');
      expect(site.requestLines()).toEqual([`GET ${PROOF_FILE}`, 'GET /robots.txt', 'GET /']);
    });

    test('a hanging request is cut within three seconds of Stop, and none follows', async () => {
      const { site, untilHanging } = await addHangingSite(lab, '/robots.txt');
      const owner = await product.customer(site.host).signAndConfirm();
      await owner.proveByDns();
      await untilHanging();

      await owner.stop();
      const cut = await waitFor('the request to end', () => site.accessLog()[0]);
      await sleep(QUIET_MS);

      const request = await product.request(owner);
      expect(request).toMatchObject({ state: 'cancelled', error_code: 'customer_stopped' });
      expect(cut.status).toBe(499);
      expect(cut.endedAt - eventTimes(request, 'stopped')[0]).toBeLessThan(3000);
      expect(site.requestLines()).toEqual(['GET /robots.txt']);
    });

    test('the homepage is not requested when robots.txt is answered just after Stop', async () => {
      const { site, untilHanging, release } = await addHangingSite(lab, '/robots.txt');
      const owner = await product.customer(site.host).signAndConfirm();
      await owner.proveByDns();
      await untilHanging();

      await owner.stop();
      release();
      await sleep(QUIET_MS);

      expect(site.requestLines()).toEqual(['GET /robots.txt']);
      const admissions = eventTimes(await product.request(owner), 'http_admitted');
      expect(admissions.at(-1)).toBeLessThanOrEqual(site.accessLog()[0].arrivedAt);
    });
  });
});
