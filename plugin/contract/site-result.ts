import { z } from 'zod';
import {
  type Assessment,
  HOMEPAGE,
  isOwnPage,
  resourceOf,
  SERVER_KINDS,
  SOFTWARE_KINDS,
} from '../../core/assessment';
import { checkOf } from '../../core/checks/registry';
import { MAX_NAME_SERVERS } from '../../core/domain/observed';
import { fromFirstFormat } from '../../core/findings/first-format';
import { isGoneStatus, UNREAD_KINDS, UNREAD_REASONS } from '../../core/observation';
import { assessPhp, PHP_VERDICTS, phpCandidates } from '../../core/php-verdict';
import { ABOUT_LIMITS, PAGE_PATH } from '../../core/software/version-files';
import { STAND_INS } from '../../core/troubles/answer';
import { name, reportedFinding as finding, slug, text, url } from './finding';
import { isProfileId, narrowerThan, PROFILE_IDS, PROFILES } from './profiles';
import { WorkerCallRefusal } from './refusals';
import { SITE_RESULT_LIMITS } from './site-result-limits';

export { SITE_RESULT_LIMITS };

const tally = z.int().min(0).max(SITE_RESULT_LIMITS.items);
const status = z.int().min(100).max(599).nullable();
const list = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> =>
  z.array(item).max(SITE_RESULT_LIMITS.items);

const host = z.string().regex(/^[\w.-]{1,253}$/);
const nameServers = z.array(host).max(MAX_NAME_SERVERS);

const plain = z.string().regex(/^[a-z\d ]*$/);
export const about = z
  .strictObject({
    partOf: z
      .string()
      .regex(/^[\w.-]{1,100}$/)
      .optional(),
    seenOn: z.string().regex(PAGE_PATH).optional(),
    title: plain.max(ABOUT_LIMITS.title).optional(),
    authors: z.array(plain.max(ABOUT_LIMITS.author)).max(ABOUT_LIMITS.authors).optional(),
    updatedElsewhere: z.literal(true).optional(),
    namedAfterSite: z.literal(true).optional(),
  })
  .refine((values) => JSON.stringify(values).length <= ABOUT_LIMITS.json);

export const assessment = z.strictObject({
  read: list(url),
  gone: list(url).optional(),
  named: z.strictObject({ scripts: list(name), pages: list(name).optional() }).optional(),
  unverified: z.boolean().optional(),
  marks: z
    .strictObject({
      system: name,
      themes: list(name),
      title: text,
      language: name,
      links: list(name),
    })
    .optional(),
  domain: z
    .strictObject({
      name: host,
      nameServers,
      expiresAt: z.iso.datetime().nullable(),
      moved: z.strictObject({ from: nameServers, on: z.iso.date() }).optional(),
    })
    .optional(),
  sample: z
    .strictObject({ pages: tally, scripts: tally, partial: tally, unjudged: tally })
    .optional(),
  links: z.strictObject({ working: list(name), untried: list(name).optional() }).optional(),
  php: z.strictObject({ verdict: z.enum(PHP_VERDICTS), version: name.nullable() }),
  software: list(
    z.strictObject({
      kind: z.enum(SOFTWARE_KINDS),
      name,
      version: name.nullable(),
      about: about.optional(),
    }),
  ),
  findings: list(finding),
  passed: list(slug),
  notChecked: list(z.strictObject({ id: slug, reason: slug })),
  platform: z.strictObject({
    server: z.enum(SERVER_KINDS).nullable(),
    cdn: name.nullable(),
    wordpress: z.boolean(),
  }),
}) satisfies z.ZodType<Assessment>;

const MAX_REQUESTS = Math.max(...PROFILE_IDS.map((id) => PROFILES[id].maxRequests));

/** The result of a profile whose scan is `site`. Advisories are applied later, outside the sandbox. */
export const siteResult = z.strictObject({
  profile: z.enum(PROFILE_IDS.filter((id) => PROFILES[id].scan === 'site')),
  input_url: url,
  /** Empty if no page was read. */
  final_url: url,
  http_status: status,
  checked_at: z.iso.datetime(),
  server: text,
  powered_by: text,
  page_cut: z.boolean(),
  certificate_expires_at: z.iso.datetime().nullable(),
  /** Every request that was made, in order. In a script's query, `*` stands for a long number. */
  requests: z.array(z.strictObject({ url, status })).max(MAX_REQUESTS),
  /** How much was left unread, or read only in part. Absent if the profile reads only the homepage. */
  unread: list(
    z.strictObject({
      kind: z.enum(UNREAD_KINDS),
      reason: z.enum(UNREAD_REASONS),
      count: z.int().min(1),
    }),
  ).optional(),
  assessment,
});
export type SiteResult = z.infer<typeof siteResult>;

