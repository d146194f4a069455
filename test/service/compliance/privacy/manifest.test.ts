import { PRIVACY_ROUTES } from '../../../../plugin/contract/privacy';
import { declarations } from '../../../../service/platform/tables/catalogue';
import { dataMap } from '../../../../service/compliance/privacy/data-map';
import { revealingLines } from '../../../support/log-rule';
import { TestService } from '../../../support/service';

test('"privacy map" has a row for each declaration', () => {
  expect(dataMap().match(/^\| `/gm)).toHaveLength(declarations().length);
});

test('anyone may read the manifest and its page, which leave out no declaration', async () => {
  const s = await TestService.start();
  const { body } = await s.http.get('/v1/privacy/manifest').expect(200);
  expect(PRIVACY_ROUTES.privacyManifest.answer.parse(body)).toEqual(body);
  expect(Object.values(body).flat()).toHaveLength(declarations().length);
  expect(body.tables).toContainEqual(
    expect.objectContaining({
      table: 'links',
      via: 'requests',
      action: 'erase',
      redacted: ['hash'],
    }),
  );
  const { text } = await s.http.get('/privacy').expect(200);
  for (const { description, reason = '' } of [...body.tables, ...body.unreachable])
    for (const words of [description, reason]) expect(text).toContain(words);
});

test('the rule for log lines tells a client from a server', () => {
  const bad = [
    'to ana@example.org',
    'f'.repeat(64),
    '"ip":"127.0.0.1"',
    '::ffff:7f00:1',
    'from ::1',
  ];
  const good = ['"url":"http://127.0.0.1:8787"', '"time":"2027-01-01T10:00:00.000Z"', 'PHP 8.2.1'];
  expect(revealingLines([...bad, ...good].join('\n'))).toEqual(bad);
});
