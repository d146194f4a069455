import { readFileSync } from 'node:fs';
import { compareFindings, openFindingOf } from '../../../core/changes';
import { assess } from '../../../core/checks/assess';
import { sayFound } from '../../../core/checks/explain';
import { fingerprintOf } from '../../../core/findings/fingerprint';
import { baselineOf, followSite } from '../../../core/site-change';
import { AS_OF, assessPage, hopOf, movedTo, outcomeOf } from '../pages';
import { INJECTIONS, LOADER } from '../troubles/injections';
import { bakery } from '../troubles/site';

const ORIGIN = 'https://example.com';
const HIDDEN = INJECTIONS['hidden-links']['off screen'];
const PLANTED = `eval(atob('${btoa(LOADER)}'))`;
const LIBRARY = readFileSync(
  require.resolve('meriyah').replace(/meriyah\.\w+$/, 'meriyah.umd.min.js'),
  'utf8',
);
const inner = (extra = '', title = 'Our range') => bakery({ title, extra });
const script = (code) => ({ html: code, headers: { 'Content-Type': 'text/javascript' } });

function visitOf(address, answer, { purpose = 'page', firstByteMs = 100, tls = null } = {}) {
  const url = new URL(address, ORIGIN).href;
  const hop = { ...hopOf(url, answer, { purpose, tls }), firstByteMs };
  const isForward = hop.answer?.status === 301;
  const reason = hop.failure ?? (isForward ? 'redirect_other_host' : 'page_error');
  const stop = hop.answer?.status === 200 ? null : { reason, at: purpose, url, answer: hop.answer };
  return {
    url,
    page: isForward ? null : hop.answer,
    redirects: [],
    stop,
    hops: [hop],
    foundOn: ORIGIN,
  };
}

/** `pages` and `scripts` give the answer at each address. */
function scan({ home = bakery(), phone = home, pages = {}, scripts = {}, ms = [], ...rest } = {}) {
  const visits = (answers) =>
    Object.entries(answers).map(([path, answer]) => visitOf(path, answer));
  const beyond = {
    ...{ firstLook: null, twin: null, sitemaps: [], files: [], unread: [] },
    fromSearch: phone && visitOf('/', phone, { purpose: 'from_search', firstByteMs: ms[1] }),
    pages: visits(pages),
    scripts: visits(scripts),
    ...rest,
  };
  const seen = visitOf('/', home, { purpose: 'homepage', firstByteMs: ms[0] });
  return { ...assess({ ...seen, beyond }, AS_OF), advisories: null };
}
const all = ({ findings }, id) => findings.filter((finding) => finding.id === id);

/** What each check after the first makes of the finding `id`. */
function fates(id, first, ...later) {
  let open = all(first, id).map(openFindingOf);
  expect(open).toHaveLength(1);
  return later.map((now) => {
    const { present, ...gone } = compareFindings(open, { advisories: null, ...now });
    const again = present.find(({ finding }) => finding.id === id);
    open = again ? [openFindingOf(again.finding)] : [...gone.notAssessed, ...gone.noLongerSeen];
    return again?.mark ?? Object.keys(gone).find((fate) => gone[fate].length > 0);
  });
}

