export const PAGE_PHRASES = {
  'evidence.unpinned': 'No integrity attribute: {items}',
  'finding.sri-missing.name': 'Scripts from other sites',
  'finding.sri-missing.title': 'Scripts from other sites are trusted without a check',
  'finding.sri-missing.why':
    'If one of those sites is hacked or changes hands, its code runs on your pages. An integrity check makes browsers refuse a file that has changed.',
  'finding.sri-missing.passed':
    'The pages that we read load no script from another site that could have an integrity check and lacks one.',
  'finding.sri-missing.fix':
    'Host these scripts yourself, or add integrity and crossorigin attributes to their tags.',
  'finding.sri-missing.fix.wordpress':
    'In WordPress, the wp_script_attributes filter can add the attributes.',

  'finding.mixed-content.name': 'Unencrypted parts of the page',
  'finding.mixed-content.title': 'Parts of your page are requested without encryption',
  'finding.mixed-content.why':
    'Browsers block unencrypted scripts, styles and frames, so parts of the page may be broken. They try pictures and video over HTTPS instead, and drop them if that fails.',
  'finding.mixed-content.passed':
    'The HTML of the pages that we read loads nothing over an unencrypted connection.',
  'finding.mixed-content.fix': 'Change each address in the evidence from http:// to https://.',
  'finding.mixed-content.fix.wordpress':
    'In WordPress, check both addresses under Settings → General, then make a backup and replace the old http:// address throughout the database.',

  'finding.form-insecure.name': 'Forms',
  'finding.form-insecure.title': 'A form sends what visitors type without encryption',
  'finding.form-insecure.why':
    'Others on the network can read what is entered, and browsers warn visitors before it is sent.',
  'finding.form-insecure.passed':
    'No form on the pages that we read sends to an unencrypted address.',
  'finding.form-insecure.fix':
    'Serve the form over HTTPS, and make it send to an https:// address.',

  'finding.debug-output.name': 'Error messages on show',
  'finding.debug-output.title': 'Your website shows programming errors',
  'finding.debug-output.why':
    'The messages reveal how your server is laid out, which helps an attacker, and they make the site look broken.',
  'finding.debug-output.passed': 'We saw no PHP error message on the pages that we read.',
  'finding.debug-output.fix':
    'Set display_errors to Off in php.ini and write errors to a private log. Then repair the fault that the message names.',
  'finding.debug-output.fix.wordpress': 'In WordPress, set WP_DEBUG to false in wp-config.php.',

  'finding.search-blocked.name': 'Visibility to search engines',
  'finding.search-blocked.title': 'Search engines are told to leave your homepage out',
  'finding.search-blocked.why':
    'It will not appear in search results. That may be what you want, but it is often left over from when a site was being built.',
  'finding.search-blocked.passed':
    'The homepage carries no “noindex” instruction for the main search engines.',
  'finding.search-blocked.fix':
    'If you want to be found, remove noindex from the robots meta tag and the X-Robots-Tag header, and the line “Disallow: /” from the file robots.txt.',
  'finding.search-blocked.fix.wordpress':
    'In WordPress, untick “Discourage search engines from indexing this site” under Settings → Reading.',

  'finding.directory-listing.name': 'File listing',
  'finding.directory-listing.title': 'Your server shows a list of its files',
  'finding.directory-listing.why':
    'Anyone can browse these files and download them, including any backups or settings left there.',
  'finding.directory-listing.passed':
    'No page that we read is a list of the server’s files. We did not look at other folders.',
  'finding.directory-listing.fix':
    'Switch off directory listings, put a homepage in place, and move anything private out of the public folder.',
  'finding.directory-listing.fix.apache': 'On Apache or LiteSpeed, add the line to .htaccess.',
  'finding.directory-listing.fix.nginx': 'On nginx, turn autoindex off.',

  'finding.page-not-assessed.name': 'Homepage',
  'finding.page-not-assessed.title': 'We could not assess your homepage',
  'finding.page-not-assessed.why':
    'We got something other than your homepage, such as an error or a firewall’s check for robots. So the homepage itself was not checked.',
  'finding.page-not-assessed.passed':
    'We received a page to assess, not an error or a firewall’s challenge that we know.',
  'finding.page-not-assessed.fix':
    'Check that the site opens in a browser. If a firewall turned us away, let our scanner in and ask for another check.',

  'finding.page-cut.name': 'Whole page read',
  'finding.page-cut.title': 'We read only the first part of your homepage',
  'finding.page-cut.why':
    'The page was larger than our limit, or the connection ended early. What we found holds, but the rest of the page was not checked.',
  'finding.page-cut.passed': 'We read the homepage to its end.',
  'finding.page-cut.fix':
    'If the page is very large, making it smaller will help your visitors too. Otherwise, ask for another check.',

  'evidence.robots_file': 'robots.txt keeps these search engines from the homepage: {items}',
} as const;
