import { isIP } from 'node:net';
import { z } from 'zod';
import { timeOfDay } from '../plugin/contract/dates';
import { PROFILE_IDS } from '../plugin/contract/profiles';
import { providerList, variableName } from './privacy-settings';
import { WEEKDAYS } from './time';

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

/** Every setting: a key of config.json, or CT_SCAN_ and the key in capitals in the environment. */
export const settingsSchema = z.strictObject({
  enabled: flag.default(true),
  listen: ip.default('127.0.0.1'),
  port: whole(0, 65_535).default(8787),
  url: webRoot.optional(),
  trusted_proxies: listOf(proxy).default([]),
  site_proxies: listOf(proxy).default([]),
  database_url: address(/^(mysql|mariadb)$/, 'mysql://user:password@host/database').optional(),
  database_ca_file: path.optional(),
  private_peers: listOf(host).default([]),
  log_level: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  metrics_token: z
    .string()
    .regex(/^[\x21-\x7e]{16,512}$/, 'expected 16 to 512 characters, without spaces')
    .optional(),

  organization: line.default('ct-scan'),
  organization_url: address(/^https?$/, 'https://example.com').optional(),
  smtp_url: address(/^smtps?$/, 'smtps://user:password@mail.example.com').optional(),
  mail_from: z.email('expected an email address').optional(),
  reply_to: z.email('expected an email address').optional(),
  operator_email: z.email('expected an email address').optional(),
  digest: z
    .union(
      [z.literal(false).transform(() => 'off' as const), word(['daily', 'weekly', 'off'])],
      'expected daily, weekly or off',
    )
    .default('daily'),
  digest_at: dailyAt.default('07:00'),
  digest_day: word(WEEKDAYS).default('monday'),
  care_day: whole(0, 28).default(1),
  scanner_url: webPage.optional(),
  fix_url: address(/^https?$/, 'https://example.com/contact').optional(),
  care_covers: word(['website', 'hosting', 'domain', 'nothing']).default('website'),
  webhook_urls: listOf(address(/^https?$/, 'https://crm.example.com/hook')).default([]),
  webhook_names_sites: flag.default(false),
  webhook_secret: z
    .string()
    .regex(/^[\x21-\x7e]{32,512}$/, 'expected 32 to 512 visible ASCII characters')
    .optional(),
  wording_file: path.optional(),
  agency_language: language.optional(),

  profile: z.enum(PROFILE_IDS).default('site-care-v1'),
  terms_file: path.optional(),
  terms_language: language.optional(),
  supported_terms_version: z
    .string()
    .regex(/^[\w.-]{1,64}$/, 'expected a short name like 2027-03-01-r1')
    .optional(),
  terms_policy: pairsOf(z.enum(['strict', 'legacy'])).default({}),
  offer_standing: flag.default(false),
  send_accepted_copy: flag.default(true),
  confirmation_ttl_hours: whole(1, 168).default(168),
  authorization_end_at: z.iso
    .datetime({ offset: true, error: 'expected a time like 2027-12-31T23:59:59Z' })
    .optional(),

  global_daily_limit: whole(1, 1_000_000).default(20),
  target_daily_limit: whole(1, 10).default(1),
  contact_daily_limit: whole(1, 1_000_000).default(200),
  client_hourly_limit: whole(1, 1_000_000).default(60),
  unconfirmed_mail_limit: whole(1, 1000).default(5),
  unconfirmed_daily_limit: whole(1, 1_000_000).default(100),
  invitation_hourly_limit: whole(1, 100_000).default(200),
  domain_daily_file_checks: whole(1, 1_000_000).default(30),
  fresh_challenge_limit: whole(0, 10).default(2),
  // The Target Summary promises two at most.
  retry_limit: whole(0, 2).default(2),

  review_days: whole(1, 60).default(3),
  max_upload_mb: whole(1, 2048).default(20),
  uploads_url: address(
    /^https?$/,
    'https://KEY:SECRET@s3.example.com/bucket/prefix?region=eu-1',
  ).optional(),
  purge_days: whole(0, 3650).default(5),
  purge_at: dailyAt.default('03:00'),

  // Whatever these three say, no period is shorter than promised: see `policyOf`.
  job_retention_days: z.unknown().optional(),
  evidence_retention_years: z.unknown().optional(),
  legacy_retention_years: z.unknown().optional(),
  tombstone_retention_days: whole(90, 36_500).default(120),
  journal: path.default('journal/journal.jsonl'),
  backup_at: dailyAt.default('02:30'),
  backup_folder: path.default('backups'),
  backup_days: whole(1, 90).default(30),

  privacy_providers: providerList.default([]),
  privacy_provider_secret_env: variableName.optional(),
  privacy_provider_secret_file: path.optional(),

  advisory_updates: flag.optional(),
  component_lookups: flag.default(true),
  wordfence_api_key: z
    .string()
    .regex(/^[\x21-\x7e]+$/, 'expected the key alone, without spaces')
    .optional(),

  expected_checker_revision: z
    .string()
    .regex(/^[0-9a-f]{40}$/, 'expected 40 lower-case hex characters')
    .optional(),
  expected_rules_as_of: z.iso.date('expected a date like 2026-10-21').optional(),

  site_url: webRoot.optional(),
  secret_file: path.optional(),
  spool: path.optional(),
  revision: z
    .string()
    .regex(/^[0-9a-f]{40}$/, 'expected 40 lower-case hex characters')
    .optional(),
  concurrency: whole(1, 64).default(4),
  poll_seconds: whole(1, 300).default(15),
  resolver: resolver.optional(),
  egress_enforced: flag.default(false),
});

export type Settings = z.infer<typeof settingsSchema>;

/** Where the data lives is chosen by whoever restores it, so that a drill never reaches production's. */
export const PLACES = /^(database_.*|uploads_url|backup_folder|journal|secret_file|spool)$/;
/** True of one machine only: another may lack its firewall, its resolver, or a container around its port. */
const MACHINE = /^(listen|resolver|egress_enforced|site_url)$/;

/** A restore never carries these over. */
export function isLocalSetting(key: string): boolean {
  return PLACES.test(key) || MACHINE.test(key);
}
