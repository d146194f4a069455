/** The mail of a care report, its further recipients, and the agency's notice of the drafts. */
export const MONTH_WORDING = {
  'month.open': 'Open this report in your browser',
  'month.expired_title': 'This link has expired',
  'month.expired': 'The PDF in the same email holds the whole report.',
  'month.renewed_title': 'Check your email',
  'month.renewed':
    'We are sending this report again, with a new link, to the address that got it. We do that at most once a day, so look for an earlier email too.',
  'month.stop': 'Stop checking some or all of your websites',
  'month.stop_title': 'Which checks do you want to stop?',

  'recipients.title': 'Who gets your monthly report',
  'recipients.intro':
    'Your monthly report goes to {email}. You can name up to {count, number} more people. We ask each of them first. They get the report and nothing else, and cannot stop or change your checks.',
  'recipients.covers': 'They get the report about {hosts}, and about websites that you add later.',
  'recipients.confirmed': 'Gets the report',
  'recipients.waiting': 'Has not answered yet',
  'recipients.remove': 'Remove {email}',
  'recipients.email': 'Their email address',
  'recipients.add': 'Ask this person',
  'recipients.not_allowed':
    'You can name people only while regular checks are running under terms that allow it.',
  'recipients.own': 'That is your own address. You get the report already.',
  'recipients.full': 'You have named as many people as you can. Remove one first.',
  'recipients.asked':
    'This person has been asked already, or has left. We ask again only after 90 days.',
  'recipients.too_many': 'We send only a few such questions a day. Please try again tomorrow.',
  'recipients.named_subject': 'Someone was named to get your monthly report',
  'recipients.named':
    'These people get your monthly report, or have been asked whether they want it: {emails}. If you did not name one of them, remove them.',
  'recipients.also': 'This report also goes to {emails}.',

  'recipients.question_subject': 'Do you want the monthly report about {host}?',
  'recipients.question':
    '{email} has asked us to send you the monthly report on the checks of their websites, such as {host}.',
  'recipients.question_ignore': 'If you do not want it, do nothing. We will not send it.',
  'recipients.answer': 'Give your answer',
  'recipients.yes': 'Yes, send it to me',
  'recipients.no': 'No, thank you',
  'recipients.joined_title': 'You will get the report',
  'recipients.joined': 'It comes once a month, and each email has a link with which you can leave.',
  'recipients.why': 'You get this report because {email} named you, and you agreed.',
  'recipients.leave_title': 'No longer get this report?',
  'recipients.leave': 'We will delete your address. The checks of the websites go on.',
  'recipients.leave_submit': 'Do not send me this report any more',
  'recipients.gone_title': 'You will not get this report',
  'recipients.gone': 'Your address is not on its list of recipients.',

  'month.drafts_subject': 'ct-scan: the care reports for {month} are ready for you',
  'month.drafts': 'No client gets theirs until somebody has released it.',
  'month.drafts_ready': 'Ready to release',
  'month.drafts_held': 'Held back',
  'month.drafts_review': 'To be opened one by one',
  'month.drafts_open': 'Open the care reports',
  'month.maybe_stopped':
    'A backup was restored without its journal, so this client may have stopped their checks.',
  'month.maybe_sent':
    'This report may have been mailed already, before a backup was restored or a website was stopped.',
} as const;
