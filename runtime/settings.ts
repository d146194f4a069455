import { isIP } from 'node:net';
import { z } from 'zod';
import { timeOfDay } from '../plugin/contract/dates';
import { PROFILE_IDS } from '../plugin/contract/profiles';
import { providerList, variableName } from './privacy-settings';
import { WEEKDAYS } from './time';

/** Tombstones outlast this, so whatever a backup brings back is recognized. */
export const MAX_BACKUP_DAYS = 90;

// Environment variables are text, so each kind of setting accepts its spelling as text too.
const flag = z.union([z.boolean(), z.stringbool()], 'expected true or false');

function whole(min: number, max: number): z.ZodType<number> {
  const error = `expected a whole number from ${min} to ${max}`;
  return z.preprocess(
    (value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value),
    z.int(error).min(min, error).max(max, error),
  );
}

function listOf(item: z.ZodType<string>): z.ZodType<string[]> {
  return z.preprocess(
    (value) => (typeof value === 'string' ? value.split(/[\s,]+/).filter(Boolean) : value),
    z.array(item),
  );
}

function pairsOf<T>(value: z.ZodType<T>): z.ZodType<Record<string, T>> {
  return z.preprocess(
    (given): unknown =>
      typeof given === 'string'
        ? Object.fromEntries(given.split(/\s*,\s*/).map((pair) => pair.split('=')))
        : given,
    z.record(z.string(), value),
  );
}

function address(protocol: RegExp, example: string): z.ZodType<string> {
  return z.url({ protocol, hostname: /./, error: `expected an address like ${example}` });
}

const line = z.string().regex(/^\P{Cc}{1,190}$/u, 'expected one line of at most 190 characters');
const path = z.string().min(1);
const language = z
  .string()
  .trim()
  .regex(/^[a-z]{2,3}([_-][a-z\d]{2,8}){0,3}$/i, 'expected a language like de or pt-BR');