describe('inner pages', () => {
  test.each([
    ['hidden-links', inner(HIDDEN)],
    ['script-suspicious', inner(`<script>${PLANTED}</script>`)],
    ['frame-hidden', inner('<iframe src="https://planted.example/" width=0 height=0></iframe>')],
    ['script-host-compromised', inner('<script src="https://cdn.polyfill.io/a.js"></script>')],
    ['spam-content', inner('<p><a href="https://pills.example/">buy viagra online</a></p>')],
    [
      'spam-content',
      inner(
        '<p>Viagra for all.</p><p><a href="https://pills.example/">cheap cialis</a></p>',
        'Buy viagra',
      ),
    ],
    ['redirects-elsewhere', inner(`<script>location.href='https://planted.example/'</script>`)],
    ['site-defaced', { html: '<title>Hacked by Nobody</title><h1>Hacked by Nobody</h1>' }],
    ['mixed-content', inner('<script src="http://example.com/a.js"></script>')],
    ['form-insecure', inner('<form action="http://example.com/send"></form>')],
    ['debug-output', inner('<b>Warning</b>: Oops in <b>/srv/a.php</b> on line <b>3</b>')],
    [
      'debug-output',
      { status: 500, html: '<b>Fatal error</b>: Oops in <b>/srv/a.php</b> on line <b>3</b>' },
    ],
  ])('%s on two pages is one finding that names both', (id, page) => {
    const found = all(
      scan({ pages: { '/cakes/': page, '/orders/': inner(), '/bread/': page } }),
      id,
    );
    expect(found.map(({ resources }) => resources)).toEqual([['/bread/', '/cakes/']]);
    expect(sayFound(found[0])).toMatch(/Seen on: \/bread\/, \/cakes\/\.$/);
  });

  test('a firewall, a soft 404 and a link that leaves the site are not judged, and not read', () => {
    const result = scan({
      pages: {
        '/a/': { status: 403, headers: { 'cf-mitigated': 'challenge' }, body: HIDDEN },
        '/b/': inner(HIDDEN, 'Page not found – Corner Bakery'),
        '/c/': bakery(),
        '/d/': movedTo('https://tickets.example/'),
        '/e/': { ...inner(), cut: true },
        '/f/': inner('', 'Not found | Short stories | Corner Bakery'),
      },
      scripts: { '/a.js': inner() },
    });
    expect(result.read).toEqual(['/', '/f/']);
    expect(result.findings.filter(({ severity }) => severity === 'high')).toEqual([]);
  });

  test('a dismissal outlasts one more page with the same, but not other spam there', () => {
    const spam = (words) => inner(`<p><a href="https://pills.example/">${words}</a></p>`);
    const print = (pages) => fingerprintOf(all(scan({ pages }), 'spam-content')[0]);
    const first = { '/a/': spam('buy viagra online') };
    expect(print({ ...first, '/b/': first['/a/'] })).toBe(print(first));
    expect(print({ ...first, '/b/': spam('slot gacor') })).not.toBe(print(first));
  });
});

describe('script files', () => {
  const samples = Object.entries(INJECTIONS['script-suspicious']).flatMap(([name, html]) => {
    const code = /^<script>((?:(?!<\/script>)[^])*)<\/script>$/.exec(html)?.[1];
    return code === undefined ? [] : [[name, code]];
  });

  test('code before, after or between libraries is found, and the libraries are not', () => {
    expect([samples.length > 30, LIBRARY.length > 50_000]).toEqual([true, true]);
    const places = [(code) => `${LIBRARY}\n${code}`, (code) => `${code}\n;${LIBRARY}`];
    const missed = samples.filter(([, code], n) => {
      const scripts = { '/a.js': script(LIBRARY), '/b.js?ver=2': script(places[n % 2](code)) };
      return all(scan({ scripts }), 'script-suspicious')[0]?.resources.join() !== '/b.js';
    });
    expect(missed).toEqual([]);
    for (const code of [`${LIBRARY};${PLANTED};${LIBRARY}`, `${LIBRARY};export{a as b};${PLANTED}`])
      expect(outcomeOf(scan({ scripts: { '/a.js': script(code) } }), 'script-suspicious')).toBe(
        'high',
      );
  });

  test('bundles that use up the allowance hide no line at the end, and do not count as read', () => {
    const bundle = `(function(){${LIBRARY.concat('\n;').repeat(8)};atob("${'A'.repeat(20)}")})();`;
    const result = scan({ scripts: { '/a.js': script(bundle + PLANTED) } });
    expect([outcomeOf(result, 'script-suspicious'), result.read]).toEqual(['high', ['/']]);
  });

  test.each([
    ['redirects-elsewhere', `location.href='https://planted.example/'`],
    [
      'cloaking',
      `if(/google|bing/.test(document.referrer))location.href='https://planted.example/'`,
    ],
    [
      'frame-hidden',
      `document.write('<iframe src="//planted.example" width=1 height=1></iframe>')`,
    ],
    ['script-host-compromised', LOADER.replace('cdn.planted.example', 'cdn.polyfill.io')],
  ])('%s', (id, code) => {
    const scripts = { '/a.js': script(`${LIBRARY}\n${code}`) };
    expect(all(scan({ scripts }), id)).toMatchObject([{ resources: ['/a.js'] }]);
  });
});

