/** For the checks that look beyond the homepage, and for saying where something was seen. */
export const SITE_PHRASES = {
  'evidence.seen_on': 'Seen on: {items}.',
  'evidence.homepage': 'the homepage',
  'evidence.elsewhere': 'Elsewhere: {elsewhere}',

  'finding.cloaking.name': 'What visitors from a search engine get',
  'finding.cloaking.title': 'Visitors from a search engine get something that others do not',
  'finding.cloaking.why':
    'When you type your own address, all looks well. People who find you through a search are sent elsewhere or shown something else. Intruders do this so that owners do not notice.',
  'finding.cloaking.fix':
    'Ask your developer today whether this is meant. Do not visit the address. If nobody on your side set it up, have the site examined, with its .htaccess file and server settings: the addition must be removed, the way in found and closed, and every password changed.',
  'finding.cloaking.passed':
    'A phone that came from a search engine was not sent elsewhere, and got no spam that others did not.',
  'evidence.cloaked_forward': 'A phone that comes from a search engine is sent to {items}.',
  'evidence.cloaked_by_script':
    'A script asks whether the visitor comes from a search engine, and leads to {items}.',
  'evidence.cloaked_for_phones':
    'A script asks whether the visitor has a phone, and leads to {items} as the page loads.',
  'evidence.cloaked_shell':
    'A phone that comes from a search engine gets an empty page that is filled by {items}.',
  'evidence.cloaked_text':
    'Only the page for a phone that comes from a search engine has: “{quote}”',
  'evidence.cloaked_code':
    'Only the page for a phone that comes from a search engine loads {items}, in disguise or out of sight.',
  'not_checked.search_visit_unread':
    'We did not get your homepage when we came as a phone from a search engine.',
  'not_checked.mobile_elsewhere':
    'Phones are sent to a mobile version, an app or a consent page at an address that we may not read.',

  'finding.link-broken.name': 'Links between your pages',
  'finding.link-broken.title': 'A link on your website does not work',
  'finding.link-broken.title_named': 'The link to {subject} does not work',
  'finding.link-broken.why':
    'Visitors who follow it get an error in place of the page that they wanted.',
  'finding.link-broken.fix':
    'Correct or remove the link, or bring the page back. If the page has moved, redirect its old address to the new one.',
  'finding.link-broken.passed':
    'None of the links that we followed led to a missing page or an error.',
  'evidence.link_status': 'The page that it leads to does not exist (status {status}).',
  'evidence.link_not_found': 'It leads to a page that says that nothing was found.',
  'evidence.link_circle': 'Its redirects go round in a circle.',
  'evidence.link_error': 'It leads to an error in place of a page (status {status}).',
  'not_checked.no_link_followed': 'We read no page besides the homepage.',

  'finding.staging-address.name': 'Addresses of a test copy',
  'finding.staging-address.title': 'Your website still uses the address of a test copy',
  'finding.staging-address.why':
    'Such addresses are left over from building or moving a site. Search engines may list the copy in place of your site, and files that come from it vanish when it is switched off.',
  'finding.staging-address.fix': 'Replace the test address with your own wherever it appears.',
  'finding.staging-address.fix.wordpress':
    'In WordPress, check both addresses under Settings → General, then make a backup and replace the test address throughout the database.',
  'finding.staging-address.passed': 'The pages that we read name no test copy as their source.',
  'evidence.staging_canonical':
    'The canonical link tells search engines that the real page is on {items}.',
  'evidence.staging_files': 'Files are loaded from {items}.',

  'finding.answer-slow.name': 'Time until the homepage answers',
  'finding.answer-slow.title': 'Your homepage is slow to answer',
  'finding.answer-slow.why':
    'Visitors look at an empty window until the server answers. Some give up, and search engines prefer faster sites.',
  'finding.answer-slow.fix': 'Ask your host what takes the time. A page cache usually helps most.',
  'finding.answer-slow.passed': 'The homepage began to answer without a long wait.',
  'evidence.slow_twice':
    'We asked twice, and both times it took more than {seconds, plural, one {# second} other {# seconds}} to begin its answer.',
  'not_checked.slow_once': 'One answer was slow, which may have been chance.',

  'finding.site-blip.name': 'Website there at the first try',
  'finding.site-blip.title': 'Your website was briefly out of reach',
  'finding.site-blip.why':
    'A restart or an update can cause this, and once is no cause for concern.',
  'finding.site-blip.fix': 'If you see this note often, ask your host why.',
  'evidence.blip': 'It seemed down when we first asked. A minute later it worked.',
  'evidence.down_twice': 'We asked twice, a minute apart, and it was down both times.',

  'finding.twin-broken.passed': 'Your address works with and without www.',
  'evidence.twin_error': '{host} shows an error or a holding page, while {twin} works.',
  'evidence.twin_elsewhere': '{host} sends visitors to {other}, while {twin} shows your site.',
  'not_checked.twin_unread':
    'We did not get to see what your other name, with or without www, shows.',
} as const;
