import { z } from 'zod';
import { time } from '../dates';
import { PROFILE_IDS } from '../profiles';
import { withFiles } from './fields';

/** The service checks ranges, and answers 422 with the `field`. An empty text unsets. */
const editableSettings = z.strictObject({
  organization: z.string(),
  /** Where customers' pages lead back to. Empty: the connected WordPress site. */
  organization_url: z.string(),
  reply_to: z.string(),
  /** The report's "ask us to fix this" link. */
  fix_url: z.string(),
  /** What care reports say "we" act on: `website`, `hosting` too, `domain` too, or `nothing`. */
  care_covers: z.string(),
  /** Addresses or ranges of the CDN or load balancer in front of WordPress. Cloudflare's are known. */
  site_proxies: z.array(z.string()),
  offer_standing: z.boolean(),
  global_daily_limit: z.number(),
  target_daily_limit: z.number(),
  contact_daily_limit: z.number(),
  client_hourly_limit: z.number(),
  unconfirmed_mail_limit: z.number(),
  unconfirmed_daily_limit: z.number(),
  domain_daily_file_checks: z.number(),
  fresh_challenge_limit: z.number(),
  retry_limit: z.number(),
  /** The reply date that customers are promised, in days after the scan. */
  review_days: z.number(),
  /** A time of day in UTC, or `off`. */
  purge_at: z.string(),
  /** Where alerts, the digest and test mail go. */
  operator_email: z.string(),
  /** Of the agency's own mail. Empty: the site language of the connected WordPress, or English. */
  agency_language: z.string(),
  /** `daily`, `weekly` or `off`. */
  digest: z.string(),
  /** A time of day in UTC, or `off`. */
  digest_at: z.string(),
  /** The day of a weekly digest, such as `monday`. */
  digest_day: z.string(),
  /** The day of the month on which care reports are drafted. With 0 they are not. */
  care_day: z.number(),
});
export const EDITABLE_SETTINGS = editableSettings.keyof().options;
export type EditableSetting = (typeof EDITABLE_SETTINGS)[number];

const settings = z.object({
  values: editableSettings,
  /** Fixed in config.json or the environment. */
  locked: z.array(editableSettings.keyof()),
  /** Send it back when saving: if someone else saved meanwhile, the answer is 409 `stale`. */
  revision: z.int(),
  /** A data: URL. */
  logo: z.string().nullable(),
});

const termsList = z.object({
  /** The served version is fixed in config.json or the environment. */
  locked: z.boolean(),
  versions: z.array(
    z.object({
      version: z.string(),
      sha256: z.string(),
      published_at: time,
      served: z.boolean(),
      /** In each language. `sha256` above is the first one's. */
      texts: z.array(z.object({ language: z.string(), sha256: z.string() })),
    }),
  ),
  /** The version in use is the agency's own, so a language can be added to it. */
  is_own: z.boolean(),
});

const typedText = z.strictObject({ language: z.string().max(100), text: z.string() });

const typedTerms = z.strictObject({
  version: z.string(),
  text: z.string(),
  /** Of `text`. Unless given, that of `wording_file`, or English. */
  language: z.string().max(100).optional(),
  translations: z.array(typedText).max(50).optional(),
  /** Needed if only some languages' texts differ from those in use: all still say the same. */
  in_step: z.boolean().optional(),
});

const languageList = z.object({
  languages: z.array(
    z.object({
      tag: z.string(),
      /** What it calls itself. */
      name: z.string(),
      /** Of the terms in use, and of the profile's Target Summary. */
      has_terms: z.boolean(),
      has_summary: z.boolean(),
      /** Customers can sign in it. */
      is_offered: z.boolean(),
    }),
  ),
});

const offer = z.object({
  profile: z.enum(PROFILE_IDS),
  /** Why it cannot be switched here. */
  lock: z.string().nullable(),
  has_own_terms: z.boolean(),
  shipped_terms: z.record(z.enum(PROFILE_IDS), z.string()),
  /** Sites whose regular checks were signed under a narrower profile. */
  sites_to_move: z.int(),
});

const wordfence = z.object({
  /** The key itself is never sent back. `fixed` is one in config.json or the environment. */
  key: z.enum(['none', 'saved', 'fixed']),
  /** False if `advisory_updates` is off. */
  downloads: z.boolean(),
  /** The day of the feed in use. */
  as_of: z.string().nullable(),
  /** Why the last download failed, if it did. */
  failure: z.string().nullable(),
});

export const SETTINGS_ROUTES = {
  showSettings: {
    method: 'GET',
    path: '/settings',
    capability: 'view',
    summary: 'The settings that admins can change',
    answer: settings,
  },
  saveSettings: {
    method: 'POST',
    path: '/settings',
    capability: 'manage',
    summary: 'Change some of them',
    input: z.strictObject({ ...withFiles, revision: z.int(), values: editableSettings.partial() }),
    answer: settings,
  },
  showWordfence: {
    method: 'GET',
    path: '/wordfence',
    capability: 'view',
    summary: 'Whether there is a Wordfence key, and how its feed is doing',
    answer: wordfence,
  },
  saveWordfenceKey: {
    method: 'POST',
    path: '/wordfence',
    capability: 'manage',
    summary: 'Save a key and fetch the feed; an empty one removes it',
    input: z.strictObject({ key: z.string().max(500) }),
    answer: wordfence,
  },
  listTerms: {
    method: 'GET',
    path: '/terms',
    capability: 'view',
    summary: 'Every published version of the terms',
    answer: termsList,
  },
  showTerms: {
    method: 'GET',
    path: '/terms/{sha256}',
    capability: 'view',
    summary: 'The text with this digest',
    answer: z.object({ text: z.string() }),
  },
  publishTerms: {
    method: 'POST',
    path: '/terms',
    capability: 'manage',
    summary: 'Publish a new version and serve it; it can never change',
    input: typedTerms,
    answer: termsList,
  },
  addTermsText: {
    method: 'POST',
    path: '/terms/texts',
    capability: 'manage',
    summary: 'Offer your own terms that are in use in one more language',
    input: typedText,
    answer: termsList,
  },
  listLanguages: {
    method: 'GET',
    path: '/languages',
    capability: 'view',
    summary: 'The languages, and in which of them customers can sign',
    answer: languageList,
  },
  setClientLanguage: {
    method: 'POST',
    path: '/client-language',
    capability: 'manage',
    summary: 'Set the language of a client’s pages, mail and reports',
    input: z.strictObject({ email: z.string().max(320), language: z.string().max(100) }),
    answer: z.object({ contact_email: z.string(), language: z.string() }),
  },
  showProfile: {
    method: 'GET',
    path: '/profile',
    capability: 'view',
    summary: 'The profile that new signatures are for',
    answer: offer,
  },
  switchProfile: {
    method: 'POST',
    path: '/profile',
    capability: 'manage',
    summary: 'Offer another, with its shipped terms or a new version of your own',
    input: z.strictObject({
      profile: z.enum(PROFILE_IDS),
      terms: z.union([z.literal('shipped'), typedTerms]).optional(),
    }),
    answer: offer,
  },
} as const;
