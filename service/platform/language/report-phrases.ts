/** The report's part of the catalogue. */
export const REPORT_WORDING = {
  'report.potentially_affected': 'Action needed: your website’s PHP may have a serious flaw',
  'report.fixed_version_reported': 'Your website reports a PHP version that has the PHP2Shell fix',
  'report.unknown': 'We could not tell whether your website is affected',
  'report.about':
    'PHP is the software that runs WordPress and many other websites. We looked for signs of one known flaw in it, called PHP2Shell ({cves}).',
  'report.below_upstream_fix':
    'Your website says that it runs PHP {version}. The flaw was fixed in {fixed}. Ask your host to update PHP soon, or to confirm in writing that their build already has the fix.',
  'report.at_or_above_upstream_fix':
    'Your website says that it runs PHP {version}, and the flaw was fixed in {fixed}. We could not verify what it says, and newer releases fix other flaws, so keep PHP up to date.',
  'report.version_not_disclosed':
    'Your website does not say which PHP version it runs, if any. That is common, but it does not protect against the flaw. Ask your host which version you have and whether it has the fix.',
  'report.conflicting_versions':
    'Your website names more than one PHP version ({version}). Ask your host which one runs it and whether that has the fix.',
  'report.unrecognized_or_partial_version':
    'Your website names its PHP version only as {version}, which is not enough to judge. Ask your host for the full version and whether it has the fix.',
  'report.branch_too_old':
    'Your website says that it runs PHP {version}. PHP’s makers no longer publish security fixes for that series. Ask your host to move you to a supported one, or to confirm that they fix it themselves.',
  'report.branch_requires_vendor_review':
    'Your website says that it runs PHP {version}, a series that our list of fixes does not cover. Ask your host whether it has the fix.',
  'report.prerelease_unverified':
    'Your website says that it runs PHP {version}, a test version that we cannot judge. Ask your host to move you to a regular release, {fixed} or later.',
  'report.vendor_build_unverified':
    'Your website says that it runs PHP {version}, a build from a Linux distribution or a host. These often get fixes without a new version number, so the number does not settle it. Ask your host whether the package has the fix that PHP released in {fixed}.',
  'report.not_assessed':
    'We did not get to see which PHP version your website runs. This does not mean that it is safe.',
  'report.php2shell_title': 'PHP {version} may have the PHP2Shell flaw',
  'report.php2shell_why':
    'PHP’s makers have published a fix for this serious flaw, and the version that your website announces is older than that fix.',
  'report.php2shell_move':
    'PHP {branch} no longer gets security fixes. Ask your host to move the site to a supported version, or to confirm in writing that their build has the fix.',
  'report.php2shell_fix':
    'Update PHP to the newest release of its series: {fixed} at the least. Most hosts offer this in their control panel.',

  'report.title': 'Website check',
  'report.headline_urgent': 'Action needed: we found something that should be fixed soon',
  'report.headline_trouble': 'Action needed now. {title}',
  'report.headline_advised': 'We found room for improvement',
  'report.headline_unassessed':
    'We could not tell whether a serious problem that we reported before is fixed',
  'report.headline_nothing': 'We found nothing to fix in what we could see',
  'report.headline_unread': 'We could not tell whether your website has problems',
  'report.page_unread':
    'We did not get to see your homepage as your visitors do, so most checks could not be made. This does not mean that it is safe.',
  'report.php_title': 'Move to a PHP version that still gets security fixes',
  'report.php_why':
    'PHP is the program that runs your website. Your server reports a version that has known flaws and is no longer repaired. One move to a supported version mends both.',
  'report.certificate_title': 'Renew your certificate, for each name of your website',
  'report.certificate_why':
    'The certificate lets browsers trust your website. Where it is not valid or runs out, visitors get a warning in place of your pages.',
  'report.redirect_title': 'Send every visitor straight to the encrypted site',
  'report.redirect_why':
    'Someone who types your address without https:// starts on an unencrypted connection. One redirect rule gets them off it at the first step.',
  'report.links_title': 'Mend the links that do not work',
  'report.links_why':
    'Visitors who follow them get an error in place of the page that they wanted.',
  'report.cookies_title': 'Protect your website’s cookies',
  'report.cookies_why':
    'Cookies can keep a visitor signed in. Some of yours lack settings that keep other people and other websites from using them. These can be added together.',
  'report.headers_title': 'Turn on more of the protections that browsers offer',
  'report.headers_why':
    'A website can ask browsers to guard its visitors against some common attacks. Some of these settings are missing or weak on yours. They are extra layers of defence, and can usually be added together.',
  'report.more': 'Further findings, listed in the detail of the full report: {count, number}.',
  'report.only_notes':
    'Optional improvements and other notes, listed in the detail of the full report: {count, number}.',
  'report.ask': 'Ask {organization} to fix this',
  'report.ask_subject': 'Please help with {host}',

  'report.caveat_outside':
    'A look from outside cannot tell whether a website has been hacked. This report is not a statement that the website is secure.',
  'report.caveat_plugins': 'Your website may have more plugins than we saw.',
  'report.caveat_one_flaw':
    'We looked for this one flaw only. Plugins and themes were not checked for vulnerabilities.',
  'report.caveat_no_feed': 'Plugins and themes were not checked for vulnerabilities.',
  'report.caveat_no_version':
    'Some plugins or themes do not show their version, so we cannot tell whether they have known vulnerabilities.',
  'report.caveat_php':
    'We could not tell whether your website’s PHP, if it uses any, has the fix for the serious flaw called PHP2Shell. Ask your host.',
  'report.caveat_stale':
    'Our list of PHP and WordPress releases is out of date: it is from {date}. Flaws found since then are missing.',
  'report.caveat_feed_stale':
    'Our list of plugin and theme vulnerabilities is out of date: it is from {date}. Flaws found since then are missing.',
  'report.caveat_cut': 'We read only the first part of your homepage, and did not check the rest.',
  'report.caveat_cdn':
    'Your website is served through {cdn}. We saw its answers, not those of your own server behind it.',

  'report.severity_critical': 'Critical',
  'report.severity_high': 'High',
  'report.severity_medium': 'Medium',
  'report.severity_low': 'Low',
  'report.severity_info': 'Note',
  'report.fixer_you': 'You',
  'report.fixer_host': 'Your host',
  'report.fixer_developer': 'Your developer',
  'report.software_core': 'Content system',
  'report.software_plugin': 'Plugin',
  'report.software_theme': 'Theme',
  'report.software_library': 'Script library',
  'report.software_server': 'Server',

  'report.flaws_in': 'Known flaws in {names}',
  'report.seen_address': 'Page read',
  'report.seen_last_address': 'Last address tried',
  'report.seen_server': 'Server header',
  'report.seen_powered_by': 'X-Powered-By header',
  'report.seen_certificate': 'Certificate expires',
  'report.seen_domain': 'Domain',
  'report.seen_registered_until': 'Registered until',
  'report.seen_name_servers': 'Name servers',
  'report.seen_wordpress': 'WordPress',
  'report.wordpress': 'Recognised',
  'report.wordpress_version': 'Recognised; it announces version {version}',
  'report.likely_wordpress': 'Probably',

  'report.checked': 'Checked on {date}',
  'report.scope_signed': 'Permission given by',
  'report.scope_signed_by': '{name}, on {date}',
  'report.scope_hosts': 'Permission covers',
  'report.scope_unproven': 'Not proven or checked',
  'report.scope_profile': 'Type of check',
  'report.scope_released': 'Reviewed and released',
  'report.scope_deleted': 'Our copy',
  'report.scope_deleted_on':
    'This report is due to be deleted on {date}. Save your own copy if you need it for longer.',
  'report.data_rules': 'List of fixes dated',
  'report.data_releases': 'PHP and WordPress data',
  'report.data_components': 'Plugin and theme data',
  'report.data_stale': '{date} (out of date)',
  'report.data_none': 'None',
  'report.limits':
    'We only read what your website shows in public on its homepage, once. We did not sign in, and we did not try to exploit anything, so there may be weaknesses that we could not see. Versions are those that the website announces, which we cannot verify. A list with a date can show that a version is outdated, never that it is current.',
  'report.limits_site':
    'We only read what your website and its domain show in public: the homepage and a sample of the other pages, with their scripts. We did not sign in, and we did not try to exploit anything, so there may be weaknesses that we could not see. Versions are those that the website announces, which we cannot verify. A list with a date can show that a version is outdated, never that it is current.',
  'report.read': 'Pages that we read: {pages, number}. Script files: {scripts, number}.',
  'report.caveat_unread':
    'Pages and files that we know of but did not check, or not in full: {count, number}. “Scope and limits” in the full report says why.',
  'report.unread_page': 'Pages',
  'report.unread_script': 'Script files',
  'report.unread_file': 'Version files of plugins and themes',
  'report.unread_sitemap': 'Sitemaps',
  'report.unread_twin': 'Your address with or without www',
  'report.unread_from_search': 'The homepage, as a phone from a search engine',
  'report.unread_second_look': 'The homepage, a minute later',
  'report.unread_partial': 'Checked only in part',
  'report.unread_unjudged': 'Asked for, but not checked',
  'report.unread_by_budget':
    '{count, number}, because a check makes only as many requests as you allowed.',
  'report.unread_by_robots': '{count, number}, because your robots.txt tells us to stay away.',
  'report.unread_by_size': '{count, number}, because the check had read as much data as it may.',
  'report.unread_by_time': '{count, number}, because the check ran out of time.',
  'report.unread_by_refused': '{count, number}, because your server began to turn us away.',
  'report.unread_by_address':
    '{count, number}, because we leave out addresses that might change something on your website.',
  'report.unread_by_limit': '{count, number}, because of their size.',
  'report.unread_by_answer':
    '{count, number}, because we got a firewall’s page, an error, or something else that was not the page or file itself.',
  'report.request_unrecorded': 'A request to {host}; its address was not recorded',
  'report.request_for_tag': 'The look for the tag: robots.txt or the homepage of {host}',
  'report.request_unanswered': 'No answer',
  'report.requests_none': 'No request was made to your website.',
  'report.requests_imported':
    'Our earlier system made this check. It did not list its requests to your website, but counted them: {count, number}.',
  'report.rebuilt':
    'This copy was made from the result and the notes that our earlier system kept. The message that it sent you was worded differently.',
  'report.requests_domain':
    'Lookups of your domain, which do not reach your website: {questions, number} in the DNS, and {registry, number} for its registry record.',
  'report.requests_dns':
    'Lookups of your proof in the DNS, which do not reach your website: {count, number}.',

  'report.open': 'Open the full report',
  'report.download_pdf': 'Download as PDF',
  'report.download_json': 'Data (JSON)',
  'report.attached': 'The full report, with the detail for your developer, is attached as a PDF.',

  'report.changes':
    'Compared with our last report, on the check of {date}: {added, number} new, {still, number} still present, {fixed, number} fixed, {open, number} not assessed this time.',
  'report.changes_no_longer_seen': 'No longer seen: {count, number}.',
  'report.changes_withdrawn': 'Withdrawn: {count, number}.',
  'report.label_no_longer_seen': 'No longer seen',
  'report.label_no_longer_seen_note':
    'We reported a flaw in each of these, and the pages that we read no longer show them. If they were removed or updated, there is nothing more to do. A tool that speeds up pages can also hide them from us, so please make sure.',
  'report.label_withdrawn': 'Withdrawn',
  'report.label_withdrawn_note':
    'We reported these before, but the published advisories, or our own checks, no longer count them as faults. You need do nothing about them.',
  'report.label_new': 'New',
  'report.label_partly_new': 'Partly new',
  'report.label_still_present': 'Still present',
  'report.label_fixed': 'Fixed since our last report',
  'report.label_not_assessed': 'Could not be assessed this time',
  'report.label_not_assessed_note':
    'We reported these before, and this check could not tell whether they are fixed. Treat them as open, unless you know that they were dealt with.',

  'report.label_summary': 'Summary',
  'report.label_trouble': 'What got in the way',
  'report.label_actions': 'What to fix first',
  'report.label_fixer': 'Who can fix it',
  'report.label_notes': 'From our reviewer',
  'report.label_caveats': 'What this report does not tell you',
  'report.label_detail': 'Detail for your developer',
  'report.section_site': 'Is it up, and still yours?',
  'report.section_software': 'Software',
  'report.section_domain': 'Domain and mail',
  'report.section_protections': 'Browser protections',
  'report.label_changes': 'Since our last report',
  'report.label_by_reviewer': 'Found by our reviewer',
  'report.label_records': 'The domain’s records',
  'report.label_unread': 'What we did not read',
  'report.label_findings': 'Findings',
  'report.label_evidence': 'What we saw',
  'report.label_why': 'Why it matters',
  'report.label_fix': 'How to fix it',
  'report.label_fix_by': 'Fix by',
  'report.label_image': 'Picture',
  'report.corrected':
    'This is revision {revision}. It corrects and replaces the report that we sent before.',
  'report.corrected_subject': 'Your website check, corrected: {host}',
  'report.headline_reviewed': 'Our reviewer has reassessed the automated result',
  'report.caveat_dismissed':
    'Our reviewer left out automated findings that they judged not to apply: {count, number}.',
  'report.label_seen': 'The website’s answer',
  'report.label_software': 'Software seen',
  'report.label_name': 'Name',
  'report.label_kind': 'Kind',
  'report.label_version': 'Version',
  'report.label_version_hidden': 'Not shown',
  'report.label_passed': 'Checks passed',
  'report.label_not_checked': 'Could not be checked',
  'report.label_scope': 'Scope and limits',
  'report.label_limits': 'How far the check goes',
  'report.label_data': 'The data that we compared with',
  'report.label_requests': 'Every request that we made',
  'report.label_time': 'Time (UTC)',
  'report.label_address': 'Address',
  'report.label_status': 'Status',
} as const;
