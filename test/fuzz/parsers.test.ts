import fc from 'fast-check';
import { compareVersions } from '../../core/advisories/versions';
import { assess } from '../../core/checks/assess';
import { hostOf, isNormalizedTarget, parseTarget } from '../../core/target';
import { HEADER, parseKey, signCall } from '../../plugin/contract/signing';
import { OperatorError } from '../../runtime/errors';
import { identifyWorker } from '../../service/entry/worker-api/auth';
import { AS_OF } from '../core/pages';
import { damaged, runs, spliced } from '../support/fuzz';
import { readHar } from '../support/har';

const [MANY, SOME] = [runs(2000), runs(300)];

test('a target that is accepted is a named host on a web port, and reads back as itself', () => {
  const start = spliced(
    'http://',
    'https://',
    'HTTPS:',
    '//',
    '\\',
    ' ',
    '<',
    'www.',
    'a@',
    '0x7f.',
    'é',
  );
  const host = fc.constantFrom(
    'example.com',
    'bücher.de',
    'xn--a.com',
    '127.0.0.1',
    '2130706433',
    '[::1]',
    'a.local',
  );
  const end = spliced(
    '.',
    '。',
    ':',
    ':80',
    ':443',
    ':8',
    '/',
    '?',
    '#',
    '@',
    '%2e',
    '.1',
    '\u200b',
    '\t',
    'com',
  );
  const short = (text) =>
    fc.tuple(text, fc.nat(12)).map(([whole, length]) => whole.slice(0, length));
  let accepted = 0;
  const property = fc.property(short(start), host, short(end), (...parts) => {
    const parsed = parseTarget(parts.join(''));
    if (!parsed.ok) return;
    accepted += 1;
    expect(parsed.target).toMatch(/^https?:\/\/([a-z0-9-]{1,63}\.)+[a-z0-9-]{2,63}\/$/);
    expect(hostOf(parsed.target)).not.toMatch(/\.(\d+|local)$/);
    expect(isNormalizedTarget(parsed.target)).toBe(true);
  });
  fc.assert(property, MANY);
  expect(accepted).toBeGreaterThan(20);
});

test('a change to any signed part of a call makes it nobody’s', () => {
  const key = parseKey('k'.repeat(32));
  const now = AS_OF.getTime();
  const good = { ...signCall(key, 'admit', '{}', now).headers, route: 'admit', body: '{}' };
  const identify = ({ route, body, ...headers }) =>
    identifyWorker([key], { route, headers, body: Buffer.from(body) }, now);
  const { timestamp, nonce, signature, protocol, keyId } = HEADER;
  const part = fc.constantFrom(timestamp, nonce, signature, protocol, keyId, 'route', 'body');
  const text = spliced('0', '2', 'a', ' ', '\n', 'é', ',').map((whole) => whole.slice(0, 2));
  const property = fc.property(part, fc.nat(64), fc.nat(2), text, (name, at, cut, inserted) => {
    const changed = good[name].slice(0, at) + inserted + good[name].slice(at + cut);
    fc.pre(changed.toLowerCase() !== good[name]);
    expect(identify({ ...good, [name]: changed })).toBeNull();
  });
  expect(identify(good)).toMatchObject({ key });
  fc.assert(property, MANY);
});

test('any three versions are in one order', () => {
  const version = spliced(
    '1',
    '2',
    '0',
    '.',
    '.',
    '.0',
    '-',
    'v',
    'rc',
    'beta',
    'dev',
    'pl',
    'x',
    '9'.repeat(400),
  );
  const property = fc.property(version, version, version, (a, b, c) => {
    expect(compareVersions(a, a)).toBe(0);
    expect(compareVersions(a, b) + compareVersions(b, a)).toBe(0);
    const [low, middle, high] = [a, b, c].sort(compareVersions);
    const pairs = [
      [low, middle],
      [middle, high],
      [low, high],
    ];
    expect(pairs.filter(([older, newer]) => compareVersions(older, newer) > 0)).toEqual([]);
  });
  fc.assert(property, MANY);
});

test('a damaged recording is assessed, or refused in words', () => {
  const entry = (url, status, name, value) => ({
    pageref: 'page',
    startedDateTime: '2027-01-01T00:00:00Z',
    _resourceType: 'document',
    request: { url, headers: [{ name: 'accept', value: 'text/html' }] },
    response: {
      status,
      redirectURL: '',
      headers: [{ name, value }],
      content: { size: 9, mimeType: 'text/html', text: '<title>A</title>', encoding: '' },
    },
  });
  const entries = [
    entry('http://example.com/', 301, 'Location', 'https://example.com/'),
    entry('https://example.com/', 200, 'Set-Cookie', 'a=1, b=2'),
  ];
  const likely = ['http://example.com/', 'https://[', '//', 'base64', 'location', 302, 304, 0, 999];
  const property = fc.property(damaged({ log: { entries } }, ...likely), (json) => {
    try {
      for (const { observation, gap } of readHar(json)) {
        const { passed } = assess(observation, AS_OF);
        if (gap !== null) expect(passed).not.toContain('mixed-content');
      }
    } catch (error) {
      if (!(error instanceof OperatorError)) throw error;
      expect(error.message).toMatch(/^site\.har is not a HAR file/);
    }
  });
  fc.assert(property, SOME);
});
