/** These take the place of release 0.2.0's sentences that have a date, a count or a kind of software. */
export const EVIDENCE_PHRASES = {
  'evidence.more': '{items} and {more, number} more',
  'evidence.page_cut': 'Only the first {bytes, number} bytes were read.',
  'evidence.certificate_dates': 'It runs from {from, date, long} to {to, date, long}.',
  'evidence.certificate_ends':
    'The certificate ends on {end, date, long}, with {left, number} of its {lifetime, plural, one {# day} other {# days}} left.',
  'evidence.php_ended':
    'The site announces PHP {version}. The PHP project’s security support for {branch} ended on {lastDay, date, long}.',
  'evidence.version_flaw':
    'The page loads {kind, select, theme {the theme} other {the plugin}} {name} {version}, which has a known vulnerability: {flaws}.',
  'evidence.version_flaws':
    'The page loads {kind, select, theme {the theme} other {the plugin}} {name} {version}, which has {count, plural, one {# known vulnerability} other {# known vulnerabilities}}: {flaws}.',
  'evidence.version_worst_flaws':
    'The page loads {kind, select, theme {the theme} other {the plugin}} {name} {version}, which has {count, plural, one {# known vulnerability} other {# known vulnerabilities}}, the worst being: {flaws}.',
  'evidence.any_version_flaw':
    'Every version of {kind, select, theme {the theme} other {the plugin}} {name} has a known vulnerability: {flaws}.',
  'evidence.any_version_flaws':
    'Every version of {kind, select, theme {the theme} other {the plugin}} {name} has {count, plural, one {# known vulnerability} other {# known vulnerabilities}}: {flaws}.',
  'evidence.any_version_worst_flaws':
    'Every version of {kind, select, theme {the theme} other {the plugin}} {name} has {count, plural, one {# known vulnerability} other {# known vulnerabilities}}, the worst being: {flaws}.',

  'term.inline_scripts': 'inline scripts',
  'term.inline_handlers': 'inline event handlers',
  'term.any_host': 'scripts from any host',
  'term.data_scripts': 'data: scripts',
  'term.no_name': '(no name)',
  'term.generator_tag': 'Generator tag: WordPress {version}',
  'term.code_execution': 'flaws that can lead to remote code execution ({cves})',
  'term.flaw_before': 'a flaw before {version}',
  'term.php_support': 'Supported PHP versions',
  'term.php_changes': 'PHP {version} change log',
  'term.wordpress_releases': 'WordPress releases',
  'term.mark_system': 'the content system',
  'term.mark_theme': 'the theme',
  'term.mark_title': 'the title',
  'term.mark_language': 'the language',
  'term.mark_links': 'the links',
  'term.quotation': '“{text}”',
} as const;
