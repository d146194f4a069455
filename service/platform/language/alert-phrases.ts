/** Alerts about sites and leads, and the next step for each. The agency reads these. */
export const ALERT_WORDING = {
  'alert.subject':
    '{count, plural, =1 {Alert for {host}: {title}} other {Alert for # sites: {title}}}',
  'alert.subject_mixed':
    '{count, plural, one {Alert: # site needs someone now} other {Alert: # sites need someone now}}',
  'alert.subject_over':
    '{count, plural, =1 {Alert over for {host}} other {Alerts over for # sites}}',
  'alert.raised': '{severity, select, critical {Critical: {title}} other {High: {title}}}',
  'alert.over': 'Over: {title}',
  'alert.over_seen': 'A later check read the site again, and saw that this is gone.',
  'alert.still_open':
    '{count, plural, one {# other serious finding is still open on this site.} other {# other serious findings are still open on this site.}}',
  'alert.came_and_went': 'Some of this began and ended before you could be told.',
  'alert.seen': 'Seen',
  'alert.to_do': 'What to do',
  'alert.sites': '{count, plural, one {On # site: {hosts}} other {On # sites: {hosts}}}',
  'alert.more_sites': '{count, plural, one {Sites lists # more.} other {Sites lists # more.}}',
  'alert.further': 'Further alerts',
  'alert.recurs':
    '{count, plural, =1 {This keeps coming back.} other {This keeps coming back on # of these sites.}} You next hear of it when it has stayed away for {days, plural, one {# day} other {# days}}.',
  'alert.open_and_check': 'Open the site’s screen, with Check now',
  'alert.open_site': 'Open the site’s screen',
  'alert.open_overview': 'Open the overview',
  'alert.open_queue': 'Open the queue',

  'alert.step_update': 'Update it to version {version} or later.',
  'alert.step_paused': 'Checks are paused: put the proof of control back, then use Check now.',
  'alert.step_paused_client':
    'Checks are paused: put the proof of control back. A DNS record is found by itself. For a file, the client must ask on their status page.',
  'alert.step_lead':
    'Offer to help with the proof, or record an authority review if you know who owns the site.',

  'alert.subject_lead': '{count, plural, =1 {New lead: {host}} other {# new leads}}',
  'alert.subject_lead_stuck':
    '{count, plural, =1 {A lead is stuck at the proof: {host}} other {# leads are stuck at the proof}}',
  'alert.lead':
    '{count, plural, =1 {Someone has asked for a check on your form, and has confirmed their address.} other {# requests from your form have been confirmed.}}',
  'alert.lead_stuck':
    '{count, plural, one {# lead has not managed to prove control of their site.} other {# leads have not managed to prove control of their sites.}}',
  'alert.more_leads': '{count, plural, one {The queue has # more.} other {The queue has # more.}}',
} as const;