describe('fixed', () => {
  const listing = (paths) => {
    const urls = paths.map((path) => `<url><loc>${ORIGIN}${path}</loc></url>`);
    return [visitOf('/sitemap.xml', { html: `<urlset>${urls.join('')}</urlset>` })];
  };
  const sitemaps = listing([...'abcdefg'].map((name) => `/${name}/`));
  const on = (pages) => scan({ pages, sitemaps });
  const [bad, good] = [inner(HIDDEN), inner()];

  test('a page that left the sample is not fixed, nor new when it returns', () => {
    const checks = [
      { '/a/': bad },
      { '/b/': good },
      { '/a/': bad },
      { '/a/': { status: 403 } },
      { '/a/': good },
    ];
    expect(fates('hidden-links', ...checks.map(on))).toEqual([
      'notAssessed',
      'still_present',
      'notAssessed',
      'fixed',
    ]);
  });

  test('a deleted page is fixed when it answers 404, and no longer seen when nothing names it', () => {
    const first = on({ '/a/': bad });
    const challenged = { status: 404, headers: { 'cf-mitigated': 'challenge' } };
    expect(
      fates('hidden-links', first, on({ '/a/': challenged }), on({ '/a/': { status: 410 } })),
    ).toEqual(['notAssessed', 'fixed']);
    const unread = (kind) => [{ kind, url: `${ORIGIN}/x`, reason: 'budget' }];
    const cleaned = { pages: { '/b/': good }, sitemaps: listing(['/b/']) };
    const doubts = [
      { ...cleaned, unread: unread('sitemap') },
      { ...cleaned, sitemaps: [], unread: unread('page') },
      { ...cleaned, sitemaps: [visitOf('/sitemap.xml', { status: 500 })] },
      { ...cleaned, pages: { '/b/': { status: 503 } } },
    ];
    expect(fates('hidden-links', first, ...[...doubts, cleaned].map(scan))).toEqual([
      ...doubts.map(() => 'notAssessed'),
      'noLongerSeen',
    ]);
  });

  test('a script is no longer seen only when no page loads it', () => {
    const home = bakery({ extra: '<script src="/a.js?ver=2"></script>' });
    const first = scan({ home, scripts: { '/a.js': script(PLANTED) } });
    const deleted = scan({ home, scripts: { '/a.js': { status: 404 } } });
    expect(fates('script-suspicious', first, scan({ home }), scan(), deleted)).toEqual([
      'notAssessed',
      'noLongerSeen',
      'fixed',
    ]);
  });

  test('a page is remembered while the finding is seen on others', () => {
    const checks = [
      { '/a/': bad, '/b/': bad },
      { '/a/': bad },
      { '/a/': good },
      { '/a/': good, '/b/': good },
    ];
    expect(fates('hidden-links', ...checks.map(on))).toEqual([
      'still_present',
      'notAssessed',
      'fixed',
    ]);
  });

  test('what was in the template ends when the homepage and most of the pages are rid of it', () => {
    const each = (names, page) => Object.fromEntries([...names].map((name) => [`/${name}/`, page]));
    const first = scan({ home: bakery({ extra: HIDDEN }), pages: each('abcdef', bad) });
    expect(fates('hidden-links', first, on(each('a', good)), on(each('abcdeg', good)))).toEqual([
      'notAssessed',
      'fixed',
    ]);
  });

  test('a script is the same with another ?ver=, and a homepage alone says nothing of it', () => {
    const withScript = (ver, code) => scan({ scripts: { [`/a.js?ver=${ver}`]: script(code) } });
    expect(
      fates(
        'script-suspicious',
        withScript(1, PLANTED),
        withScript(2, PLANTED),
        assessPage(bakery()),
        withScript(3, ''),
      ),
    ).toEqual(['still_present', 'notAssessed', 'fixed']);
  });

  test('moving to the deeper profile changes no mark, finding or dismissal', () => {
    const home = bakery({ extra: HIDDEN });
    const before = { ...assessPage(home), advisories: null };
    const pages = { '/shop/': bakery({ title: 'Shop', theme: 'another', extra: HIDDEN }) };
    const now = scan({ home, pages });
    expect(now.marks).toEqual(before.marks);
    expect(followSite(baselineOf(1, before), 2, now, []).change).toBeNull();
    expect(fates('hidden-links', before, now)).toEqual(['still_present']);
    expect(fingerprintOf(all(now, 'hidden-links')[0])).toBe(
      fingerprintOf(all(before, 'hidden-links')[0]),
    );
  });
});

