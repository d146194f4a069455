import fc from 'fast-check';
import { parseRobots, robotsAllows } from '../../core/robots';
import { loadCases } from '../cases/load';

function allows(rules: string | Buffer, path: string): boolean {
  const file = Buffer.concat([Buffer.from('User-agent: *\n'), Buffer.from(rules)]);
  return robotsAllows(file, `https://example.com${path}`, 'ct-scan');
}

test.each(loadCases('robots'))('$id: $why', ({ robots, url, agent, allowed }) => {
  expect(robotsAllows(Buffer.from(robots), url, agent)).toBe(allowed);
});

test.each([
  ['Disallow: /a%2Ab', '/a*b', false],
  ['Disallow: /a%2Ab', '/axb', true],
  ['Disallow: /a%24', '/a$', false],
  ['Disallow: /a$b', '/a$b', false],
  ['Disallow: /caf%c3%a9', '/café', false],
  ['Disallow: /voilà', '/voil%C3%A0', false],
  ['Disallow: /a b', '/a%20b', false],
  ['Disallow: /*?', '/page?', false],
  ['Disallow: /a?u=https%3A%2F%2Fb', '/a?u=https://b', false],
  ['Disallow: /a?u=https://b', '/a?u=https%3A%2F%2Fb', false],
  ['Disallow: /*.php$', '/a.php.php', false],
  ['Disallow: /*.php$', '/a.php?x', true],
  ['Disallow: /a$', '/a#top', false],
  ['\tDisallow\t:\t/\t', '/', false],
  ['Allow: /page\nDisallow: /*.html', '/page.html', false],
  ['Sitemap: /map.xml\nUser-agent: other\nDisallow: /', '/', false],
  ['Disallow:\nUser-agent: other\nDisallow: /', '/', true],
  ['Allow: /\nUser-agent: ct-scan/1.0\nDisallow: /', '/', false],
  ['Allow: /\nUser-agent: ct-scanner\nDisallow: /', '/', true],
  ['Disallow: /\nUser-agent: ct-scan', '/', true],
])('%j for %s gives %s', (rules, path, allowed) => {
  expect(allows(rules, path)).toBe(allowed);
});

test('a rule in another encoding matches its own bytes', () => {
  expect(allows(Buffer.from('Disallow: /caf\xe9', 'latin1'), '/caf%E9')).toBe(false);
});

test('wildcards match as a regular expression would', () => {
  const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  fc.assert(
    fc.property(
      text('a', 'b', '*'),
      fc.constantFrom('', '$'),
      text('a', 'b'),
      (rule, end, path) => {
        const matches = new RegExp(`^${rule.replaceAll('*', '.*')}${end}`).test(path);
        expect(allows(`Disallow: /${rule}${end}`, `/${path}`)).toBe(!matches);
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});

test('rules built to make a matcher backtrack are still decided', () => {
  const path = `/${'a'.repeat(4000)}`;
  expect(allows(`Disallow: /${'*a'.repeat(2000)}*b$\n`.repeat(100), path)).toBe(true);
  expect(allows(`Disallow: /a${' '.repeat(500_000)}#\n${' '.repeat(500_000)}`, path)).toBe(false);
});

test.each([
  ['User-agent: *\nCrawl-delay: 2.5', 2.5],
  ['User-agent: *\nCrawl-delay: soon', 0],
  ['User-agent: *\nCrawl-delay: -5', 0],
  ['User-agent: *\nRequest-rate: 2/10', 5],
  ['User-agent: *\nRequest-rate: 30/1h 0600-0845', 120],
  ['User-agent: *\nCrawl-delay: 3\nRequest-rate: 1/7s', 7],
  ['User-agent: *\nCrawl-delay: 90\nDisallow:\nUser-agent: ct-scan\nDisallow:', 0],
  ['User-agent: ct-scan\nCrawl-delay: 2\n\nUser-agent: other\nCrawl-delay: 90', 2],
  ['User-agent: ct-scan\nUser-agent: other\nDisallow: /a\nCrawl-delay: 9', 9],
])('%j asks for a pause of %d s', (robots, seconds) => {
  expect(parseRobots(Buffer.from(robots), 'ct-scan').delaySeconds).toBe(seconds);
});
