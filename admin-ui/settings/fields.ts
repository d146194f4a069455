import { __ } from '@wordpress/i18n';
import type { AdminAnswer, EditableSetting } from '../../plugin/contract/admin-routes';

export type Settings = AdminAnswer<'showSettings'>;

interface SettingField {
  group: 'organization' | 'quotas' | 'review' | 'digest';
  type: 'text' | 'email' | 'url' | 'list' | 'number' | 'time' | 'flag' | 'choice' | 'language';
  label: string;
  help: string;
  /** The labels of a choice, by value. */
  choices?: Record<string, string>;
}

const quota = (label: string, help: string): SettingField => ({
  group: 'quotas',
  type: 'number',
  label,
  help,
});

export const FIELDS: Record<EditableSetting, SettingField> = {
  organization: {
    group: 'organization',
    type: 'text',
    label: __('Name', 'ct-scan'),
    help: __('Customers see it on pages, mail and reports.', 'ct-scan'),
  },
  organization_url: {
    group: 'organization',
    type: 'url',
    label: __('Your website', 'ct-scan'),
    help: __(
      'Customers’ pages link back to it. If empty, to the connected WordPress site.',
      'ct-scan',
    ),
  },
  reply_to: {
    group: 'organization',
    type: 'email',
    label: __('Reply address', 'ct-scan'),
    help: __('Where customers’ replies to mail go.', 'ct-scan'),
  },
  fix_url: {
    group: 'organization',
    type: 'url',
    label: __('Link for help with fixes', 'ct-scan'),
    help: __('The report offers it to customers who want you to fix what was found.', 'ct-scan'),
  },
  care_covers: {
    group: 'organization',
    type: 'choice',
    label: __('What you look after', 'ct-scan'),
    help: __(
      'Care reports say that you act on these, and name the client or their host for the rest.',
      'ct-scan',
    ),
    choices: {
      website: __('The website and its software', 'ct-scan'),
      hosting: __('The website and its hosting', 'ct-scan'),
      domain: __('The website, its hosting and its domain', 'ct-scan'),
      nothing: __('Nothing: we only check', 'ct-scan'),
    },
  },
  global_daily_limit: quota(
    __('Scans a day', 'ct-scan'),
    __(
      'For requests from the form; the rest wait. Invited clients and scheduled checks do not count.',
      'ct-scan',
    ),
  ),
  target_daily_limit: quota(
    __('Scans a day of one site', 'ct-scan'),
    __('Whoever asks for them.', 'ct-scan'),
  ),
  contact_daily_limit: quota(
    __('Requests a day from one contact', 'ct-scan'),
    __('Only confirmed requests count.', 'ct-scan'),
  ),
  client_hourly_limit: quota(
    __('Forms an hour from one visitor', 'ct-scan'),
    __('Counted by IP address.', 'ct-scan'),
  ),
  unconfirmed_mail_limit: quota(
    __('Unanswered mails a day to one address', 'ct-scan'),
    __('Keeps the form from being used to flood a mailbox.', 'ct-scan'),
  ),
  unconfirmed_daily_limit: quota(
    __('Unanswered mails a day in all', 'ct-scan'),
    __('Past this, twice as many again are kept for visitors who seem real.', 'ct-scan'),
  ),
  domain_daily_file_checks: quota(
    __('File and tag checks a day of one domain', 'ct-scan'),
    __('Looks for the proof file or tag, before control is proven.', 'ct-scan'),
  ),
  fresh_challenge_limit: quota(
    __('Fresh challenges', 'ct-scan'),
    __('How often a customer may start the proof over.', 'ct-scan'),
  ),
  retry_limit: quota(
    __('Retries', 'ct-scan'),
    __('How often a customer may repeat a scan that could not read their site.', 'ct-scan'),
  ),
  offer_standing: {
    group: 'organization',
    type: 'flag',
    label: __('Offer regular checks', 'ct-scan'),
    help: __(
      'The form lets customers sign once for daily, weekly or monthly checks. Your terms must cover them.',
      'ct-scan',
    ),
  },
  review_days: {
    group: 'review',
    type: 'number',
    label: __('Days to reply', 'ct-scan'),
    help: __('Customers are promised their report this long after the scan.', 'ct-scan'),
  },
  care_day: {
    group: 'review',
    type: 'number',
    label: __('Day for care reports', 'ct-scan'),
    help: __(
      'Last month’s drafts are ready on this day of the month, from 1 to 28. With 0 none are made unless you ask.',
      'ct-scan',
    ),
  },
  purge_at: {
    group: 'review',
    type: 'time',
    label: __('Daily purge, in UTC', 'ct-scan'),
    help: __('Clears away abandoned forms and their uploads.', 'ct-scan'),
  },
  operator_email: {
    group: 'digest',
    type: 'email',
    label: __('Your team’s address', 'ct-scan'),
    help: __('The digest goes there, and so do alerts and test mail.', 'ct-scan'),
  },
  agency_language: {
    group: 'digest',
    type: 'language',
    label: __('Your team’s language', 'ct-scan'),
    help: __('For mail to your team, and for new clients whose language is not known.', 'ct-scan'),
  },
  digest: {
    group: 'digest',
    type: 'choice',
    label: __('How often', 'ct-scan'),
    help: __('It is sent only if there is news.', 'ct-scan'),
    choices: {
      daily: __('Daily', 'ct-scan'),
      weekly: __('Weekly', 'ct-scan'),
      off: __('Off', 'ct-scan'),
    },
  },
  digest_at: {
    group: 'digest',
    type: 'time',
    label: __('Time of the digest, in UTC', 'ct-scan'),
    help: __('It has all that changed since the last one.', 'ct-scan'),
  },
  digest_day: {
    group: 'digest',
    type: 'choice',
    label: __('Day', 'ct-scan'),
    help: __('For a weekly digest.', 'ct-scan'),
    choices: {
      monday: __('Monday', 'ct-scan'),
      tuesday: __('Tuesday', 'ct-scan'),
      wednesday: __('Wednesday', 'ct-scan'),
      thursday: __('Thursday', 'ct-scan'),
      friday: __('Friday', 'ct-scan'),
      saturday: __('Saturday', 'ct-scan'),
      sunday: __('Sunday', 'ct-scan'),
    },
  },
  site_proxies: {
    group: 'quotas',
    type: 'list',
    label: __('Proxies in front of WordPress', 'ct-scan'),
    help: __(
      'Addresses or ranges of your CDN or load balancer, separated by commas, so that quotas see the visitor behind it. Cloudflare’s and private addresses are known.',
      'ct-scan',
    ),
  },
};

export function textOf(value: Settings['values'][EditableSetting]): string {
  return Array.isArray(value) ? value.join(', ') : String(value);
}

export function valueOf(name: EditableSetting, text: string): Settings['values'][EditableSetting] {
  const { type } = FIELDS[name];
  if (type === 'list') return text.split(/[\s,;]+/).filter(Boolean);
  if (type === 'flag') return text === 'true';
  return type === 'number' ? Number(text) : text.trim();
}
