import { DAY } from '../../../../runtime/time';
import { signIn } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { givenSigned } from '../../../support/given';
import { TestService } from '../../../support/service';

const PURPOSE = 'Needed for a dispute about scope';

onEachDatabase((database) => {
  let s: TestService, admin, id;
  beforeEach(async () => {
    s = await TestService.start(await database());
    admin = await signIn(s);
    ({ id } = await givenSigned(s));
  });
  const place = (days, purpose = PURPOSE) => admin.post(`/requests/${id}/hold`, { purpose, days });
  const release = (hold_id) => admin.post(`/requests/${id}/hold/release`, { hold_id });
  const statuses = async (query) =>
    (await admin.get('/holds', query)).body.items.map(({ status }) => status);

  test('a hold needs a purpose of 20 to 190 characters and 1 to 730 days', async () => {
    for (const [days, length, field] of [
      [1, 19, 'purpose'],
      [1, 191, 'purpose'],
      [0, 20, 'days'],
      [731, 20, 'days'],
      [1.5, 20, 'days'],
    ]) {
      expect((await place(days, '𠮷'.repeat(length)).expect(422)).body.field).toBe(field);
    }
    const { body } = await place(730, '𠮷'.repeat(190)).expect(200);
    expect(Date.parse(body.expires_at) - Date.parse(body.placed_at)).toBe(730 * DAY);
  });

  test('a hold is never replaced while it protects, its three days of grace included', async () => {
    const answers = await Promise.all([place(10), place(10)]);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
    s.advance(12 * DAY);
    expect(await statuses()).toEqual(['grace']);
    await place(1).expect(409);
    s.advance(DAY);
    expect([await statuses(), await statuses({ show: 'all' })]).toEqual([[], ['ended']]);
    await place(1).expect(200);
  });

  test('a release ends the hold now, keeps its record, and cannot hit a newer one', async () => {
    const first = (await place(100)).body;
    const released = (await release(first.hold_id).expect(200)).body;
    expect(released).toMatchObject({
      status: 'grace',
      purpose: PURPOSE,
      released_by: first.placed_by,
    });
    expect(Date.parse(released.protected_until) - Date.parse(released.released_at)).toBe(3 * DAY);
    await release(first.hold_id).expect(409);
    await place(1).expect(200);
    expect((await release(first.hold_id).expect(409)).body.code).toBe('stale');
    const page = (await admin.get('/holds', { limit: 1 })).body;
    expect([page.items[0].status, await statuses({ cursor: page.next_cursor })]).toEqual([
      'active',
      ['grace'],
    ]);
  });

  test('releasing an expired hold does not lengthen it, and a new one never ends earlier', async () => {
    const first = (await place(5)).body;
    s.advance(6 * DAY);
    expect((await release(first.hold_id)).body.protected_until).toBe(first.protected_until);
    s.advance(-6 * DAY);
    expect((await place(1)).body.expires_at).toBe(first.expires_at);
  });

  test('the command line does the same', async () => {
    const run = (...args) => ctScan(s.home, ['holds', ...args]);
    expect((await run('place', id, '--purpose', PURPOSE, '--days', 30, '--as', 'legal')).code).toBe(
      0,
    );
    expect((await run('list', '--json')).json()).toMatchObject([
      { id, status: 'active', placed_by: 'legal' },
    ]);
    expect((await run('release', id, '--json')).json()).toMatchObject({ status: 'grace' });
    expect(await run('release', id)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no hold to release'),
    });
  });
});