const webPage = address(/^https?$/, 'https://example.com/page');
const webRoot = address(/^https?$/, 'https://checks.example.com')
  .refine((url) => !/[?#@]/.test(url), 'expected no query, fragment or user name')
  .transform((url) => new URL(url).href.replace(/\/+$/, ''));
const ip = z.string().refine((text) => isIP(text) !== 0, 'expected an IP address');
const proxy = z.union(
  [z.enum(['loopback', 'uniquelocal']), ip, z.cidrv4(), z.cidrv6()],
  'expected an IP address, a range like 10.0.0.0/8, loopback or uniquelocal',
);
const host = z
  .string()
  .toLowerCase()
  .refine(
    (text) => isIP(text) !== 0 || /^[\w.-]+$/.test(text),
    'expected a host name or an IP address, with no scheme, port or range',
  );
const resolver = z
  .string()
  .refine(
    (text) => isIP(/^(?:\[(.+)\]|([\d.]+)):\d{1,5}$/.exec(text)?.slice(1).join('') ?? text) !== 0,
    'expected an IP address, with or without a port',
  );

const dailyAt = z.union(
  [z.literal(['', 'off', false]).transform(() => 'off'), timeOfDay],
  'expected a time of day like 03:00, or off',
);

function word<const Word extends string>(words: readonly Word[]): z.ZodType<Word> {
  const error = `expected one of ${words.join(', ')}`;
  return z.string(error).trim().toLowerCase().pipe(z.enum(words, error));
}

/**
 * Every setting: a key of config.json, or CT_SCAN_ and the key in capitals in the environment.
 * "npm run manual" makes docs/settings.md's tables from the headings and comments here.
 */
export const settingsSchema = z.strictObject({
  // == The service
  /** With `false`, this node takes no request and admits no scan. */
  enabled: flag.default(true),
  /** The address on which the service listens. */
  listen: ip.default('127.0.0.1'),
  /** Its port. */
  port: whole(0, 65_535).default(8787),
  /** Its public address, which may have a path. */
  url: webRoot.optional(),
  /**
   * Proxies whose `X-Forwarded-For` is believed: addresses, ranges, `loopback` or `uniquelocal`.
   */
  trusted_proxies: listOf(proxy).default([]),
  /** The same for proxies in front of WordPress. */
  site_proxies: listOf(proxy).default([]),
  /** `mysql://user:password@host/database`. Without it, SQLite is used. */
  database_url: address(/^(mysql|mariadb)$/, 'mysql://user:password@host/database').optional(),
  /** The authority of the database's TLS certificate, as a PEM file. */
  database_ca_file: path.optional(),
  /** Hosts of the database or the service that may be reached without TLS. */
  private_peers: listOf(host).default([]),
  /** `debug`, `info`, `warn`, `error` or `silent`. Logs are JSON lines on standard error. */
  log_level: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  /** The Bearer token that opens `/metrics`. */
  metrics_token: z
    .string()
    .regex(/^[\x21-\x7e]{16,512}$/, 'expected 16 to 512 characters, without spaces')
    .optional(),

  // == Your agency and its mail
  /** Your name on pages, mail and reports. */
  organization: line.default('ct-scan'),
  /** Your website. By default it is the connected WordPress site. */
  organization_url: address(/^https?$/, 'https://example.com').optional(),
  /**
   * The mail server, as `smtps://user:password@host` or `smtp://`. Add `?name=HOST` to choose the
   * greeting.
   */
  smtp_url: address(/^smtps?$/, 'smtps://user:password@mail.example.com').optional(),
  /** The sender. By default it is `ct-scan@` and the host of `url`. */
  mail_from: z.email('expected an email address').optional(),
  /** Where owners' replies go. */
  reply_to: z.email('expected an email address').optional(),
  /**
   * Your team's address. Without it there is no digest, and alerts go to `reply_to` or `mail_from`.
   */
  operator_email: z.email('expected an email address').optional(),
  /** `daily`, `weekly` or `off`. */
  digest: z
    .union(
      [z.literal(false).transform(() => 'off' as const), word(['daily', 'weekly', 'off'])],
      'expected daily, weekly or off',
    )
    .default('daily'),
  /** The time of the digest. */
  digest_at: dailyAt.default('07:00'),
  /** The day of a weekly digest. */
  digest_day: word(WEEKDAYS).default('monday'),
  /** The day of the month on which care reports are drafted, or `0` for never. */
  care_day: whole(0, 28).default(1),
  /** The link in the scanner's User-Agent. By default it is the service's `/scanner` page. */
  scanner_url: webPage.optional(),
  /** The report's link for help with fixes. */
  fix_url: address(/^https?$/, 'https://example.com/contact').optional(),
  /** What you look after: `website`, also `hosting`, also `domain`, or `nothing`. */
  care_covers: word(['website', 'hosting', 'domain', 'nothing']).default('website'),
  /** A JSON file of changed phrases, as `ct-scan wording` prints it. */
  wording_file: path.optional(),
  /** The language of mail to your team. */
  agency_language: language.optional(),

  // == What owners sign
  /** The profile on offer. If you set it here, staff cannot switch it. */
  profile: z.enum(PROFILE_IDS).default('site-care-v1'),
  /**
   * Your terms, if you do not publish them on screen. Translations go in
   * `languages/de/VERSION.txt`.
   */
  terms_file: path.optional(),
  /** The language of that file. */
  terms_language: language.optional(),
  /** The version of that file. */
  supported_terms_version: z
    .string()
    .regex(/^[\w.-]{1,64}$/, 'expected a short name like 2027-03-01-r1')
    .optional(),
  /**
   * Marks each version as `strict` or `legacy`. Legacy terms, up to `2026-10-21-r2`, need no proof
   * under `r2-header-v1`.
   */
  terms_policy: pairsOf(z.enum(['strict', 'legacy'])).default({}),
  /** Whether the form offers regular checks. */
  offer_standing: flag.default(false),
  /** Whether owners are mailed what they signed. */
  send_accepted_copy: flag.default(true),
  /** How long an owner has to confirm. */
  confirmation_ttl_hours: whole(1, 168).default(168),
  /** A time after which nothing is scanned and the form is closed. */
  authorization_end_at: z.iso
    .datetime({ offset: true, error: 'expected a time like 2027-12-31T23:59:59Z' })
    .optional(),

  // == Quotas
  /** Scans a day for the form. Above ten, one domain cannot use them all. */
  global_daily_limit: whole(1, 1_000_000).default(20),
  /** Scans a day of one site. */
  target_daily_limit: whole(1, 10).default(1),
  /** Confirmations a day by one mailbox. */
  contact_daily_limit: whole(1, 1_000_000).default(200),
  /** Signatures an hour from one IP address, and likewise PDF downloads. */
  client_hourly_limit: whole(1, 1_000_000).default(60),
  /** Unanswered confirmation mails a day to one mailbox. */
  unconfirmed_mail_limit: whole(1, 1000).default(5),
  /** Unanswered confirmation mails a day before the form counts as flooded. */
  unconfirmed_daily_limit: whole(1, 1_000_000).default(100),
  /** Invitations and their reminders an hour. */
  invitation_hourly_limit: whole(1, 100_000).default(200),
  /** Looks a day for a proof file or tag on one domain. */
  domain_daily_file_checks: whole(1, 1_000_000).default(30),
  /** How often an owner may take a fresh code. */
  fresh_challenge_limit: whole(0, 10).default(2),
  /** Further tries of a scan that was turned away. The Target Summary promises two at most. */
  retry_limit: whole(0, 2).default(2),

  // == Reviews and uploads
  /** The days after a scan by which the owner is promised a reply. */
  review_days: whole(1, 60).default(3),
  /** The size of the largest upload. */
  max_upload_mb: whole(1, 2048).default(20),
  /** An S3-compatible store, in place of the home's `uploads/`. */
  uploads_url: address(
    /^https?$/,
    'https://KEY:SECRET@s3.example.com/bucket/prefix?region=eu-1',
  ).optional(),
  /** The age at which unsaved drafts are deleted. */
  purge_days: whole(0, 3650).default(5),
  /** The time of that deletion, or `off`. */
  purge_at: dailyAt.default('03:00'),

  // == Retention and backups
  // Whatever these three say, no period is shorter than promised: see `policyOf`.
  /** How long findings are kept: 366 or more. */
  job_retention_days: z.unknown().optional(),
  /** How long the signed record is kept: 6 or more. */
  evidence_retention_years: z.unknown().optional(),
  /** The same under legacy terms: 3 or more. */
  legacy_retention_years: z.unknown().optional(),
  /** How long the identifier of a deleted request, its tombstone, is kept. */
  tombstone_retention_days: whole(90, 36_500).default(120),
  /** The journal's file. */
  journal: path.default('journal/journal.jsonl'),
  /** The time of the daily backup, or `off`. */
  backup_at: dailyAt.default('02:30'),
  /** Where backups go. */
  backup_folder: path.default('backups'),
  /** How long they are kept. The limit is 90, so that tombstones outlast them. */
  backup_days: whole(1, MAX_BACKUP_DAYS).default(30),

  // == Other systems
  /** The addresses that get webhooks. */
  webhook_urls: listOf(address(/^https?$/, 'https://crm.example.com/hook')).default([]),
  /** Whether alerts, which name sites, go there too. */
  webhook_names_sites: flag.default(false),
  /** Your own key for signing webhooks. */
  webhook_secret: z
    .string()
    .regex(/^[\x21-\x7e]{32,512}$/, 'expected 32 to 512 visible ASCII characters')
    .optional(),
  /** Systems that exports and erasures also reach. */
  privacy_providers: providerList.default([]),
  /** The variable with the secret by which ct-scan serves as a provider. */
  privacy_provider_secret_env: variableName.optional(),
  /** A file with that secret instead. */
  privacy_provider_secret_file: path.optional(),
  /**
   * Whether advisories are fetched daily. By default they are if `url` is public. `false` also ends
   * lookups.
   */
  advisory_updates: flag.optional(),
  /** Whether the public names of plugins and themes are sent to the sources of advisories. */
  component_lookups: flag.default(true),
  /** The key for Wordfence's data. */
  wordfence_api_key: z
    .string()
    .regex(/^[\x21-\x7e]+$/, 'expected the key alone, without spaces')
    .optional(),

  // == The worker
  /** The service refuses results from any other `revision`. */
  expected_checker_revision: z
    .string()
    .regex(/^[0-9a-f]{40}$/, 'expected 40 lower-case hex characters')
    .optional(),
  /** The service refuses results whose rules have another date. */
  expected_rules_as_of: z.iso.date('expected a date like 2026-10-21').optional(),
  /** The service's address. By default it is the one on this machine. */
  site_url: webRoot.optional(),
  /** The worker key, if it is not `keys/worker.key`. */
  secret_file: path.optional(),
  /** The folder for receipts, if it is not `spool`. */
  spool: path.optional(),
  /** What is recorded with each receipt. By default it is the SHA-1 of the scanner's code. */
  revision: z
    .string()
    .regex(/^[0-9a-f]{40}$/, 'expected 40 lower-case hex characters')
    .optional(),
  /** How many scans run at once. */
  concurrency: whole(1, 64).default(4),
  /** Scanners and `check --list` give way to other programs, so that a Stop is answered quickly. */
  low_priority: flag.default(true),
  /** The longest pause between two claims. */
  poll_seconds: whole(1, 300).default(15),
  /** The IP address of a DNS resolver, in place of the system's. */
  resolver: resolver.optional(),
  /** Declares that a firewall confines the worker, so that it may run without its own network isolation. */
  egress_enforced: flag.default(false),
});

export type Settings = z.infer<typeof settingsSchema>;

/** Where the data lives is chosen by whoever restores it, so that a drill never reaches production's. */
export const PLACES = /^(database_.*|uploads_url|backup_folder|journal|secret_file|spool)$/;
/** True of one machine only: another may differ in its firewall, its resolver, its load, or a container around its port. */
const MACHINE = /^(listen|resolver|egress_enforced|low_priority|site_url)$/;

/** A restore never carries these over. */
export function isLocalSetting(key: string): boolean {
  return PLACES.test(key) || MACHINE.test(key);
}
