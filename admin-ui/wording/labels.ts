import { __ } from '@wordpress/i18n';
import type { Severity } from '../../core/assessment';
import type { PhpVerdict } from '../../core/php-verdict';
import type { Hold } from '../../plugin/contract/holds';
import type { Stage, State } from '../../plugin/contract/requests';
import type { Decision, FindingText } from '../../plugin/contract/review';
import type { Frequency, SeriesState } from '../../plugin/contract/series';

export interface Status {
  label: string;
  tone: 'neutral' | 'info' | 'good' | 'warning' | 'bad' | 'critical';
}

export const STAGE_LABELS: Record<Stage, string> = {
  confirming: __('Confirming', 'ct-scan'),
  proof: __('Proving control', 'ct-scan'),
  scanning: __('Scanning', 'ct-scan'),
  review: __('To review', 'ct-scan'),
  reported: __('Reported', 'ct-scan'),
  routine: __('Regular checks', 'ct-scan'),
  ended: __('Ended', 'ct-scan'),
};

export const STATE_LABELS: Record<State, Status> = {
  awaiting_confirmation: { label: __('Awaiting confirmation', 'ct-scan'), tone: 'neutral' },
  awaiting_control: { label: __('Awaiting proof', 'ct-scan'), tone: 'neutral' },
  blocked: { label: __('Proof failed', 'ct-scan'), tone: 'bad' },
  queued: { label: __('Queued', 'ct-scan'), tone: 'info' },
  leased: { label: __('Starting', 'ct-scan'), tone: 'info' },
  running: { label: __('Running', 'ct-scan'), tone: 'info' },
  completed: { label: __('Scan finished', 'ct-scan'), tone: 'neutral' },
  failed: { label: __('Scan failed', 'ct-scan'), tone: 'bad' },
  failed_unknown: { label: __('Scan interrupted', 'ct-scan'), tone: 'bad' },
  expired: { label: __('Expired', 'ct-scan'), tone: 'neutral' },
  cancelled: { label: __('Cancelled', 'ct-scan'), tone: 'neutral' },
};

// None is green: a version number is the site's own word, and unknown is never safe.
export const VERDICT_LABELS: Record<PhpVerdict, Status> = {
  potentially_affected: { label: __('Potentially affected', 'ct-scan'), tone: 'bad' },
  fixed_version_reported: { label: __('Fixed version reported', 'ct-scan'), tone: 'info' },
  unknown: { label: __('Unknown', 'ct-scan'), tone: 'neutral' },
};

export const SEVERITY_LABELS: Record<Severity, Status> = {
  critical: { label: __('Critical', 'ct-scan'), tone: 'critical' },
  high: { label: __('High', 'ct-scan'), tone: 'bad' },
  medium: { label: __('Medium', 'ct-scan'), tone: 'warning' },
  low: { label: __('Low', 'ct-scan'), tone: 'info' },
  info: { label: __('Note', 'ct-scan'), tone: 'neutral' },
};

export const DECISION_LABELS: Record<Decision['action'], string> = {
  confirm: __('Confirm', 'ct-scan'),
  rerate: __('Re-rate', 'ct-scan'),
  dismiss: __('Dismiss', 'ct-scan'),
};

export const FIXER_LABELS: Record<FindingText['fixer'], string> = {
  you: __('The site’s owner', 'ct-scan'),
  host: __('Their host', 'ct-scan'),
  developer: __('Their developer', 'ct-scan'),
};

export const FINDING_TEXTS = [
  ['evidence', __('What we saw', 'ct-scan')],
  ['why', __('Why it matters', 'ct-scan')],
  ['fix', __('How to fix it', 'ct-scan')],
] as const;

export const HOLD_LABELS: Record<Hold['status'], Status> = {
  active: { label: __('On hold', 'ct-scan'), tone: 'info' },
  grace: { label: __('Grace period', 'ct-scan'), tone: 'warning' },
  ended: { label: __('Ended', 'ct-scan'), tone: 'neutral' },
};

