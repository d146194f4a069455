import { evidenceReadsBack } from '../../../service/intake/evidence';
import { invite, signInvited } from '../../support/invitations';
import { look, scan, series } from '../../support/series';
import { TestService } from '../../support/service';

test('signs', async () => {
  const s = await TestService.start({ profile: 'passive-site-v1' });
  await invite(
    s,
    'one.example.com,anna@example.com,Anna',
    'two.example.com,anna@example.com,,daily,3',
  );
  const link = await signInvited(s);
  const row = await s.row(1);
  expect(await evidenceReadsBack(s.db, row)).toBe(true);
  expect((await s.http.get(link).expect(200)).text).toContain(row.challenges);
  await s.post(`${link}/look`, { site: 1, method: 'dns_txt' }).expect(303);
  await look(s, [`ct-scan-verify=${row.challenges}`]);
  await scan(s);
  expect((await series(s, 1)).last_scan_id).toBe(1);
  expect(await s.mails()).toHaveLength(2);
});