/** As the admin API and commands show a result: with its evidence in words. */
export const wordedSiteResult = siteResult.extend({
  assessment: assessment.extend({ findings: list(finding.extend({ evidence: z.string() })) }),
});
export type WordedSiteResult = z.infer<typeof wordedSiteResult>;

/** Release 0.2.0 left results like this in databases and in workers' spools. */
const firstFormat = siteResult.extend({
  assessment: assessment
    .omit({ read: true })
    .extend({ findings: list(finding.extend({ evidence: text })) })
    .transform((stored) => ({
      ...stored,
      read: stored.passed.includes('page-not-assessed') ? [HOMEPAGE] : [],
      findings: stored.findings.map(fromFirstFormat),
    })),
});

/** A result of any release, in today's form. */
export const anySiteResult = z.union([siteResult, firstFormat]) satisfies z.ZodType<SiteResult>;

/** What a job allows. */
export interface SignedScope {
  target: string;
  hosts: string[];
  profile: string;
}

/** Gives the result typed, or throws the 422 that applies. */
export function checkSiteResult(value: object, expected: SignedScope): SiteResult {
  const { data: result } = anySiteResult.safeParse(value);
  if (result === undefined) throw new WorkerCallRefusal('result_schema_mismatch');
  if (Buffer.byteLength(JSON.stringify(result)) > SITE_RESULT_LIMITS.bytes)
    throw new WorkerCallRefusal('result_too_large');

  const urls = [result.final_url, ...result.requests.map((request) => request.url)].filter(Boolean);
  if (!keepsTo(expected.profile, result) || !urls.every((visited) => isOn(expected.hosts, visited)))
    throw new WorkerCallRefusal('result_scope_mismatch');

  const announced = phpCandidates([
    ['server', result.server],
    ['x-powered-by', result.powered_by],
  ]);
  const { php } = result.assessment;
  const actual = assessPhp(result.http_status === null ? [] : announced);
  const follows =
    php.verdict === 'unknown' || (php.verdict === actual.verdict && php.version === actual.version);
  if (result.input_url !== expected.target || !follows || overclaims(result))
    throw new WorkerCallRefusal('result_semantics_invalid');
  return result;
}

function keepsTo(signed: string, { profile, requests, unread }: SiteResult): boolean {
  const { maxRequests, reach } = PROFILES[profile];
  const isSigned = isProfileId(signed) && [signed, ...narrowerThan(signed)].includes(profile);
  return isSigned && requests.length <= maxRequests && (reach !== null || unread === undefined);
}

/** Whether the assessment claims more than the requests beside it can have shown. */
function overclaims({
  profile,
  assessment,
  requests,
  final_url,
  http_status,
}: SiteResult): boolean {
  const { read, gone = [], named, marks, findings, passed, unverified } = assessment;
  const isRead = isOwnPage(assessment);
  const wasAsked = requests.length > 0;
  const gotPage = wasAsked && final_url !== '' && Math.floor((http_status ?? 0) / 100) === 2;
  const hasStandIn = findings.some(
    ({ id, resources = [HOMEPAGE] }) =>
      resources.includes(HOMEPAGE) && STAND_INS.some((standIn) => standIn === id),
  );
  const further = isRead && PROFILES[profile].reach !== null ? requests : [];
  const areAmong = (resources: string[], asked: typeof requests): boolean => {
    const paths = new Set([HOMEPAGE, ...asked.map(({ url }) => resourceOf(url))]);
    return resources.every((resource) => paths.has(resource));
  };
  // A scanner has neither the advisories nor the site's history.
  const lacking = [
    'advisories',
    'history',
    ...(isRead ? [] : ['page']),
    ...(further.length > 0 ? [] : ['site']),
  ];
  return (
    !areAmong(
      read,
      further.filter(({ status }) => status !== null && status < 400),
    ) ||
    !areAmong(
      gone,
      further.filter(({ status }) => isGoneStatus(status)),
    ) ||
    gone.includes(HOMEPAGE) ||
    (named !== undefined && further.length === 0) ||
    !areAmong(
      findings.flatMap(({ resources = [] }) => resources),
      further,
    ) ||
    (isRead ? !gotPage || hasStandIn : marks !== undefined) ||
    passed.some(
      (id) =>
        unverified ||
        !(wasAsked || checkOf(id)?.section === 'domain') ||
        lacking.includes(checkOf(id)?.needs ?? ''),
    )
  );
}

function isOn(hosts: string[], address: string): boolean {
  const parsed = URL.parse(address);
  return (
    parsed !== null &&
    // The parser would take control characters too.
    /^[!-~]+$/.test(address) &&
    /^https?:$/.test(parsed.protocol) &&
    hosts.includes(parsed.host) &&
    !parsed.username &&
    !parsed.password
  );
}
