const CLEAN_UP =
  'If nobody on your side put it there, have the site examined today: the addition must be removed, the way in found and closed, and every password changed.';

/** Signs for a person to judge. None of them says that a site was broken into, or that it was not. */
export const TROUBLE_PHRASES = {
  'finding.site-down.name': 'Website working',
  'finding.site-down.title': 'Your website seems to be down',
  'finding.site-down.why':
    'We got an error, an empty page or no answer in place of your website. While that lasts, visitors cannot use it, and after some days search engines stop listing it.',
  'finding.site-down.fix':
    'Open your website in a private browser window now. If it does not load, contact your hosting company today and pass on what we saw. If the DNS has no address for it, ask your registrar first whether the domain has expired. If it stopped right after an update, ask them to undo the update or restore the last backup.',
  'evidence.no_address':
    'The DNS has no address for {host}, so the site is offline. The domain may have expired, or its records may have been deleted.',
  'evidence.no_dns_answer':
    'The name servers of {host} gave no answer, so browsers cannot find the site.',
  'evidence.private_address':
    'The DNS gives {host} an address that cannot be reached from the internet.',
  'evidence.no_connection': 'The server of {host} refused our connection or did not answer.',
  'evidence.warned_expired':
    'Browsers show a warning in place of the site: the certificate of {host} has expired.',
  'evidence.warned_wrong_name':
    'Browsers show a warning in place of the site: the certificate of {host} is for another name.',
  'evidence.warned_untrusted':
    'Browsers show a warning in place of the site: the certificate of {host} is not from a recognised issuer.',
  'evidence.no_handshake': 'The server of {host} could not set up a secure (HTTPS) connection.',
  'evidence.redirect_circle':
    'The homepage’s redirects keep coming back to {url}, so browsers show an error in its place.',
  'evidence.blank': 'The homepage is blank.',
  'evidence.php_source':
    'The server sends the site’s PHP program as text and does not run it. Passwords in its files may be readable too.',
  'evidence.php_error': 'The site stops with a fatal PHP error.',
  'evidence.database_error': 'The site’s error page says that it cannot reach its database.',
  'evidence.wordpress_error': 'WordPress shows its error page in place of the site.',
  'evidence.error_page': 'The server shows its own error page (status {status}).',
  'evidence.server_error': 'The homepage answered with a server error (status {status}).',
  'evidence.may_be_down':
    'The site may be down: a file that we ask for first answered with a server error (status {status}). The homepage was not requested.',

  'finding.site-placeholder.name': 'Website in place',
  'finding.site-placeholder.title': 'Visitors see a holding page, not your website',
  'finding.site-placeholder.why':
    'Another page stands where your website should be. Visitors cannot find what they came for, and if the domain has run out, your email can stop and somebody else can register the name.',
  'finding.site-placeholder.fix':
    'If you did not put this page up yourself, check today that your domain and your hosting are both paid for, then ask your hosting company why it shows. Sign in with them directly, and do not pay through a link on that page. If it is a maintenance or coming-soon page, switch it off when the work is done.',
  'evidence.start_page': 'The server shows the start page that it has when no site is set up.',
  'evidence.suspended': 'The hosting account is suspended, according to the server.',
  'evidence.expired': 'The page says that the domain or its hosting has expired.',
  'evidence.parked': 'The domain is parked or offered for sale.',
  'evidence.maintenance': 'The site shows a maintenance page.',
  'evidence.coming_soon': 'The site shows a coming-soon page.',
  'evidence.page_reads': 'It reads: “{quote}”',

  'finding.site-defaced.name': 'Homepage not replaced',
  'finding.site-defaced.title': 'Your website shows a message that claims a break-in',
  'finding.site-defaced.why':
    'Visitors see this message. Whoever can change your pages may also be able to read what the site stores, such as customers’ details.',
  'finding.site-defaced.fix':
    'Call your hosting company now. Ask them to take the site offline, keep a copy of it and its logs, and restore a backup from before the change. Then have the way in found and closed, and change every password. If the site holds personal data, ask whether you must report this: the time allowed can be as short as three days.',
  'evidence.defaced': 'The page reads: “{quote}”',

  'finding.installer-open.name': 'WordPress set-up closed',
  'finding.installer-open.title': 'Your website shows the WordPress set-up page',
  'finding.installer-open.why':
    'Visitors do not see your website, and anybody who fills in that page becomes its administrator. Robots look for such pages all the time.',
  'finding.installer-open.fix':
    'Ask your hosting company now to block access to the site, and to restore its database and wp-config.php file from a backup. Do not fill in the page if you had a website there: that starts an empty one. Afterwards, check for administrators you do not know.',
  'evidence.installer':
    'The site shows WordPress’s installation or set-up page, or forwards to it.',

  'finding.redirects-elsewhere.name': 'Visitors stay on your domain',
  'finding.redirects-elsewhere.title': 'Your website sends visitors to another domain',
  'finding.redirects-elsewhere.why':
    'People who ask for your website end up somewhere else. That is fine if you have moved. If you have not, somebody else decides what they see under your name.',
  'finding.redirects-elsewhere.fix':
    'If the other domain is yours, tell us, so that it can be checked instead. If you do not know it, do not visit it. Check that your own domain has not expired, and ask your hosting company today to find and remove the forward and how it got there.',
  'evidence.by_redirect': 'Visitors are sent to {host} by a redirect.',
  'evidence.by_refresh': 'Visitors are sent to {host} by a refresh instruction.',
  'evidence.by_script': 'Visitors are sent to {host} by a script on the page.',
  'evidence.file_forwarded':
    'The file {file}, which we ask for first, is forwarded to {host}, so visitors are probably sent there too. The homepage was not requested.',

  'finding.site-changed.name': 'Same website as before',
  'finding.site-changed.title': 'Your address shows a different website than before',
  'finding.site-changed.why':
    'What we knew your website by is gone. That is expected after a relaunch. Otherwise the domain may have changed hands or point to the wrong server, or the site may have been replaced.',
  'finding.site-changed.fix':
    'Open your website. If it is your new site, tell us, and later checks will compare with it. If it is not, check today that the domain is still registered to you, and contact your hosting company.',
  'evidence.site_changed': 'These are no longer what they were: {gone}.',
  'evidence.title_was': 'The title was “{titleBefore}”.',
  'evidence.title_is': 'The title is now “{titleNow}”.',

  'finding.address-changed.name': 'Same server as before',
  'finding.address-changed.title': 'Your domain now leads to another server',
  'finding.address-changed.why':
    'The proof that the website is yours went at the same time, so we have not looked at what that server shows. This is expected after a move to another host. Otherwise the domain may have expired or changed hands.',
  'finding.address-changed.fix':
    'Open your website. If you have moved it, publish the DNS record, file or tag for us again. If you have not, check with your registrar today that the domain is still yours, and who changed its DNS.',
  'evidence.address_changed':
    'The DNS now gives {host} the address {now}. At the last check it was {before}.',

  'finding.hidden-links.name': 'Hidden links',
  'finding.hidden-links.title': 'Your website has links that visitors cannot see',
  'finding.hidden-links.why':
    'Search engines read these links although people do not. Intruders plant such links to promote other sites, and search engines may rank your site lower or warn about it.',
  'finding.hidden-links.fix': `Ask your developer whether the links are meant to be there. Do not visit them. ${CLEAN_UP}`,
  'finding.hidden-links.passed':
    'We saw no hidden links to unrelated sites in the pages that we read.',
  'evidence.hidden_links': 'Hidden links lead to {items}.',
  'evidence.hidden_off_screen': 'They are placed outside the screen.',
  'evidence.hidden_no_size': 'They are in a box that has no size.',
  'evidence.hidden_tiny_text': 'Their text is too small to see.',
  'evidence.hidden_transparent': 'They are transparent, or have the colour of their background.',
  'evidence.hidden_white_text': 'They are written in white.',
  'evidence.hidden_not_displayed': 'They are in a part of the page that is not displayed.',
  'evidence.link_reads': 'The first reads: “{quote}”',

  'finding.spam-content.name': 'Spam text',
  'finding.spam-content.title': 'Your website has text that looks like somebody else’s advertising',
  'finding.spam-content.why':
    'The text does not fit the rest of your website. Intruders add such text so that it shows in search results under your name, which costs you trust and visitors.',
  'finding.spam-content.fix': `Ask whoever edits your website whether the text is yours. It may be shown only to search engines and not when you are signed in. ${CLEAN_UP}`,
  'finding.spam-content.passed':
    'We saw none of the common kinds of spam in the pages that we read.',
  'evidence.spam_title': 'The page’s title reads: “{quote}”',
  'evidence.spam_description': 'The page’s description for search engines reads: “{quote}”',
  'evidence.spam_text': 'The page’s text includes: “{quote}”',

  'finding.script-suspicious.name': 'Disguised scripts',
  'finding.script-suspicious.title': 'A disguised script on your website contacts another site',
  'finding.script-suspicious.why':
    'The script is written so that a reader cannot see where it leads. Honest scripts seldom need that. Scripts like it are used to send visitors to scams or to copy what they type.',
  'finding.script-suspicious.fix': `Ask your developer whether the script belongs to a service that you use. Do not visit the address. ${CLEAN_UP}`,
  'finding.script-suspicious.passed': 'We saw no disguised address in the scripts that we read.',
  'evidence.disguised_script': 'Once decoded, a script loads from or leads to {items}.',

  'finding.frame-hidden.name': 'Invisible frames',
  'finding.frame-hidden.title': 'Your website loads another site in an invisible frame',
  'finding.frame-hidden.why':
    'Every visitor’s browser opens that site without showing it, and it is no service that we know. Such frames are used to attack visitors or to fake visits to advertisements.',
  'finding.frame-hidden.fix': `Ask your developer whether the frame belongs to a service that you use. Do not visit the address. ${CLEAN_UP}`,
  'finding.frame-hidden.passed':
    'We saw no invisible frame from an unknown site in the pages that we read.',
  'evidence.hidden_frames': 'An invisible frame loads {items}.',

  'finding.script-host-compromised.name': 'Script sources with a record of attacks',
  'finding.script-host-compromised.title':
    'Your website loads a script from a source tied to attacks',
  'finding.script-host-compromised.title_named':
    'Your website loads a script from {subject}, a source tied to attacks',
  'finding.script-host-compromised.why':
    'Whoever controls that source can run anything in your visitors’ browsers, and it or its operator has served harmful code before. It was probably added in good faith, by a theme or plugin.',
  'finding.script-host-compromised.fix':
    'Ask your developer to remove the script now, or to update the theme or plugin that adds it. If it is still needed, keep a trusted copy on your own server.',
  'finding.script-host-compromised.passed':
    'The pages that we read name no script source on our short list of those tied to attacks.',
  'evidence.compromised_host':
    'A script is loaded from {domain}, which was tied to attacks on visitors in {year}.',

  'evidence.not_the_site': 'Something else answered in the place of the site’s own page.',
  'evidence.only_forwards': 'The page only forwards to {url}.',
} as const;
