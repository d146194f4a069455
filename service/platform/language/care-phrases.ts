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
  'care.headline_over': 'There was trouble in {month}, and it is over',
  'care.headline_open':
    'We saw nothing urgent, and {count, plural, one {one thing is} other {# things are}} still to do',
  'care.headline_quiet': 'Our checks found nothing left to do',

  'care.figure_checks': '{count, plural, one {check made} other {checks made}}',
  'care.figure_read': '{count, plural, other {could read the website}}',
  'care.figure_updates': '{count, plural, one {update seen} other {updates seen}}',
  'care.figure_closed': '{count, plural, one {problem put right} other {problems put right}}',

  'care.chart': 'Day by day',
  'care.chart_checks': '{count, plural, =0 {No checks} other {{read, number} of # read}}',
  'care.chart_days':
    'Days on which it was read: {read, number}. Days with trouble: {trouble, number}. Days with a check that could not tell: {unread, number}. Days without a check: {none, number}.',
  'care.mark_read': 'Read',
  'care.mark_trouble': 'Trouble seen',
  'care.mark_unread': 'Could not tell',
  'care.mark_none': 'No check',

  'care.began': 'Regular checks of {hosts} began on {date}.',
  'care.ended': 'Regular checks of {hosts} ended on {date}.',
  'care.gap': 'Between {from} and {to}, no check read {hosts}.',
  'care.unchecked':
    'We made no check of {hosts} in this month. What we say is from earlier checks, if there were any.',
  'care.unread':
    'The latest check could not read {hosts}. What we say is from earlier checks, if there were any.',
  'care.cleared':
    'The results of {count, plural, one {one check} other {# checks}} of {hosts} are no longer kept, and do not count as read.',
  'care.blips':
    'In {count, plural, one {one check} other {# checks}}, {hosts} did not answer at first, but did a minute later.',

  'care.everywhere': '{count, plural, other {All # websites}}',
  'care.was': '“{title}”',
  'care.found': 'Earlier finding: {title}',
  'care.was_flaw': 'A known security flaw in {name}',
  'care.past.site-down': 'Your website seemed to be down',
  'care.past.site-defaced': 'Your website showed a message that claimed a break-in',
  'care.past.installer-open': 'Your website showed the WordPress set-up page',
  'care.past.site-placeholder': 'Visitors saw a holding page, not your website',
  'care.past.redirects-elsewhere': 'Your website sent visitors to another domain',
  'care.past.site-changed': 'Your address showed a different website',
  'care.past.address-changed': 'Your domain led to another server',
  'care.past.cloaking': 'Visitors from a search engine got something that others did not',
  'care.past.script-suspicious': 'A disguised script on your website contacted another site',
  'care.past.frame-hidden': 'Your website loaded another site in an invisible frame',
  'care.past.hidden-links': 'Your website had links that visitors could not see',
  'care.past.spam-content': 'Your website had text that looked like somebody else’s advertising',
  'care.past.script-host-compromised': 'Your website loaded a script from a source tied to attacks',
  'care.past.wordpress-outdated': 'WordPress was out of date',
  'care.past.php-cve': 'Your server reported a PHP version with known security flaws',
  'care.past.php-end-of-life': 'Your PHP version no longer got security fixes',

  'care.troubles': 'Outages and other trouble',
  'care.trouble_fixed': 'Seen on {since}, and over by {date}.',
  'care.trouble_open': 'Seen on {since}, and not yet over.',
  'care.trouble_unconfirmed': 'Seen on {since}. We cannot confirm that it is over.',
  'care.more_troubles':
    '{count, plural, one {One earlier trouble is} other {# earlier troubles are}} over too. The chart shows the days.',

  'care.open': 'Still to do',
  'care.actor':
    'Importance: {severity}. {actor, select, we {This is ours to do.} you {This is yours to do.} host {This is for your host.} other {This is for your developer.}}',
  'care.outdated': 'These plugins or themes are out of date: {items}',
  'care.carried': '{title} (our latest check could not tell)',
  'care.no_longer_seen': 'No longer seen, so we cannot tell whether it was fixed: {items}.',

  'care.closed': 'Put right',
  'care.closed_after':
    'Fixed by {date}, {count, plural, =0 {on the day we first saw it} one {# day after we first saw it} other {# days after we first saw it}}.',
  'care.more_flaws': 'Known security flaws were also fixed in {items}.',
  'care.more_closed': 'Also put right: {items}.',

  'care.updates': 'Updates',
  'care.plugin': '{name} (plugin)',
  'care.theme': '{name} (theme)',
  'care.went_up': 'from {from} to {to}',
  'care.went_back': 'back from {from} to {to}',
  'care.change': '{name} {change}',
  'care.more_changes': 'We also saw these changes: {items}.',

  'care.dates': 'Dates to know',
  'care.certificate':
    '{state, select, valid {The security certificate runs until {date}.} ended {The security certificate that we last saw ran out on {date}.} other {We saw no end date for a security certificate.}}',
  'care.domain':
    '{state, select, valid {The domain is registered until {date}.} ended {The domain’s registration was due to end on {date}.} other {We could not find out when the domain’s registration ends.}}',
  'care.short_dates': 'Certificate: {certificate}. Domain: {registration}.',
  'care.until': 'until {date}',
  'care.unknown': 'not known',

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
