export const INVITATION_WORDING = {
  'invite.hosts': '{host} and {count, number} more',
  'invite.term': '{often}, for {length}',
  'invite.until': 'until {date}',

  'invite.mail_subject': 'May we check {hosts} for you?',
  'invite.mail_greeting': 'Hello {name},',
  'invite.mail':
    '{organization} would like to check your website regularly for outdated software and unsafe settings. A check only reads what is public, as a search engine would, and there is nothing to install.',
  'invite.mail_steps':
    'We check nothing until you have signed, and shown with a DNS record or a small file that the website is yours. You can stop at any time. This invitation is good until {date}.',
  'invite.mail_move_subject': 'May we check more of {hosts}?',
  'invite.mail_move':
    '{organization} already checks your website regularly, and can now look at more of it. That goes beyond what you have allowed, so it needs your signature. One signature covers every website below.',
  'invite.mail_move_steps':
    'Until you sign, your checks go on as they are. A DNS record, file or tag that you have published for us stays good. This invitation is good until {date}.',
  'invite.mail_reminder_subject': 'Reminder: may we check {hosts} for you?',
  'invite.mail_reminder': 'We wrote to you about this before, and have not had your answer yet.',
  'invite.mail_link': 'Read the details and decide',
  'invite.mail_private':
    'Please do not forward this email: whoever has its link can sign in your name.',
  'invite.mail_unwanted':
    'If you do nothing, nothing happens beyond two reminders at most. You can also tell us not to ask again.',

  'invite.title': 'Allow regular checks',
  'invite.intro':
    '{organization} invites {contact} to have these websites checked regularly. We check nothing until you have signed and shown that the website is yours.',
  'invite.move_intro':
    '{organization} invites {contact} to have more of these websites checked. The new checks take the place of your present ones, which go on until then.',
  'invite.changed':
    'The terms or the list of websites changed after this page was opened, so nothing was signed. Please look at them again.',
  'invite.added':
    '{count, plural, one {We added {hosts} after you opened this page. Untick it below if you do not want it checked.} other {We added {hosts} after you opened this page. Untick any below that you do not want checked.}} Nothing has been signed yet.',
  'invite.sites_heading': 'Your websites',
  'invite.sites_hint':
    'Untick any that you do not want checked. Each has its own Target Summary, which is exactly what you are allowing us to do. The checks do not renew by themselves, and every email from us lets you stop them.',
  'invite.none_chosen': 'Tick at least one website, or decline below.',
  'invite.names_both':
    'Each name is checked both with and without www. You can change that at the bottom of this page.',
  'invite.name_alone': 'Only this exact name, as you chose before.',
  'invite.names_others':
    'The other names are checked both with and without www. You can change that at the bottom of this page.',
  'invite.names_exact': 'Only these exact names are checked, without adding or removing www.',
  'invite.without_twins': 'Check only these exact names, without adding or removing www',
  'invite.with_twins': 'Check each name both with and without www',
  'invite.statement':
    'I own each website that is ticked above, or am authorized by its owner, and I accept the terms and its Target Summary.',
  'invite.kept_proof':
    'If you have shown us before that a website is yours, signing also asks us to look for that DNS record, file or tag again.',
  'invite.submit': 'Sign',
  'invite.decline': 'No thanks, do not ask again',
  'invite.decline_title': 'Decline this invitation?',
  'invite.decline_intro': 'Nothing will be checked under it, and we will not invite {email} again.',
  'invite.declined_title': 'You have declined',
  'invite.declined':
    'Nothing is checked under this invitation, and we will not send you another. If you change your mind, please contact us.',
  'invite.emptied_title': 'This invitation has ended',
  'invite.emptied':
    'You stopped the checks of each website that it offered. If you change your mind, please contact us.',
  'invite.withdrawn_title': 'This invitation was withdrawn',
  'invite.withdrawn':
    'Nothing is checked under it. If you still want the checks, please contact us.',
  'invite.expired_title': 'This invitation has expired',
  'invite.expired': 'Nothing is checked under it. If you want the checks, ask us to send it again.',

  'invite.sites_title': 'Your websites',
  'invite.sites_link': 'Open my websites',
  'invite.proof_heading': 'One step left: show that each website is yours',
  'invite.proof':
    'Add the DNS record shown for each website, where its domain is managed. We look for it by ourselves for seven days, and after that when you ask. The checks begin when we find it. Please leave it in place.',
  'invite.all_records': 'All the records, to pass on to whoever manages your domains',
  'invite.or_file': 'Or upload a file instead',
  'invite.state_pending': 'Waiting for your proof',
  'invite.state_active': 'Checked regularly',
  'invite.state_paused': 'Paused: we no longer find your DNS record, file or tag',
  'invite.state_ended': 'Ended',
  'invite.state_stopped': 'Stopped by you',
  'invite.state_renewed': 'Renewed by a later signature',
  'invite.details': 'Details and reports',
  'invite.help': 'Step-by-step help',
  'invite.stop_site': 'Stop checking {host}',
  'invite.stop_all_title': 'Stop all checks?',
  'invite.stop_all':
    'This ends every check and request for the websites below, and we will not invite you again. It cannot be undone, but you can always sign again.',
  'invite.stopped_title': 'The checks are stopped',
  'invite.stopped':
    'We will make no further request to any of your websites under your permission. One that was already under way ends within ten seconds. You can remove the DNS records or files.',

  'invite.signed_subject': 'Next step for the checks of {hosts}',
  'invite.signed':
    'Thank you for signing. Before we check a website, we need to see that it is yours. Your page shows what to publish for each, and lets you stop any of them.',
  'invite.copy_heading': 'What you signed',
  'invite.sites_link_subject': 'Your link for the checks of {hosts}',
  'invite.sites_link_mail': 'Here is a new link to the page with all your websites.',
  'invite.reminder_subject': 'One step left for {hosts}',
  'invite.reminder_mail':
    'We cannot check these websites until we have seen that they are yours. Your page shows what to publish for each.',
  'invite.proof_found_subject': 'Regular checks of {hosts} have begun',
  'invite.proof_found_mail':
    'We found what you published. Please leave it in place: we look for it before each check. This is where your websites stand.',
  'invite.proof_lost_subject': 'Checks of {hosts} are paused',
  'invite.proof_lost_mail':
    'Before each check we make sure that a website is still yours. For these we found no DNS record, file or tag that shows it. Your page explains how to start the checks again, or to stop them if a website is no longer yours.',
  'invite.series_ending_subject': 'Checks of {hosts} end soon',
  'invite.series_ending_mail':
    'Your permission for these checks does not renew by itself. To keep them going, renew each on your page, or ask us for one new invitation for all. If you do nothing, they simply end.',
} as const;
