/** The monthly care report. `count` in a sentence about "your website" is how many the client has. */
export const CARE_WORDING = {
  'care.title': 'Website care report',
  'care.subject':
    '{count, plural, one {Your website in {month}: {host}} other {Your # websites in {month}}}',
  'care.so_far': '{month}, up to {date}',
  'care.greeting':
    'Hello {name}, here is what our checks saw of {count, plural, one {your website} other {your # websites}} in {month}.',
  'care.note': 'A note from {organization}',

  'care.headline_serious':
    '{count, plural, one {One serious problem needs} other {# serious problems need}} attention',
  'care.headline_unchecked': 'No check was made in {month}',
  'care.headline_unread':
    '{count, plural, one {We cannot say how {host} is doing} other {We cannot say how # of your websites are doing}}',
  'care.headline_gap': 'For part of the month, our checks cannot tell you what happened',
  'care.headline_unconfirmed': 'We saw trouble, and cannot yet confirm that it is over',
  'care.headline_over': 'There was trouble this month, and it is over',
  'care.headline_open':
    'We saw nothing urgent, and {count, plural, one {one thing is} other {# things are}} still to do',
  'care.headline_quiet': 'Our checks found nothing left to do',

  'care.figure_checks': '{count, plural, one {check made} other {checks made}}',
  'care.figure_read': '{count, plural, other {could read the website}}',
  'care.figure_updates': '{count, plural, one {update seen} other {updates seen}}',
  'care.figure_closed': '{count, plural, one {problem put right} other {problems put right}}',

  'care.chart_checks':
    '{count, plural, =0 {No checks} one {{read, number} of # check could read it} other {{read, number} of # checks could read it}}',
  'care.chart_days':
    'Days on which it was read: {read, number}. Days with trouble: {trouble, number}. Days with a check that could not tell: {unread, number}. Days without a check: {none, number}.',
  'care.mark_read': 'Read',
  'care.mark_trouble': 'Trouble seen',
  'care.mark_unread': 'Could not tell',
  'care.mark_none': 'No check',

  'care.began': 'Regular checks of {hosts} began on {date}.',
  'care.ended': 'Regular checks of {hosts} ended on {date}.',
  'care.gap': 'Between {from} and {to}, no check read {hosts}.',
  'care.unread':
    'The latest check could not read {hosts}. What we say is from earlier checks, if there were any.',
  'care.cleared':
    'The results of {count, plural, one {one check} other {# checks}} of {hosts} are no longer kept, and do not count as read.',
  'care.blips':
    'In {count, plural, one {one check} other {# checks}}, {hosts} did not answer at first, but did a minute later.',

  'care.what': 'What we saw',
  'care.everywhere': 'All {count, plural, one {# website} other {# websites}}',
  'care.unknown': 'Not known',
  'care.more':
    '{count, plural, one {There is one more, which is less important.} other {There are # more, which are less important.}}',

  'care.troubles': 'Outages and other trouble',
  'care.first_seen': 'First seen',
  'care.over': 'Over by',
  'care.not_over': 'Not yet',
  'care.unconfirmed': 'Not confirmed',
  'care.more_troubles':
    '{count, plural, one {One earlier trouble is} other {# earlier troubles are}} over too. The chart shows the days.',

  'care.updates': 'Updates',
  'care.software': 'Software',
  'care.from': 'From',
  'care.to': 'To',
  'care.plugin': '{name} (plugin)',
  'care.theme': '{name} (theme)',
  'care.went_back': '{version} (older)',
  'care.change': '{name} from {from} to {to}',
  'care.more_changes': 'We also saw these changes: {changes}.',

  'care.closed': 'Put right',
  'care.closed_on': 'Seen fixed on',
  'care.closed_after': 'After',
  'care.days': '{count, plural, =0 {Less than a day} one {# day} other {# days}}',

  'care.open': 'Still to do',
  'care.importance': 'Importance',
  'care.actor': 'Who acts',
  'care.actor_we': 'We do',
  'care.actor_you': 'You',
  'care.actor_host': 'Your host',
  'care.actor_developer': 'Your developer',
  'care.carried': '{title} (our latest check could not tell)',
  'care.no_longer_seen': 'We no longer see this, and cannot tell whether it was fixed: {titles}.',

  'care.dates': 'Certificate and domain',
  'care.certificate': 'Certificate valid until',
  'care.domain': 'Domain registered until',
  'care.certificate_until': 'Your security certificate is valid until {date}.',
  'care.certificate_ended': 'The security certificate that we last saw ran out on {date}.',
  'care.certificate_unknown': 'We did not see a security certificate’s end date.',
  'care.domain_until': 'The registry gives {date} as the end of your domain’s registration.',
  'care.domain_unknown': 'We could not find out when your domain’s registration ends.',

  'care.limits':
    'We look from outside, as a visitor does, and only at the moment of each check, so we can miss an outage, an update or a break-in, and this report is no promise that a website is secure.',
  'care.basic':
    'For {hosts}, the check that you signed for reads only the versions of PHP and WordPress.',
  'care.hidden':
    'Some software does not show its version, so we cannot see its updates or tell whether it has known flaws.',
  'care.dismissed':
    'We left out {count, plural, one {one finding that we judged} other {# findings that we judged}} not to apply, and do not count that as putting anything right.',
  'care.policy_off': 'We have turned this off for every website we check: {checks}. {reason}',
  'care.policy_rated':
    'On every website we check, we rate this “{rating}”, unlike the automated check: {checks}. {reason}',
  'care.policy_optional':
    'We rate {count, plural, one {one further point} other {# further points}} as optional, lower than the automated check does, and list no optional points here.',

  'care.hold_serious': 'Open at the end of the month: {title}',
  'care.hold_serious_now': 'A serious finding is open now.',
} as const;