describe('cloaking', () => {
  const gate = (code) => bakery({ extra: `<script>${code}</script>` });
  test.each([
    ['a redirect', movedTo('https://planted.example/?from=example.com'), 'high'],
    ['a script that forwards', gate(`location.href='https://planted.example/'`), 'high'],
    ['a disguised script', gate(PLANTED), 'high'],
    ['a spam title', bakery({ title: 'Buy viagra online, cheap cialis' }), 'high'],
    ['hidden spam', bakery({ extra: INJECTIONS['hidden-links']['no size'] }), 'high'],
    [
      'a mobile version',
      bakery({ title: 'Bakery to go', theme: 'touch', pages: ['menu'] }),
      'passed',
    ],
    ['other news', bakery({ extra: '<p>We now deliver to the casino.</p>' }), 'passed'],
    ['an app banner', gate(`b.onclick=function(){location.href='https://app.example/'}`), 'passed'],
    [
      'a script against one referrer',
      gate(`if(document.referrer.includes('junk.example'))location.href='https://www.google.com'`),
      'passed',
    ],
    [
      'a script that leaves early for others',
      gate(
        `(function(){var r=document.referrer;if(!/bing/.test(r))return;go()})();function go(){location.href='https://planted.example/'}`,
      ),
      'high',
    ],
    [
      'a script for phones',
      gate(`if(/Android/.test(navigator.userAgent))location.href='https://planted.example/'`),
      'high',
    ],
    [
      'a button for phones',
      gate(
        `b.onclick=function(){if(/Android/.test(navigator.userAgent))location.href='https://order.example/'}`,
      ),
      'passed',
    ],
    [
      'a script for old browsers',
      gate(`if(/MSIE/.test(navigator.userAgent))location.href='https://update.example/'`),
      'passed',
    ],
    [
      'statistics beside a button',
      gate(
        `var from=/google/.test(document.referrer)?1:0;b.onclick=function(){location.href='https://pay.example/'}`,
      ),
      'passed',
    ],
    [
      'an age gate',
      gate(
        `function no(){if(document.referrer.includes('bing'))history.back();else location.href='https://www.google.com/'}`,
      ),
      'passed',
    ],
    [
      'only a stranger’s script',
      { html: '<script src="https://planted.example/j.js"></script>' },
      'high',
    ],
    [
      'an app’s shell',
      { html: '<script src="/app.js"></script><script src="https://cdn.example/v.js"></script>' },
      'passed',
    ],
    [
      'a Japanese shop for fakes',
      {
        html: '<html lang=ja><title>財布 激安 通販 送料無料</title><h1>ブランドコピー スーパーコピー</h1>',
      },
      'high',
    ],
    [
      'a Japanese version',
      { html: '<html lang=ja><title>パン 激安 通販 送料無料</title><h1>パンの通販</h1>' },
      'passed',
    ],
    [
      'a casino post',
      bakery({
        title: 'Online casinos: free spins, no deposit',
        extra: '<p>Play at this casino.</p><p><a href="https://planted.example/">mostbet</a></p>',
      }),
      'high',
    ],
    ['an m. subdomain', movedTo('https://m.example.com/'), 'mobile_elsewhere'],
    ['a .mobi name', movedTo('https://example.mobi/'), 'mobile_elsewhere'],
    ['an app store', movedTo('https://apps.apple.com/app/1'), 'mobile_elsewhere'],
    ['a consent wall', movedTo('https://myprivacy.dpgmedia.nl/consent'), 'mobile_elsewhere'],
    [
      'a firewall',
      { status: 403, headers: { 'cf-mitigated': 'challenge' } },
      'search_visit_unread',
    ],
    ['nothing', null, 'search_visit_unread'],
  ])('the phone gets %s', (_name, phone, outcome) => {
    expect(outcomeOf(scan({ phone }), 'cloaking')).toBe(outcome);
  });

  test('spam that everybody gets is not cloaking', () => {
    const result = scan({ home: bakery({ title: 'Buy viagra online, cheap cialis' }) });
    expect(['spam-content', 'cloaking'].map((id) => outcomeOf(result, id))).toEqual([
      'high',
      'passed',
    ]);
  });
});