export const SERIES_LABELS: Record<SeriesState, Status> = {
  pending: { label: __('Not proven yet', 'ct-scan'), tone: 'neutral' },
  active: { label: __('Active', 'ct-scan'), tone: 'info' },
  paused: { label: __('Paused', 'ct-scan'), tone: 'warning' },
  ended: { label: __('Ended', 'ct-scan'), tone: 'neutral' },
};

export const FREQUENCY_LABELS: Record<Frequency, string> = {
  daily: __('Daily', 'ct-scan'),
  weekly: __('Weekly', 'ct-scan'),
  monthly: __('Every 30 days', 'ct-scan'),
};

/** A newer service may send a code that these screens have no words for. It still reads. */
export function spellOut(code: string): string {
  return code.charAt(0).toUpperCase() + code.slice(1).replace(/[_-]/g, ' ');
}

export function wordsFor(labels: Record<string, string>): (code: string) => string {
  const known = new Map(Object.entries(labels));
  return (code) => known.get(code) ?? spellOut(code);
}

export const mailKindLabel = wordsFor({
  confirmation: __('Confirmation link', 'ct-scan'),
  waiting_list: __('Waiting-list notice', 'ct-scan'),
  next_steps: __('Next steps', 'ct-scan'),
  accepted_copy: __('Copy of the signed terms', 'ct-scan'),
  status_link: __('Status link', 'ct-scan'),
  report: __('Report', 'ct-scan'),
  recipient_named: __('Notice of a new recipient', 'ct-scan'),
});

export function mailStatus(state: string): Status {
  const known: Record<string, Status> = {
    pending: { label: __('Waiting', 'ct-scan'), tone: 'info' },
    accepted: { label: __('Handed over', 'ct-scan'), tone: 'neutral' },
    unknown: { label: __('May not have left', 'ct-scan'), tone: 'warning' },
    failed: { label: __('Failed', 'ct-scan'), tone: 'bad' },
    skipped: { label: __('No longer needed', 'ct-scan'), tone: 'neutral' },
  };
  return known[state] ?? { label: spellOut(state), tone: 'neutral' };
}

export const proofMethodLabel = wordsFor({
  dns_txt: __('DNS record', 'ct-scan'),
  https_file: __('File on the site', 'ct-scan'),
  meta_tag: __('Tag in the homepage', 'ct-scan'),
  manual_review: __('Authority review', 'ct-scan'),
});

