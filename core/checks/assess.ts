import { type Assessment, HOMEPAGE, isWordPress, type Software } from '../assessment';
import { isRedirectStatus, isUnverified, type Observation, type Page } from '../observation';
import { assessPhp, MAX_PHP_VERSION_LENGTH, phpCandidates } from '../php-verdict';
import { detectSoftware } from '../software/detect';
import { detectCdn, detectServer } from '../software/server';
import type { Answer } from '../troubles/answer';
import { marksOf } from '../troubles/marks';
import { judgeObservation } from '../troubles/observed';
import type { Reading } from '../troubles/reading';
import { type Answered, type CheckOutcome, type KnownEvidence, NOT_ASSESSED } from './check';
import { everywhere } from './everywhere';
import { goneResources, readFurther, sampleOf, wholeResources } from './further';
import { linkRecord } from './links';
import { namedBy } from './named';
import { EVERY_CHECK } from './registry';
import { resultsOf } from './results';
import { sitePage } from './site-page';

// Within the contract's limit.
const MAX_SOFTWARE = 400;

/** Runs every check that needs nothing but what was fetched. */
export function assess(observation: Observation, asOf: Date): Assessment {
  const { page } = observation;
  const answered = decide(observation, asOf);
  const { site } = answered;
  const further = site && observation.beyond && readFurther(observation, observation.beyond, site);
  const unverified = isUnverified(observation);
  const php = phpVerdict(page);
  const cdn = detectCdn(page?.headers ?? []);
  const server = detectServer(site?.headers ?? [], site && php.version);
  const atFront = detectSoftware({ pages: site ? [site.reading] : [] });
  const shown = further
    ? detectSoftware({
        pages: [site, ...further.pages].map(({ reading }) => reading),
        scripts: further.scripts.map(({ page }) => page),
        files: further.beyond.files.flatMap(({ page }) => page ?? []),
      })
    : atFront;

  const outcomes = new Map<string, CheckOutcome | null>();
  for (const [id, check] of EVERY_CHECK) {
    if (check.needs === 'observation') outcomes.set(id, check.run(observation, answered));
    if (check.needs === 'page')
      outcomes.set(id, site ? check.run(site, observation) : NOT_ASSESSED);
    if (check.needs === 'site' && observation.beyond)
      outcomes.set(id, further ? check.run(site, further) : NOT_ASSESSED);
    const atHome = outcomes.get(id);
    if (further && atHome !== undefined)
      outcomes.set(id, everywhere(id, check, atHome, site, further));
  }
  if (cdn !== null) outcomes.set('origin-server', { reason: 'behind_cdn' });

  const software: Software[] = [...server.software, ...shown];
  const gone = further ? goneResources(further) : [];
  const named = further && namedBy(site, further);
  return {
    read: site === null ? [] : [HOMEPAGE, ...(further ? wholeResources(further) : [])],
    ...(further && { sample: sampleOf(further), links: linkRecord(site, further) }),
    ...(gone.length > 0 && { gone }),
    ...(named && { named }),
    // Part of a page would lack marks that the whole has. Other pages come and go, so they give none.
    ...(site && site.gap !== 'page_cut' && { marks: marksOf(site.reading, atFront) }),
    php,
    software: software.slice(0, MAX_SOFTWARE),
    ...(unverified && { unverified }),
    ...resultsOf(outcomes, unverified),
    platform: { server: server.kind, cdn, wordpress: shown.some(isWordPress) },
  };
}

function decide(observation: Observation, asOf: Date): Answered {
  const { answer, reading } = judgeObservation(observation);
  if (answer.kind === 'own' && reading?.url) {
    const site = sitePage(reading, reading.url, observation.redirects ?? [], asOf);
    return { site, whyNotOwn: null, trouble: null, asOf };
  }
  const trouble = answer.kind === 'trouble' ? answer : null;
  const whyNotOwn = whyNot(answer, observation.page && reading);
  const errorPage = trouble?.evidence.code === 'php_error' ? reading?.outline : undefined;
  return { site: null, whyNotOwn, trouble, errorPage, asOf };
}

function whyNot(answer: Answer, reading: Reading | null): KnownEvidence {
  if (reading === null) return { code: 'no_page' };
  const { status } = reading.page;
  if (answer.kind === 'firewall') return { code: 'firewall', firewall: answer.name, status };
  if (status < 200 || status > 299) return { code: 'status', status };
  if (answer.kind === 'trouble') return { code: 'not_the_site' };
  if (answer.kind === 'forward')
    return { code: 'only_forwards', url: answer.url.origin + answer.url.pathname };
  return reading.url === null
    ? { code: 'no_web_address' }
    : { code: 'stand_in', title: reading.outline.title.slice(0, 200) };
}

function phpVerdict(page: Page | null): Assessment['php'] {
  // A redirect is often answered by a proxy, whose headers say nothing about the site's PHP.
  const headers = page === null || isRedirectStatus(page.status) ? [] : page.headers;
  const { verdict, version } = assessPhp(phpCandidates(headers));
  return { verdict, version: version?.slice(0, MAX_PHP_VERSION_LENGTH) ?? null };
}