describe('the everyday', () => {
  const twin = (answer, options) =>
    visitOf('https://www.example.com/', answer, { purpose: 'homepage', ...options });

  test.each([
    ['dns_no_address', 'high'],
    ['connection_refused', 'high'],
    [{ status: 404 }, 'high'],
    [{ html: '<title>Welcome to nginx!</title><p>Hello</p>' }, 'high'],
    [movedTo('https://parking.example/'), 'high'],
    [bakery(), 'passed'],
    ['dns_failure', 'twin_unread'],
    [{ status: 403 }, 'twin_unread'],
  ])('the twin answers %j', (answer, outcome) => {
    expect(outcomeOf(scan({ twin: twin(answer) }), 'twin-broken')).toBe(outcome);
  });

  test('a twin’s bad certificate is named, and www before a subdomain is not missed', () => {
    const tls = { protocol: 'TLSv1.3', fault: 'wrong_name', validFrom: null, validTo: null };
    expect(
      all(scan({ twin: twin('certificate_wrong_name', { tls }) }), 'certificate-invalid'),
    ).toMatchObject([{ subject: 'www.example.com' }]);
    const unused = visitOf('https://www.shop.example.com/', 'dns_no_address');
    expect(outcomeOf(scan({ twin: unused }), 'twin-broken')).toBeUndefined();
  });

  test('a dead twin does not keep the working name’s faults open', () => {
    const dead = { twin: twin('dns_no_address') };
    const home = { ...bakery(), headers: { 'Strict-Transport-Security': 'max-age=31536000' } };
    expect(fates('hsts-missing', scan(dead), scan({ ...dead, home }))).toEqual(['fixed']);
  });

  test('a broken link is fixed when it works or is gone, and not when it was only left out', () => {
    const pages = { '/bread/': inner() };
    const broken = scan({
      pages: {
        ...pages,
        '/cakes/': { status: 404 },
        '/orders/': { status: 503 },
        '/unlinked/': { status: 404 },
      },
    });
    expect(all(broken, 'link-broken')).toMatchObject([
      { subject: '/cakes/', severity: 'low', resources: ['/', '/bread/'] },
    ]);
    const mended = scan({ pages: { ...pages, '/cakes/': inner() } });
    expect(fates('link-broken', broken, scan({ pages }), mended)).toEqual(['notAssessed', 'fixed']);
    const without = (title) => bakery({ title, pages: ['bread', 'orders', 'contact'] });
    const removed = scan({
      home: without('Corner Bakery'),
      pages: { '/bread/': without('Bread') },
    });
    expect(fates('link-broken', broken, removed)).toEqual(['fixed']);
  });

  test.each([
    ['<link rel="canonical" href="https://staging.example.com/">', 'medium'],
    ['<link rel="canonical" href="https://bakery.wpengine.com/">', 'medium'],
    ['<img src="https://dev2.example.com/a.png">', 'low'],
    ['<img src="https://bakery.local/a.png">', 'low'],
    ['<img src="https://test.agency.example/wp-content/uploads/a.png">', 'low'],
    ['<script src="https://dev.visualwebsiteoptimizer.com/j.js"></script>', 'passed'],
    [
      '<img src="https://contest.example.com/a.png"><a href="https://dev.example.com/">API</a>',
      'passed',
    ],
  ])('a staging address in %s', (head, outcome) => {
    expect(outcomeOf(assessPage({ head }), 'staging-address')).toBe(outcome);
  });

  test.each([
    [[1801, 1801], 'low'],
    [[1800, 1800], 'passed'],
    [[5000, 100], 'slow_once'],
  ])('first bytes after %j ms', (ms, outcome) => {
    expect(outcomeOf(scan({ ms }), 'answer-slow')).toBe(outcome);
  });

  test('the second look tells a blip from an outage', () => {
    const firstLook = visitOf('/', { status: 500 });
    const blip = scan({ firstLook });
    expect(['site-blip', 'site-down'].map((id) => outcomeOf(blip, id))).toEqual([
      'info',
      undefined,
    ]);
    const [outage] = all(scan({ firstLook, home: { status: 500 } }), 'site-down');
    expect(sayFound(outage)).toContain('down both times');
  });

  test('a homepage alone passes none of the checks that need more', () => {
    for (const id of ['cloaking', 'link-broken', 'answer-slow', 'twin-broken'])
      expect(outcomeOf(assessPage(bakery()), id)).toBeUndefined();
  });
});
