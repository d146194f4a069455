import { ALERT_WORDING } from './alert-phrases';
import { FINDING_WORDING } from '../../../core/checks/wording';
import { CARE_WORDING } from './care-phrases';
import { CHECK_WORDING } from './check-phrases';
import { DIGEST_WORDING } from './digest-phrases';
import { LIST_WORDING } from './list-phrases';
import { REFUSAL_WORDING } from './refusal-phrases';
import { OPERATOR_WORDING } from './operator-phrases';
import { REPORT_WORDING } from './report-phrases';
import { INVITATION_WORDING } from './invitation-phrases';
import { POLICY_WORDING } from './policy-phrases';
import { PROOF_WORDING } from './proof-phrases';
import { SERIES_WORDING } from './series-phrases';
import { TAG_WORDING } from './tag-phrases';
import { CHOICE_WORDING } from './choice-phrases';
import { MONTH_WORDING } from './month-phrases';

/**
 * Everything that the service says to people, in English, as ICU messages that give plain text.
 * docs/formats.md#phrases says how to write one, and docs/testing.md how they are translated.
 */
export const CATALOGUE = {
  'common.website': 'Website',
  'common.copy': 'Copy',
  'common.copied': 'Copied',
  'common.copy_what': 'Copy: {what}',
  'common.new_request': 'Start a new request',
  'common.back': 'Back to {organization}',
  'common.lost_link': 'Lost your link?',
  'common.about_scanner': 'About our scanner',
  'common.contact': 'Questions? Write to {email}.',

  'form.title': 'Request a website check',
  'form.step': 'Step 1 of 2',
  'form.intro':
    'We look at what your website shows to the public, a person reviews the result, and you get a report by email. Nothing is installed and nothing on your site is changed.',
  'form.limits':
    'A look from outside cannot tell whether a website has been hacked, and there may be more plugins than we can see.',
  'form.needs_heading': 'What you will need',
  'form.needs':
    'Before we check anything, you show that the website is yours. For that you need access to its DNS settings (usually where you bought the domain name) or to its hosting, to add one small file. If someone else looks after these, we give you a page to send them.',
  'form.website': 'Your website',
  'form.website_hint': 'As it appears in your browser’s address bar, with “www.” if it has it.',
  'form.name': 'Your name',
  'form.email': 'Your email address',
  'form.email_hint': 'We send a confirmation link here, and later the report.',
  'form.trap': 'Leave this field empty',
  'form.submit': 'Continue',
  'form.fix': 'Please check what is marked below.',
  'form.corrected':
    'The link that we sent to the other address no longer works. Correct your address and sign again.',

  'website.empty': 'Enter your website’s address, such as example.com.',
  'website.too_long':
    'That is too long for a website’s address. Enter only its name, such as example.com.',
  'website.several_sites': 'Enter one website. Each website needs a request of its own.',
  'website.scheme_unsupported':
    'A website’s address starts with https:// or http://, or with neither.',
  'website.email_address':
    'That looks like an email address. Enter your website, such as example.com.',
  'website.credentials': 'Remove the user name and password from the address.',
  'website.port_unsupported':
    'We only check websites on the standard ports. Remove the colon and the number after the name.',
  'website.ip_address':
    'Enter the website’s name, such as example.com, rather than its IP address.',
  'website.host_invalid':
    'That is not a valid website name. Look for spaces, doubled dots or other typing mistakes.',
  'website.host_incomplete': 'That name is not complete. Enter all of it, such as example.com.',
  'website.host_not_public':
    'That name only works on a private network. Enter the address that your visitors use.',
  'name.empty': 'Enter your name.',
  'name.too_long': 'Use at most 190 characters.',
  'email.empty': 'Enter your email address.',
  'email.several': 'Enter one email address, with one @ sign.',
  'email.invalid':
    'That does not look like an email address. It should look like name@example.com.',
  'email.not_ascii':
    'We cannot send to an address with accented or non-Latin letters before the @ sign. Please use another.',

  'sign.title': 'Read and sign',
  'sign.step': 'Step 2 of 2',
  'sign.odd_ending':
    'Please check the spelling of {host}: we do not recognise its ending. You can change it at the bottom of this page.',
  'sign.whole_site':
    'You entered one page, but the check is for the whole of {host}, and you will have to show that all of it is yours.',
  'sign.international':
    'The internet spells {name} as {ascii}, and so does the Target Summary. It is the same website.',
  'sign.summary': 'Target Summary',
  'sign.summary_intro': 'This is exactly what you are allowing us to do.',
  'sign.change': 'Change these details',
  'sign.without_twin': 'Leave {twin} out',
  'sign.with_twin': 'Include {twin} too',
  'sign.terms': 'Terms (version {version})',
  'sign.signature': 'Type your full name to sign',
  'sign.statement':
    'I own this website or have its owner’s permission, and I accept the terms and the Target Summary above.',
  'sign.submit': 'Sign and send the confirmation email',
  'sign.accept_missing': 'Tick the box to accept the terms.',
  'sign.changed':
    'The terms or your details changed after this page was opened, so nothing was signed. Please read them again.',

  'sent.title': 'Check your email',
  'sent.intro': 'We are sending a confirmation link to:',
  'sent.next':
    'Open it by {date} to continue with {host}. Nothing is checked until you do. It can take a few minutes to arrive, so look in your spam folder too.',
  'sent.listed':
    'This address has already had several emails from us today. Look for the one titled “{subject}”: its link lists this request too, even if it arrived earlier.',
  'sent.held_back':
    'This inbox has already had several emails from us today, so we are not sending another. Choose “Wrong address?” and enter your address without its “+” part, or resend tomorrow.',
  'sent.undeliverable':
    'The mail server refused our email to this address. Is it spelled correctly?',
  'sent.address': 'You gave us this address:',
  'sent.delayed':
    'We cannot send email at the moment. Your request is saved, and we will send the link as soon as we can.',
  'sent.not_sent': 'We could not send the email. That was a fault on our side: please resend it.',
  'sent.held_title': 'One more step',
  'sent.held':
    'Your request for {host} is saved. We are getting an unusual number of requests, so we send the confirmation link only when you ask for it here. It will go to:',
  'sent.still_held': 'We have not sent the email, because there are too many requests just now.',
  'sent.send': 'Send me the link',
  'sent.working': 'One moment: your browser is doing a short check…',
  'sent.no_script':
    'While we are this busy, the button may need JavaScript. You can open this page in another browser.',
  'sent.later': 'If the button does not help, keep this page and try again any time until {date}.',
  'sent.write': 'Or write to {email}, mention request {id}, and we will send you the link.',
  'sent.contact': 'Or get in touch with us, mention request {id}, and we will send you the link.',
  'sent.again': 'We are sending the link again.',
  'sent.resend': 'Resend the email',
  'sent.wrong': 'Wrong address?',

  'confirm.title': 'Confirm your request',
  'confirm.intro': 'Please confirm that you asked for this check and signed for it.',
  'confirm.submit': 'Yes, confirm my request',
  'confirm.not_you':
    'If this was not you, close this page. Nothing happens without your confirmation.',
  'confirm.done_title': 'Already confirmed',
  'confirm.done':
    'This request has been confirmed. The link to its status page is in the email that we sent afterwards.',
  'confirm.ended_title': 'This request has ended',
  'confirm.ended':
    'It was stopped, or was not confirmed in time. Nothing was checked. You can start again.',
  'confirm.quota_title': 'That is enough for one day',
  'confirm.quota':
    'Your address has confirmed as many requests as we take in one day. Open this link again tomorrow.',

  'waiting.title': 'Requests waiting for you',
  'waiting.intro':
    'These were made with your email address, newest first. Choose your own and ignore the others: they expire by themselves.',
  'waiting.none': 'No such request is waiting for your address.',
  'waiting.entry': 'Signed by {name} on {date}',
  'waiting.choose': 'Continue with {host}',
  'waiting.find': 'Find',

  'stop.title': 'Stop checking {host}?',
  'stop.intro':
    'This withdraws your permission to check {host}. We will make no further request under it. It cannot be undone, but you can always ask for a new check.',
  'stop.submit': 'Stop checking {host}',
  'stop.link': 'Stop checking {host}',
  'stop.offer': 'Stop our checks',
  'stop.done_title': 'Checks of {host} are stopped',
  'stop.done':
    'We will make no further request to {host} under your permission. One that was already under way ends within ten seconds.',
  'stop.ended_title': 'There is nothing to stop',
  'stop.ended':
    'This request has already ended, and we will make no further request to {host} under it.',
  'stop.others_heading': 'Your other websites',
  'stop.others': 'Your email address also has checks, requests or invitations for these websites:',
  'stop.all_hint':
    'You can end everything, for all your websites. We will then not invite you again. It cannot be undone, but you can always sign again.',
  'stop.more_sites': 'and {count, number} more',
  'stop.earlier_heading': 'What you signed before',
  'stop.earlier': 'Your earlier requests and regular checks of these websites go on:',
  'stop.request_title': 'This request was stopped',
  'stop.request': 'Permission was withdrawn, and nothing more is checked under this request.',
  'stop.setup': 'Please publish nothing for it.',
  'stop.notice':
    'You withdrew your permission to check {host}, and we make no further request under it.',
  'stop.signed_again':
    'Checks of {host} go on under a later signature of yours, which has its own page.',

  'status.title': 'Your check of {host}',
  'status.refresh': 'Refresh this page',
  'status.download_data': 'Download your data',
  'status.steps': 'Progress',
  'status.step_signed': 'Request signed',
  'status.step_confirmed': 'Email confirmed',
  'status.step_control': 'Show that the website is yours',
  'status.step_scan': 'Automated check',
  'status.step_review': 'Review by a person',
  'status.step_report': 'Report sent',
  'status.done': 'done',
  'status.now': 'now',
  'status.queued_heading': 'Your website is in line',
  'status.queued':
    'There is nothing more for you to do. The check usually starts within minutes. Then a person reviews it and we email you the report.',
  'status.overflow':
    'There is nothing more for you to do. We only run so many checks a day, so yours will not start before {date}. Then a person reviews it and we email you the report.',
  'status.held_heading': 'Your check is held up',
  'status.held':
    'We are not making checks just now, for a reason on our side. They go on by themselves when we can. Please contact us if this lasts.',
  'status.running_heading': 'We are checking your website',
  'status.running': 'This takes a few minutes. You can close this page.',
  'status.review_heading': 'A person is reviewing the result',
  'status.review':
    'The automated check is over. We will email you the report when it has been reviewed.',
  'status.reply_by': 'You will hear from us by {date}.',
  'status.obstacle_heading': 'We could not read your homepage',
  'status.report_heading': 'Your report',
  'status.report_earlier':
    'We have checked since then. This report does not say how your website is now.',
  'status.report_old_link':
    'Your report is ready. To keep it private, it only opens from a link that is less than seven days old.',
  'status.report_received': 'I have received this report',
  'status.report_thanks': 'You confirmed that you received this report on {date}.',
  'status.stopped_heading': 'This check was stopped',
  'status.stopped':
    'You withdrew your permission, and we will make no further request to your website under it.',
  'status.cancelled_heading': 'This check was cancelled',
  'status.cancelled':
    'We cancelled this request and will make no further request to your website. Please contact us if that is unexpected.',
  'status.cleared_heading': 'The results of this check have been deleted',
  'status.cleared':
    'We no longer have its findings or its report, so this page says nothing about the state of your website. You can ask for a new check.',
  'status.expired_heading': 'This request has expired',
  'status.expired': 'Your permission ran out before the check was finished. You can start again.',
  'status.blocked_heading': 'We could not find your proof',
  'status.blocked': 'All three attempts are used, and your website has not been checked.',
  'status.blocked_watching':
    'If you have added the DNS record, it may only need more time. We keep looking for it by ourselves, and email you when we find it.',
  'status.earlier_report': 'The report of your earlier try',
  'status.renew_hint':
    'You can get a fresh code and three more attempts. A code that you have already published still counts.',
  'status.retry_hint':
    'Once that is sorted out, we can try again. You do not have to sign or prove anything again.',
  'status.retry': 'Try again',
  'status.retry_twin_hint':
    'You signed for {host} too, but have not shown yet that it is yours. Do that, and we will try again.',
  'status.retry_twin': 'Continue with {host}',
  'status.renew': 'Get a fresh code',
  'status.blocked_vouch':
    'If you can publish neither, contact us: a person can accept other evidence that the website is yours.',
  'status.blocked_final':
    'No attempts are left for this request. Please start a new one, or contact us.',

  'proof.heading': 'Next: show that the website is yours',
  'proof.intro':
    'Publish the code below in one of these ways, then ask us to look for it. Please do this by {date}.',
  'proof.attempts': 'Attempts left: {left, number} of {total, number}.',
  'proof.checking_heading': 'We are looking for your proof',
  'proof.checking':
    'This usually takes a few seconds. If it takes longer, you can close this page and come back: your request is kept.',
  'proof.missed': 'That did not work yet',
  'proof.forward_heading': 'Does someone else look after your website?',
  'proof.forward':
    'Send them this link. It only shows the instructions: it cannot sign, stop the check or open your report. When they are done, come back here and ask us to look.',
  'proof.forward_label': 'Link to send',
  'proof.dns_heading': 'Option 1: add a DNS record',
  'proof.dns_step_1':
    'Sign in where the domain {domain} is managed, usually where it was bought, and open its DNS settings.',
  'proof.dns_step_2': 'Add a new record with these details. Leave all other records as they are.',
  'proof.dns_type': 'Type',
  'proof.dns_name': 'Name (or host)',
  'proof.dns_full_name': 'Full name, if your provider asks for that instead',
  'proof.dns_value': 'Value, without quotation marks',
  'proof.dns_wildcard':
    'Before you add anything, look in the list for an A or CNAME record named “{name}”. If there is none, use the file instead: {host} then depends on a record named “*”, and the DNS record below would take it offline.',
  'proof.dns_own_zone_heading': 'No access to the DNS settings of {domain}?',
  'proof.dns_own_zone':
    'If your provider lists {host} as a domain of its own, add the record there instead, with the name {name} and the same value. Otherwise use the file.',
  'proof.dns_step_3':
    'Save it and wait. A new record often takes ten minutes to become public, and sometimes an hour or more. Looking too early uses up an attempt.',
  'proof.dns_watching':
    'You can also just leave this page: we look by ourselves for a week, and email you when we find it.',
  'proof.dns_submit': 'Look for the DNS record',
  'proof.dns_submit_other': 'My record is already at {name}: look there',
  'proof.file_heading': 'Option 2: upload a file',
  'proof.file_step_1':
    'Open your hosting’s file manager. In the website’s top folder (for WordPress, the one that holds wp-config.php), open or create a folder named .well-known.',
  'proof.file_step_2':
    'In that folder, create a plain text file with this name and nothing but this content.',
  'proof.file_name': 'File name',
  'proof.file_content': 'Content',
  'proof.file_step_3':
    'Open this address in your browser. It should show the code and nothing else.',
  'proof.file_https':
    'It must open with https:// and without a warning. If your website has no HTTPS, use the DNS record.',
  'proof.file_address': 'Address',
  'proof.file_submit': 'Look for the file',
  'proof.file_submit_on': 'Look for the file on {host}',
  'proof.file_either': 'If one of these sends you on to the other, use the one that you end up at.',
  'proof.signed_twice':
    'You have signed more than once for {host}, and your other request is going ahead. This one goes ahead only when we have looked for its proof too.',
  'proof.same_code':
    'There is nothing new to publish. If you want this one as well, ask us to look.',
  'proof.too_soon': 'Please wait a minute between attempts. This one was not counted.',
  'proof.file_quota':
    'We have asked websites on this domain for a proof as often as we allow in one day. Use the DNS record, or try again tomorrow. This attempt was not counted.',
  'proof.not_waiting': 'That is not possible at this stage of your request.',

  'setup.title': 'Set-up instructions for {host}',
  'setup.intro':
    'Someone has asked {organization} to check this website, and first has to show that they control it. Publishing this code lets that check go ahead, so only do it if you know that the request comes from the website’s owner. One of the options is enough.',
  'setup.after':
    'When it is published, tell the person who sent you this link. They start the next step from their own page.',
  'setup.over': 'Nothing needs to be published any more.',
  'setup.removable':
    'A record, file or tag with this request’s code ({codes}) can be removed. Leave any that has another code: other checks may need it.',
  'setup.keep':
    'We found the record, file or tag, and nothing more needs to be published. Please leave it in place: we look for it before each check, and make none without it.',
  'setup.leave': 'Please leave it in place afterwards: we look for it before each regular check.',

  'hint.no_record':
    'No TXT record is visible at that name yet. Check the name, and give a new record time to become public before you try again.',
  'hint.cname':
    'That name is a CNAME record pointing to {detail}, which we do not follow. Add a TXT record at exactly that name, or use the file. If you have just added it, give it time to become public.',
  'hint.too_many_records': 'There are too many TXT records at that name. Remove the old ones.',
  'hint.record_unrelated':
    'There is a TXT record at that name, but not ours. Add one with the value shown on this page.',
  'hint.record_split': 'The value is spread over two records. Put all of it into one.',
  'hint.record_token_only':
    'The record has the code but not its beginning. Put ct-scan-verify= in front of it.',
  'hint.value_quoted':
    'Quotation marks were saved as part of the value. Enter it again without them.',
  'hint.value_text_before': 'There is extra text or a space before the value. Remove it.',
  'hint.value_text_after': 'There is extra text or a space after the value. Remove it.',
  'hint.value_incomplete': 'Part of the code is missing. Copy the whole of it again.',
  'hint.value_different':
    'We found a different code, perhaps from an earlier request. Replace it with the one on this page, and clear the website’s cache if it has one.',
  'hint.file_missing':
    'The website says that the file does not exist. Check the names of the folder and the file.',
  'hint.file_redirect':
    'The file’s address redirects to {detail}, and we do not follow redirects for it. If this page has a button for that address, use it. Otherwise use the DNS record, or start a new request for the address where your website really lives.',
  'hint.file_refused':
    'The website would not give us the file (status {detail}). A firewall or security plugin may be in the way. The DNS record avoids that.',
  'hint.file_html':
    'The website answered with a web page instead of the file. Check that the file is in the .well-known folder, and that it was not added as a page in WordPress.',
  'hint.file_utf16': 'The file was saved as UTF-16 (“Unicode” in Notepad). Save it again as UTF-8.',
  'hint.file_not_text': 'The file is not plain text. Save it again as plain text, in UTF-8.',
  'hint.file_rich_text': 'The file was saved as rich text. Save it again as plain text.',
  'hint.file_too_large': 'The file holds much more than the code. Remove everything else.',
  'hint.file_empty': 'The file is there, but it is empty. Put the code in it.',
  'hint.file_has_prefix': 'The file needs only the code. Remove ct-scan-verify= from it.',
  'hint.file_several_lines': 'The file holds more than the code. Remove every other line.',
  'hint.file_text_added':
    'Something on the website adds text after the code. Exclude this file from your caching plugin.',
  'hint.no_https':
    'We got no answer from https://{host}, and we may only ask a website for the proof over HTTPS. If yours opens only with http://, add the DNS record instead, or ask your host to turn on HTTPS. If it does open with https://, a firewall may be keeping us out.',
  'hint.use_record': 'The DNS record works without a certificate.',
  'hint.check_failed':
    'We could not finish looking, and it may not be your fault. Please try again.',

  'network.dns_no_address':
    'The name {host} does not lead to any server. Check its spelling and that the domain has not expired, or ask your DNS provider.',
  'network.dns_failure':
    'The DNS servers for {host} gave no usable answer. This is often temporary. If it lasts, ask your DNS provider.',
  'network.resolver_failed':
    'Our own system could not look up any name just then. That says nothing about your website or your DNS, and there is nothing for you to mend.',
  'network.uplink_failed':
    'Our own system could not reach the internet just then. That says nothing about your website, and there is nothing for you to mend.',
  'network.address_not_public':
    'The name {host} points to a private or reserved address, which we never contact. Ask your DNS provider to point it only to your public server.',
  'network.ipv6_only':
    'The name {host} has only an IPv6 address, which our scanner cannot reach. Neither can many visitors. Ask your host for an IPv4 address too.',
  'network.connection_refused':
    'The server refused the connection. Ask your host whether the website is running, and whether a firewall keeps us out.',
  'network.connection_failed':
    'The connection to the server could not be made, or broke off. Ask your host whether the website is running, and whether a firewall keeps us out.',
  'network.timeout':
    'The website did not answer within ten seconds. Ask your host whether it is overloaded, or whether a firewall keeps us out.',
  'network.certificate_expired':
    'The website’s security certificate has expired or is not valid yet, so visitors see a warning too. Ask your host to renew it.',
  'network.certificate_wrong_name':
    'The website’s security certificate is not for {host}, so visitors see a warning too. Ask your host for one that covers this name.',
  'network.certificate_untrusted':
    'The website’s security certificate is not from a recognised issuer, or part of it is missing. Ask your host to install a complete, trusted certificate.',
  'network.tls_failed':
    'A secure (HTTPS) connection could not be set up. Ask your host to check the website’s HTTPS settings.',
  'network.bad_response':
    'The server’s answer was not a valid web response. Ask your host to look into it.',

  'obstacle.robots_disallowed':
    'Your website’s robots.txt file asks scanners like ours to stay out, and we obey it. To let us in, add the two lines “User-agent: ct-scan” and “Allow: /” to it, then ask us again.',
  'obstacle.robots_blocks_search':
    'Your website’s robots.txt file tells search engines to stay out, and our scanner obeys it too. If the website is meant to be found, remove that rule: it is often left over from the time before a launch.',
  'obstacle.robots_other_host':
    'Your website’s robots.txt file is forwarded to {detail}, which we may not contact. Without its rules we did not ask for your homepage, so we cannot say where visitors end up. If the website has moved there, ask for a check of that address. If you do not know the address, tell your host at once. Otherwise have /robots.txt served from your own address.',
  'obstacle.robots_unreadable':
    'We could not read your website’s robots.txt file ({detail}), and we do not go on without knowing its rules. Ask your host to make /robots.txt a plain text file that anyone can open, then ask us again.',
  'obstacle.robots_too_large': 'it is too large',
  'obstacle.robots_encoded': 'it came compressed',
  'obstacle.robots_html': 'it is a web page',
  'obstacle.robots_delay_too_long':
    'Your website’s robots.txt file asks us to wait {detail} seconds between requests, and this check did not have that much time. Lower its Crawl-delay, then ask us again. We never wait more than 60 seconds.',
  'obstacle.redirect_other_host':
    'Your website sends visitors on to {detail}. We only contact addresses that you have signed for and shown to be yours, so we stopped there.',
  'obstacle.redirect_downgrade':
    'Your website sends visitors from a secure (HTTPS) address to an insecure one. We may make only one insecure request, which was not enough to reach your homepage. Ask your host to keep visitors on HTTPS.',
  'obstacle.redirect_loop':
    'Your website redirects in a circle, or too many times. Ask your host or developer to check its redirects.',
  'obstacle.redirect_invalid':
    'Your website redirects to an address that we cannot follow. Ask your host or developer to check its redirects.',
  'obstacle.firewall_challenge':
    'Your website’s firewall ({detail}) asked our scanner to prove that it is a person, and we never try to get around that.',
  'obstacle.page_refused':
    'Your website turned us away (status {detail}). A firewall, a security plugin or a password may be in the way. Ask your host to let “ct-scan” in, then ask us again.',
  'obstacle.page_error':
    'Your homepage answered with an error (status {detail}). If it does so in your browser too, ask your host or developer to look into it.',
  'obstacle.out_of_time':
    'The time that we allow for one check ran out before we reached your homepage. That does not mean that your website is down. You are welcome to ask us again.',
  'obstacle.unexplained':
    'The website did not give us its homepage. Its robots.txt file, a redirect, a firewall or a network fault may be the cause.',
  'obstacle.our_side':
    'The check ended before it had a result. You are welcome to ask for a new one.',
  'obstacle.uncertain':
    'The check was interrupted on our side and its result was lost. We never repeat a check without your permission, but you are welcome to ask for a new one.',

  ...SERIES_WORDING,
  ...TAG_WORDING,
  ...PROOF_WORDING,
  ...CHOICE_WORDING,
  ...MONTH_WORDING,
  ...ALERT_WORDING,
  ...INVITATION_WORDING,
  ...REPORT_WORDING,
  ...CARE_WORDING,
  ...CHECK_WORDING,
  ...DIGEST_WORDING,
  ...OPERATOR_WORDING,
  ...REFUSAL_WORDING,
  ...LIST_WORDING,
  ...POLICY_WORDING,
  ...FINDING_WORDING,

  'mail.confirmation_subject': 'Confirm your check of {host}',
  'mail.confirmation':
    'Someone used this email address to ask {organization} for a check of {host}. If that was you, please confirm it by {date}.',
  'mail.confirm_link': 'Confirm my request',
  'mail.not_you':
    'If it was not you, ignore this email. Nothing is checked without your confirmation.',
  'mail.stop': 'You can withdraw your permission at any time.',
  'mail.waiting_list_subject': 'Website checks waiting for your confirmation',
  'mail.waiting_list':
    'This email address was used for several requests to {organization} today. So as not to fill your inbox, we are sending one link that lists all that are waiting, including any made later. It works for seven days.',
  'mail.waiting_list_link': 'See the waiting requests',
  'mail.next_steps_subject': 'Next step for your check of {host}',
  'mail.next_steps_control':
    'Thank you for confirming. One step remains: show that {host} is yours, by adding a DNS record or a small file. Your status page explains how, and has a link that you can send to whoever looks after your website.',
  'mail.next_steps':
    'Thank you for confirming. There is nothing more for you to do. You can follow the check of {host} on your status page.',
  'mail.status_link_subject': 'Your link for the check of {host}',
  'mail.status_link':
    'Here is a new link for your check of {host}. If you did not ask for it, ignore this email.',
  'mail.reminder_subject': 'One step left for your check of {host}',
  'mail.reminder':
    'We have not found the proof that {host} is yours yet, so the check has not started. Your status page has the instructions, and a link that you can send to whoever looks after your website.',
  'mail.reminder_second':
    'You signed more than once for {host}. Your single check went ahead, but the regular checks have not begun. Your status page shows how to start them.',
  'mail.proof_found_subject': 'We found your DNS record for {host}',
  'mail.proof_found':
    'That shows that {host} is yours, so the check can go ahead. There is nothing more for you to do: we will email you the report when a person has reviewed it.',
  'mail.open_status': 'Open my status page',
  'mail.private': 'Please do not forward this email: its links give access to your request.',
  'mail.accepted_copy_subject': 'Your copy of what you signed for {host}',
  'mail.accepted_copy': 'This is your copy of what you accepted on {date}. Please keep it.',
  'mail.accepted_attached': 'The terms are attached exactly as you saw them.',
  'mail.accepted_signature': 'Signed',
  'mail.accepted_version': 'Terms version',
  'mail.accepted_terms_hash': 'Terms, SHA-256',
  'mail.accepted_summary_hash': 'Target Summary, SHA-256',
  'mail.report_subject': 'Your website check: {host}',
  'mail.report_link': 'Open the report and confirm that you received it',

  'link.title': 'Get your link again',
  'link.intro': 'Enter the email address that you used, and we will send you a new link.',
  'link.website': 'Your website (only needed if you have made several requests)',
  'link.submit': 'Send me a new link',
  'link.sent_title': 'Check your email',
  'link.sent':
    'If we have a request for this address, a new link is on its way. We send only a few a day, so look for earlier emails from us too. A request that was not confirmed in time has expired, and needs to be made again.',
  'link.held':
    'Just now we may not be able to send the link of a request that you have not confirmed yet. If none arrives, please try again later or get in touch with us.',
  'link.unknown_title': 'This link does not work',
  'link.unknown':
    'Part of it may have been cut off, or we may no longer know it. Try copying the whole link from the email, or ask for a new one. This link has stopped no checks: if that is what you want, a new one lets you do so.',
  'link.forgotten_title': 'This link can now only stop checks',
  'link.forgotten':
    'We had to go back to an earlier copy of our records, from before this link was sent. What you signed lately may be missing from them.',
  'link.forgotten_ended_title': 'There is nothing to stop',
  'link.forgotten_ended':
    'Nothing is being checked under this link. We had to go back to an earlier copy of our records, so what you signed lately may be missing. If you want a check, please ask for it again.',
  'link.expired_title': 'This link has expired',
  'link.expired': 'We can send a new one to the email address of this request.',

  'privacy.title': 'Your data',
  'privacy.intro':
    'This is all that {organization} stores when you ask for a website check. Your IP address is not stored or logged by this service.',
  'privacy.ask': 'To get a copy of your data, or to have it erased, contact {organization}.',
  'privacy.ask_at': 'To get a copy of your data, or to have it erased, write to {email}.',
  'privacy.effect':
    'An erasure stops your checks, and your links stop working. A request that you never confirmed is erased completely. One that is on hold, as in a dispute, is erased when the hold ends.',
  'privacy.providers': 'Your request is also passed to our other systems that hold your data.',
  'privacy.erased': 'Erased when you ask',
  'privacy.anonymised': 'Blanked when you ask',
  'privacy.retained': 'Kept even if you ask',
  'privacy.unreachable': 'Not stored under your address',
  'privacy.export_cut': 'There is more than fits in one export. Please ask us for the rest.',
  'privacy.export_unanswered': 'This system did not answer. Please ask us again.',
  'privacy.export_missing': 'Missing from this export',
  'privacy.yes': 'Yes',
  'privacy.no': 'No',
  'privacy.why': 'Why: {reason}',
  'privacy.kept': 'How long: {period}',

  'scanner.title': 'About our scanner',
  'scanner.intro':
    'If you found “ct-scan” in your website’s logs, someone asked {organization} to check that website and confirmed their email address.',
  'scanner.before':
    'Until they have shown that they control the website, we ask it only for their proof: the file /.well-known/ct-scan-challenge.txt, or a tag in the homepage.',
  'scanner.after':
    'After that we read what they signed for: robots.txt and the homepage, and for a full check some more pages with their scripts and version files. That is at most 60 requests, at most one a second. Before each regular check we look for their proof again. We never sign in, fill in forms or try to exploit anything.',
  'scanner.refuse': 'To refuse these checks, add this to your robots.txt:',

  'error.not_found_title': 'Page not found',
  'error.not_found': 'There is no page at this address.',
  'error.bad_request_title': 'We could not read that',
  'error.bad_request':
    'The form or the address arrived damaged, and nothing was changed. Please go back and try again.',
  'error.too_large_title': 'That was too much text',
  'error.too_large':
    'The form held more than we can take, and nothing was changed. Please go back and shorten it.',
  'error.trap_title': 'Please try again',
  'error.trap':
    'A hidden field that should stay empty was filled in, perhaps by your browser. Please go back and type your details by hand.',
  'error.too_many_title': 'Too many requests',
  'error.too_many': 'We have had many requests from your network. Please try again in an hour.',
  'error.closed_title': 'We are not taking requests just now',
  'error.closed': 'Nothing was saved. Please try again later.',
  'error.upgrading_title': 'We are updating this service',
  'error.upgrading': 'Nothing was saved. Please try again in a few minutes.',
  'error.fault_title': 'Something went wrong on our side',
  'error.fault': 'That may not have been saved. Please go back and try again in a moment.',
} as const;
