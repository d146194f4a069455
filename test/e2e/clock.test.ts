import { DAY } from '../../runtime/time';
import { clockAhead } from '../lab/clock';
import { DATABASES, eventTimes, Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { startMariaDb } from '../lab/mariadb';
import { describeWith } from '../lab/requirements';

const DAYS_AHEAD = 731;

describeWith(['lab', 'faketime'], 'with the clock two years ahead', () => {
  let lab: Lab;
  let databaseServer: string;

  beforeAll(async () => {
    lab = await Lab.start();
    // Leases and pacing follow the database's clock, so that one moves too.
    const mariadb = await startMariaDb(clockAhead(DAYS_AHEAD));
    lab.onStop(mariadb.stop);
    databaseServer = mariadb.url;
  });
  afterAll(() => lab?.stop());

  test.each(DATABASES)('a request on %s still ends in a report', async (database) => {
    const environment = clockAhead(DAYS_AHEAD);
    const product = await Installation.create(lab, { database, databaseServer, environment });
    await product.start();
    const site = await lab.addSite();

    const owner = await product.customer(site.host).signAndConfirm();
    await owner.proveByDns();
    const request = await product.finished(owner);
    await product.command('report', 'send', `${request.id}`);

    expect(request).toMatchObject({ state: 'completed', result: { fetch_status: 'ok' } });
    const [startedAt] = eventTimes(request, 'started');
    expect((startedAt - Date.now()) / DAY).toBeCloseTo(DAYS_AHEAD, 1);
    expect((await owner.report()).text).toContain(site.host);
  });
});
