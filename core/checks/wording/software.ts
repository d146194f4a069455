export const SOFTWARE_PHRASES = {
  'finding.php-cve.name': 'Known PHP vulnerabilities',
  'finding.php-cve.title': 'Your server reports a PHP version with known security flaws',
  'finding.php-cve.why':
    'PHP is the program that runs your website. Flaws in this version are public, so attackers know what to try. Some hosts repair flaws without changing the version number; only your host can confirm that.',
  'finding.php-cve.passed':
    'The PHP version that your server reports is not affected by the flaws in our data.',
  'finding.php-cve.fix':
    'Ask your host to update PHP, or to confirm in writing that their build has the fixes. Many hosting panels let you choose the PHP version yourself.',

  'finding.php-end-of-life.name': 'PHP support',
  'finding.php-end-of-life.title': 'Your PHP version no longer gets security fixes',
  'finding.php-end-of-life.why':
    'The makers of PHP have stopped repairing this version. Flaws found from now on stay open, unless your host supplies its own fixes.',
  'finding.php-end-of-life.passed':
    'The PHP version that your server reports still gets security fixes, according to our data.',
  'finding.php-end-of-life.fix':
    'Ask your host to move the site to a supported PHP version. Make a backup and try it on a copy first, because old code may need updating.',
  'finding.php-end-of-life.fixed_in': 'PHP {version} is supported.',

  'finding.wordpress-outdated.name': 'WordPress version',
  'finding.wordpress-outdated.title': 'WordPress is out of date',
  'finding.wordpress-outdated.why':
    'Updates close security holes. Once an update is out, the holes that it closes are public, and automated attacks look for sites that have not installed it.',
  'finding.wordpress-outdated.passed':
    'Our data lists no newer release for your WordPress version. One may have come out since.',
  'finding.wordpress-outdated.fix':
    'Make a backup, then open Dashboard → Updates in WordPress and install the update. Leave automatic security updates switched on.',

  'finding.component-vulnerable.name': 'Known flaws in plugins and themes',
  'finding.component-vulnerable.title': 'A plugin or theme has a known security flaw',
  'finding.component-vulnerable.why':
    'Flaws in plugins and themes are a common way into WordPress sites. This one is public, so attackers know what to try.',
  'finding.component-vulnerable.passed':
    'The plugins and themes whose versions we could see have no flaw listed in our data. There may be others that we could not see.',
  'finding.component-vulnerable.fix':
    'Make a backup, then update it under Dashboard → Updates. If there is no update, delete it and use another: switching it off leaves its files in reach.',
  'finding.component-vulnerable.title_named': '{subject} has a known security flaw',
  'evidence.later_flaw':
    'An update helps, but the newest releases have another known vulnerability, with no fix yet.',

  'finding.component-closed.name': 'Closed plugins and themes',
  'finding.component-closed.title': 'A plugin or theme has been withdrawn from wordpress.org',
  'finding.component-closed.title_named': '{subject} has been withdrawn from wordpress.org',
  'finding.component-closed.why':
    'It gets no more updates, and WordPress does not warn you of that. A flaw in it stays open.',
  'finding.component-closed.passed':
    'None of the plugins and themes that we saw from wordpress.org has been withdrawn.',
  'finding.component-closed.fix':
    'Make a backup, replace it with one that is looked after, and delete it. If its maker now supplies updates directly, make sure that you get them.',
  'evidence.component_closed':
    'wordpress.org has closed {kind, select, theme {the theme} other {the plugin}} {name}.',
  'evidence.component_closed_on':
    'wordpress.org closed {kind, select, theme {the theme} other {the plugin}} {name} on {day, date, long}.',
  'evidence.closed_for_security': 'The reason that it gives is a security issue.',

  'finding.component-abandoned.name': 'Abandoned plugins and themes',
  'finding.component-abandoned.title': 'A plugin or theme has had no update for two years',
  'finding.component-abandoned.title_named': '{subject} has had no update for two years',
  'finding.component-abandoned.why':
    'Its maker may have given it up. It can go on working, but if a flaw is found, probably nobody will repair it.',
  'finding.component-abandoned.passed':
    'The plugins and themes that we saw from wordpress.org were all updated there in the last two years.',
  'finding.component-abandoned.fix':
    'Delete it if you can do without it. Otherwise plan to replace it with one that is looked after.',
  'evidence.component_untouched':
    '{kind, select, theme {The theme} other {The plugin}} {name} was last updated on wordpress.org on {day, date, long}.',

  'finding.component-outdated.name': 'Updates of plugins and themes',
  'finding.component-outdated.title': 'A plugin or theme is out of date',
  'finding.component-outdated.title_named': '{subject} is out of date',
  'finding.component-outdated.why':
    'Updates often close security holes without saying so, and the longer they wait, the more an update can break.',
  'finding.component-outdated.passed':
    'The plugins and themes that we saw from wordpress.org are at their newest release.',
  'finding.component-outdated.fix':
    'Make a backup, then update it under Dashboard → Updates. Consider switching on its automatic updates.',
  'finding.component-outdated.fixed_in': 'The newest release is {version}.',
  'evidence.component_behind':
    'The site has {kind, select, theme {the theme} other {the plugin}} {name} {version}, and wordpress.org has {release}.',

  'finding.library-vulnerable.name': 'Known flaws in script libraries',
  'finding.library-vulnerable.title': 'A script library has a known security flaw',
  'finding.library-vulnerable.title_named':
    'The script library {subject} has a known security flaw',
  'finding.library-vulnerable.why':
    'A library is ready-made code that your pages run in the visitor’s browser. Whether a flaw in it can be used against your visitors depends on how your site uses it, which we did not test.',
  'finding.library-vulnerable.passed':
    'The script libraries that we recognised have no flaw listed in our data. There may be others that we could not see.',
  'finding.library-vulnerable.fix':
    'If it came with your content system, a theme or a plugin, keep that up to date, and do not replace the file by hand. Otherwise have your developer update the library and try the site afterwards.',
  'evidence.library_flaws': 'The site loads {name} {version}. retire.js lists for it: {flaws}.',
  'evidence.library_worst_flaws':
    'The site loads {name} {version}. retire.js lists {count, plural, one {# flaw} other {# flaws}} for it, the worst being: {flaws}.',
  'evidence.library_shipped':
    'This copy is part of {system}, whose makers add fixes to it without changing its number. Keeping {system} up to date is all that you need to do.',
  'evidence.library_part_of': 'It comes with the plugin or theme {partOf}.',

  'finding.cms-end-of-life.name': 'Support for your content system',
  'finding.cms-end-of-life.title': 'Your content system’s version no longer gets security fixes',
  'finding.cms-end-of-life.why':
    'Its makers have stopped repairing this version. Flaws found from now on stay open, unless you pay for extended support.',
  'finding.cms-end-of-life.passed':
    'The version of your content system still gets security fixes, according to our data.',
  'finding.cms-end-of-life.fix':
    'Have your developer move the site to a supported version, on a copy first. If you pay for extended support, check that its updates are being installed.',
  'finding.cms-end-of-life.fixed_in': 'Version {version} is supported.',
  'evidence.system_ended': 'The site runs {system} {version}, whose security support has ended.',
  'evidence.system_ended_on':
    'The site runs {system} {version}, whose security support ended on {day, date, long}.',

  'not_checked.no_directory': 'We had no answer from wordpress.org about a plugin or theme.',
  'not_checked.no_library_list': 'We had no list of flaws in script libraries.',
  'not_checked.not_listed':
    'A plugin or theme is in none of our lists, as happens with paid ones and those made for one site.',
  'not_checked.own_work':
    'A plugin or theme seems to have been made for this site, so no public list covers it.',
  'not_checked.maybe_own_work':
    'We could not tell whether your theme is the one of that name on wordpress.org, or was made for this site.',

  'finding.version-disclosed.name': 'Software versions on show',
  'finding.version-disclosed.title': 'Your site tells everyone which software versions it runs',
  'finding.version-disclosed.why':
    'This is no hole in itself, but it helps attackers pick out sites that run a version with a known flaw. Hiding a version never replaces updating.',
  'finding.version-disclosed.passed':
    'We saw no exact version number in the server’s headers or in a WordPress generator tag.',
  'finding.version-disclosed.fix':
    'Remove the version from each place named in the evidence. For PHP, set expose_php to Off in php.ini.',
  'finding.version-disclosed.fix.apache':
    'On Apache, ServerTokens belongs in the main configuration, not in .htaccess, so your host may have to set it.',
  'finding.version-disclosed.fix.nginx': 'On nginx, turn server_tokens off in the http block.',
  'finding.version-disclosed.fix.wordpress':
    'In WordPress, remove the wp_generator action from wp_head to drop the generator tag.',
  'finding.version-disclosed.fix.cdn': '{cdn} may also be able to remove these headers for you.',

  'finding.origin-server.name': 'The server behind your CDN',

  'finding.fixed_in': 'It is fixed in version {version}.',
  'unknown_finding.title': 'Another finding: {id}',
  'unknown_finding.why':
    'We have no description of this finding. The evidence shows what was seen.',
  'unknown_finding.fix': 'Show the evidence to whoever looks after your website.',
  'unknown_finding.passed': 'Nothing was found by the check named {id}.',
} as const;
