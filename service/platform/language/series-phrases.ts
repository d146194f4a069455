export const SERIES_WORDING = {
  'form.repeat': 'How often should we check?',
  'form.repeat_hint':
    'With regular checks we keep an eye on your website, and send a report when a person has reviewed one. You can stop them at any time.',
  'form.repeat_once': 'Once',
  'form.repeat_daily': 'Every day',
  'form.repeat_weekly': 'Every week',
  'form.repeat_monthly': 'Every 30 days',
  'form.months': 'For how long, if the checks are regular?',
  'form.length': '{count, plural, one {# month} other {# months}}',
  'form.repeat_unavailable':
    'We cannot offer regular checks with these details. Continue to ask for a single check.',
  'form.again':
    'These are the details of your last request. If your DNS record, file or tag is still in place, you do not have to publish anything: we look for it when you confirm your email address.',
  'form.again_afresh':
    'These are the details of your last request. Its proof was withdrawn, so you will get a new code to publish.',

  'sign.standing':
    'You are allowing regular checks until {date}. They do not renew by themselves, and every email from us lets you stop them.',
  'confirm.kept_proof':
    'If you have shown us before that this website is yours, confirming also asks us to look for that DNS record, file or tag again.',
  'status.again': 'Check again',
  'status.again_hint': 'Changed something? Ask for another check, with your details filled in.',

  'series.title': 'Regular checks of {host}',
  'series.pending': 'They begin once you have shown that the website is yours.',
  'series.active_heading': 'Your website is checked regularly',
  'series.held_heading': 'The checks are held up',
  'series.unread_heading': 'The last check could not read this website',
  'series.active':
    'We do not write after every check: you get a report when a person has reviewed one. No news from us is not a sign that the website is secure.',
  'series.keep_proof':
    'Please leave your DNS record, file or tag in place: we look for it before each check.',
  'series.review_until':
    'We accepted other evidence that the website is yours, until {date}. For the checks to go on after that, add this DNS record.',
  'series.paused_heading': 'Your checks are paused',
  'series.paused':
    'Since {date} we have had no proof that {host} is yours, so we are not checking it. Publish the code below, and the checks go on.',
  'series.paused_dns':
    'We look for the DNS record by ourselves whenever a check is due. We look for the file only when you ask.',
  'series.too_many_looks':
    'We have looked as often as we allow in one day. Please try again tomorrow.',
  'series.unchecked':
    'We left out the last check, because we could not find out whether your proof is in place. That may not be your fault, and we will look again.',
  'series.site_trouble':
    'When we looked, {host} did not seem to be working as usual, and that may be the cause. Please open it in a browser. If it is not right, check that your domain and hosting are paid for, and contact your hosting company.',
  'series.site_unusual':
    'When we looked, {host} did not seem to be working as usual. Please open it in a browser. If it is not right, contact whoever looks after it.',
  'series.our_fault':
    'We could not make the last check, because of a fault on our side. The checks go on.',
  'series.ended_heading': 'These checks have ended',
  'series.ended_expired': 'Your permission has run out, and we no longer check {host} under it.',
  'series.ended_renewed': 'You signed a new authorization, which has taken the place of this one.',
  'series.ended_customer_stopped':
    'You withdrew your permission, and we no longer check {host} under it.',
  'series.ended_cancelled':
    'We ended them, and no longer check {host}. Please contact us if that is unexpected.',
  'series.frequency': 'How often',
  'series.ends': 'Last day',
  'series.last': 'Last check',
  'series.next': 'Next check',
  'series.next_now': 'under way',
  'series.next_held': 'when we can',
  'series.next_none': 'none before the last day',
  'series.renew': 'Renew',
  'series.renew_hint': 'To keep the checks going after the last day, sign again.',
  'series.stop': 'Stop all checks',

  'stop.series_title': 'Stop the regular checks of {host}?',
  'stop.series':
    'This ends the regular checks of {host}, and any that is under way. We will make no further request under your permission. It cannot be undone, but you can always sign again.',
  'stop.series_done_title': 'Checks of {host} are stopped',
  'stop.series_done':
    'We will make no further request to {host} under your permission. One that was already under way ends within ten seconds. You can remove the DNS record, file or tag.',
  'stop.shared':
    'Everything else that your email address has for this website, with or without www, ends too.',
  'stop.void_hint':
    'We would still accept your DNS record, file or tag for a new request that you sign and confirm. You can withdraw that too.',
  'stop.void': 'Withdraw my proof',

  'mail.next_steps_kept':
    'Thank you for confirming. We are looking for the DNS record, file or tag that you published for {host} before. Your status page shows whether we found it.',
  'mail.proof_found_routine':
    'That shows that {host} is yours, so the regular checks can begin. Please leave the record in place.',
  'mail.proof_lost_subject': 'Checks of {host} are paused',
  'mail.proof_lost':
    'Before each check we make sure that {host} is still yours. This time we found no DNS record, file or tag that shows it, so we have paused the checks. Your status page explains how to start them again. If the website is no longer yours, please stop them.',
  'mail.series_ending_subject': 'Checks of {host} end on {date}',
  'mail.series_ending':
    'Your permission for regular checks of {host} ends on {date}, and does not renew by itself. To keep them going, sign again. If you do nothing, they simply end.',
  'mail.renew_link': 'Renew the checks',
} as const;