export const reasonLabel = wordsFor({
  customer_stopped: __('Stopped by the customer', 'ct-scan'),
  operator_revoked: __('Revoked by an operator', 'ct-scan'),
  address_corrected: __('Replaced, with a corrected address', 'ct-scan'),
  ended_by_import: __('Still open when it was imported', 'ct-scan'),
  never_queued: __('The original plugin never queued it', 'ct-scan'),
  admin_final_close: __('Closed without a report', 'ct-scan'),
  authorization_changed: __('The signed evidence changed', 'ct-scan'),
  authorization_expired: __('The authorization ran out', 'ct-scan'),
  confirmation_expired: __('Never confirmed', 'ct-scan'),
  target_control_failed: __('Control was not proven', 'ct-scan'),
  lease_expired: __('The worker stopped answering', 'ct-scan'),
  expired: __('It ran out', 'ct-scan'),
  renewed: __('A new signature took over', 'ct-scan'),
  never_started: __('Never confirmed and proven', 'ct-scan'),
  not_scanned: __('No scan was made, because the proof went with the site', 'ct-scan'),
  proof_vanished: __('The proof was gone', 'ct-scan'),
  proof_unchecked: __('The proof could not be looked up', 'ct-scan'),
  name_servers_changed: __('The name servers have changed', 'ct-scan'),
  domain_gone: __('The domain has no name servers, and may have lapsed', 'ct-scan'),
  site_changed: __('The address shows a different website', 'ct-scan'),
  not_due: __('It ended the pause, and the next check is not due yet', 'ct-scan'),
  proof_stale: __('No worker took it in time', 'ct-scan'),
  dns_no_address: __('The name has no address', 'ct-scan'),
  resolver_failed: __('Our DNS resolver did not work', 'ct-scan'),
  uplink_failed: __('Our worker could not reach the internet', 'ct-scan'),
  dns_failure: __('The DNS lookup failed', 'ct-scan'),
  address_not_public: __('Its address is not public', 'ct-scan'),
  ipv6_only: __('It has only IPv6, and the worker has none', 'ct-scan'),
  connection_refused: __('The connection was refused', 'ct-scan'),
  connection_failed: __('The connection failed', 'ct-scan'),
  timeout: __('It did not answer in time', 'ct-scan'),
  certificate_expired: __('The certificate has expired', 'ct-scan'),
  certificate_wrong_name: __('The certificate is for another name', 'ct-scan'),
  certificate_untrusted: __('The certificate is not trusted', 'ct-scan'),
  tls_failed: __('The TLS handshake failed', 'ct-scan'),
  bad_response: __('Its answer could not be read', 'ct-scan'),
  robots_disallowed: __('robots.txt forbids it', 'ct-scan'),
  robots_other_host: __('robots.txt is forwarded to another host', 'ct-scan'),
  robots_unreadable: __('robots.txt could not be read', 'ct-scan'),
  robots_delay_too_long: __('robots.txt asks for too long a wait', 'ct-scan'),
  redirect_other_host: __('It redirects to another host', 'ct-scan'),
  redirect_downgrade: __('It redirects to plain HTTP', 'ct-scan'),
  redirect_loop: __('It redirects in a loop', 'ct-scan'),
  redirect_invalid: __('Its redirect is broken', 'ct-scan'),
  firewall_challenge: __('A firewall is in the way', 'ct-scan'),
  page_refused: __('The homepage was refused', 'ct-scan'),
  page_error: __('The homepage gave an error', 'ct-scan'),
  out_of_time: __('Our time for the scan ran out', 'ct-scan'),
  scanner_interrupted: __('The scan was interrupted', 'ct-scan'),
  no_record: __('No DNS record was found', 'ct-scan'),
  record_unrelated: __('The DNS record holds something else', 'ct-scan'),
  record_token_only: __('The DNS record lacks its prefix', 'ct-scan'),
  file_missing: __('The file was not found', 'ct-scan'),
  file_html: __('The site answered with a page, not the file', 'ct-scan'),
  file_redirect: __('The file’s address redirects', 'ct-scan'),
  tag_missing: __('The homepage does not have the tag', 'ct-scan'),
  tag_misplaced: __('The tag is not in the homepage’s head', 'ct-scan'),
  tag_redirect: __('The homepage redirects', 'ct-scan'),
  tag_refused: __('The site refused to serve its homepage', 'ct-scan'),
  file_refused: __('The site refused to serve the file', 'ct-scan'),
  cname: __('The record’s name is an alias (CNAME)', 'ct-scan'),
  too_many_records: __('There are too many TXT records at that name', 'ct-scan'),
  record_split: __('The value is spread over two records', 'ct-scan'),
  file_empty: __('The file is empty', 'ct-scan'),
  file_has_prefix: __('The file holds the DNS record’s value', 'ct-scan'),
  file_several_lines: __('The file holds other lines too', 'ct-scan'),
  file_text_added: __('The site adds text to the file', 'ct-scan'),
  check_failed: __('The look could not be finished', 'ct-scan'),
  value_text_before: __('There is text before the value', 'ct-scan'),
  value_text_after: __('There is text after the value', 'ct-scan'),
  value_quoted: __('The value has quotation marks around it', 'ct-scan'),
  value_incomplete: __('The value is cut short', 'ct-scan'),
  value_different: __('The value is not the one that was issued', 'ct-scan'),
});
