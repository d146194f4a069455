import { timedSignature, verifiedMac } from '../../plugin/contract/timed-signature';
import { retryDelay } from '../../runtime/back-off';
import { loadConfig } from '../../runtime/config';
import { DAY, HOUR, isoTime, SECOND } from '../../runtime/time';
import { rotate } from '../../service/ops/backup/folder';
import { termsFault } from '../../service/authorization/intake/terms';
import { sayEnglish } from '../../service/platform/language/wording';
import { makeHome } from '../support/home';

afterEach(() => jest.restoreAllMocks());

test.each([
  ['backup_days', 90, 91],
  ['tombstone_retention_days', 90, 89],
  ['max_upload_mb', 2048, 2049],
  ['target_daily_limit', 10, 11],
  ['fresh_challenge_limit', 10, 11],
  ['retry_limit', 2, 3],
])('%s may be %i, and not %i', (name, limit, past) => {
  const load = (value) => loadConfig({ CT_SCAN_HOME: makeHome({ [name]: value }) });
  expect(load(limit)[name]).toBe(limit);
  expect(() => load(past)).toThrow(`${name}: expected`);
});

test('terms may have 512 KiB', () => {
  const text = 'é'.repeat(256 * 1024);
  expect(termsFault(text)).toBeNull();
  expect(termsFault(`${text}a`)(sayEnglish)).toContain('512 KiB');
});

test('retries begin after five seconds, and double up to an hour', () => {
  expect([0, 1, 9, 10, 2000].map(retryDelay)).toEqual([
    5 * SECOND,
    10 * SECOND,
    2560 * SECOND,
    HOUR,
    HOUR,
  ]);
});

test('a backup is kept for exactly its days', async () => {
  const now = Date.now();
  const [kept, old] = [30 * DAY, 30 * DAY + 1].map(
    (age) => `ct-scan-0123abcd-${isoTime(now - age).replaceAll(':', '')}.tar`,
  );
  const folder = makeHome({}, { [kept]: '', [old]: '' });
  jest.spyOn(Date, 'now').mockReturnValue(now);
  expect(await rotate(folder, '0123abcd', 30)).toEqual([old]);
});

test('a privacy signature is good for 300 s either way', () => {
  const now = 1_800_000_000;
  const isGood = (skew) =>
    verifiedMac('key', timedSignature('key', now + skew, 'a'), Buffer.from('a'), now * SECOND) !==
    null;
  expect([-301, -300, 300, 301].map(isGood)).toEqual([false, true, true, false]);
});
