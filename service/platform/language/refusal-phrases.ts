/** Why the service says no to staff, and why it keeps a request. */
export const REFUSAL_WORDING = {
  'refusal.no_language_here':
    'There is no language “{typed}” here. Choose one of {known}, or add its PO file.',
  'refusal.no_client_address': 'No client has the address {email}.',
  'refusal.over_proofs_match': 'Over 50,000 proofs match. Narrow the search.',
  'refusal.checks_paused_no': 'Checks are paused, so no proof can be looked for.',
  'refusal.profile_fixed_service': 'The profile is fixed in the service’s configuration.',
  'refusal.terms_fixed_service':
    'The terms are fixed in the service’s configuration. Set "profile" there, with terms that cover it.',
  'refusal.terms_fixed_by':
    'The terms are fixed by supported_terms_version in the service’s configuration.',
  'refusal.your_own_terms':
    'Your own terms were written for {profile}. Give a new version that covers {wanted}, or choose its shipped terms.',
  'refusal.two_texts': 'There are two texts in {twice}.',
  'refusal.shipped_terms_use':
    'The shipped terms are in use. They are translated in files: see "ct-scan terms template".',
  'refusal.version_already_text':
    'Version {version} already has a text in {language}, and a published text never changes. Publish a new version.',
  'refusal.target_summary_no':
    'The Target Summary of {profile} has no translation into {name} yet. "ct-scan terms template {tag}" writes the file to translate.',
  'refusal.terms_size': 'The text must hold between 1 byte and 512 KiB of text.',
  'refusal.version_taken_published':
    'Version {version} is taken, and a published version never changes.',
  'refusal.contact_request_asked': 'The contact of request {id} has asked for erasure.',
  'refusal.request_ended_unconfirmed': 'Request {id} ended unconfirmed, so it has no link to send.',
  'refusal.no_invitation': 'There is no invitation {id}.',
  'refusal.invitation_not_sent':
    'Invitation {id} was {state, select, signed {signed} declined {declined} withdrawn {withdrawn} other {{state}}}, so it is not sent again.',
  'refusal.invitation_since_covered':
    'Invitation {id} has since covered a website of invitation {older}. Withdraw the older one, and import the file again.',
  'refusal.invitation_signed_end':
    'Invitation {id} has been signed. To end its checks, revoke their requests.',
  'refusal.invitation_declined_nothing':
    'Invitation {id} was declined, so there is nothing to withdraw.',
  'refusal.invitation_no_such':
    'Invitation {id} has no such website that the client left out when signing.',
  'refusal.no_request': 'There is no request {id}.',
  'refusal.hold_lasts_whole': 'A hold lasts a whole number of days, from 1 to {maxDays}.',
  'refusal.hold_needs_one': 'A hold needs one expiry, in the future and within {maxDays} days.',
  'refusal.state_purpose_characters':
    'State the purpose in {minPurpose} to {maxPurpose} characters; this has {length}.',
  'refusal.request_already_hold':
    'Request {id} already has a hold, placed by {placed_by}. To change it, release it first.',
  'refusal.hold_on_request':
    'The hold on request {id} has changed since it was shown. Reload, and look again.',
  'refusal.request_no_hold': 'Request {id} has no hold to release.',
  'refusal.not_token_installation':
    'That is not a token of this installation. Take it whole from the preview.',
  'refusal.preview_over_minutes':
    'The preview is over 15 minutes old, so nothing was erased. Preview again.',
  'refusal.since_preview_nothing':
    'Since the preview {news, select, request {a request has come in} invitation {this address has been invited} other {a hold has ended}}, so nothing was erased. Look at a new preview first.',
  'refusal.give_email_address': 'Give the email address of the person who is asking.',
  'refusal.give_one_email': 'Give one email address at a time.',
  'refusal.not_email_address': 'That is not an email address like name@example.com.',
  'refusal.no_request_can':
    'No request can have that address: the part before the @ is not plain ASCII.',
  'refusal.sign_or_send': 'Sign in, or send an operator’s Bearer token.',
  'refusal.needs_right':
    'This needs the right to {capability, select, view {view} review {review} other {manage}}.',
  'refusal.export_holds_requests':
    'An export holds 50,000 requests at most. Narrow it, by date for example.',
  'refusal.request_moved_from':
    'Request {id} has moved from “{expected_state}” to “{state}” since it was shown, so nothing was done.',
  'refusal.no_terms_digest': 'No terms with that digest are stored.',
  'refusal.every_form_but': 'Every form but the logo belongs to a request.',
  'refusal.file_not_image': 'File {id} is not an image.',
  'refusal.no_such_admin': 'There is no such admin route.',
  'refusal.someone_else_changed':
    'Someone else has changed the settings. Reload to see their changes.',
  'refusal.fixed_service_configuration': '{key} is fixed in the service’s configuration.',
  'refusal.sites_still_being':
    '{behind, plural, one {# site is} other {# sites are}} still being brought up to date. Try again in a minute.',
  'refusal.test_mail_goes':
    'The test mail goes to your team’s address, and none is set. Enter it in the settings, or set operator_email.',
  'refusal.no_way_send':
    'There is no way to send mail yet. Let WordPress send it (on the plugin’s Connection page), or set smtp_url.',
  'refusal.file_type': 'A .{extension} file is not allowed. Use one of: {allowed}.',
  'refusal.image_damaged_or': 'The image is damaged or incomplete, and cannot be read.',
  'refusal.image_too_large':
    'The image is too large: {width} × {height} pixels. The limit is {megapixels} megapixels, and {side} pixels a side.',
  'refusal.image_could_not': 'The image could not be read in the time and memory available.',
  'refusal.file_differs_from': 'The file differs from its SHA-256 checksum. Try again.',
  'refusal.file_empty': 'The file is empty.',
  'refusal.upload_interrupted_before': 'The upload was interrupted before it ended. Try again.',
  'refusal.file_too_large':
    'The file is too large. The limit is {limit} {unit, select, megabytes {MB} other {bytes}}.',
  'refusal.name_ends_but':
    'The name ends in .{extension}, but the content is {content, select, markup {HTML, SVG or other markup} known {that of a .{found} file} text {plain text} other {of an unknown type}}.',
  'refusal.not_cursor_list': 'That is not a cursor of this list.',
  'refusal.site_plugin_older':
    'This site’s plugin is older than the live site’s, so it may be on a staging copy. Update the plugin.',
  'refusal.site_at_service':
    'This site is at {name}, and the service is connected to {linked}. This may be a staging copy, so it can do nothing until an administrator connects it on its Connection page.',
  'refusal.key_fixed_service': 'The key is fixed in the service’s configuration.',
  'refusal.paste_key_alone': 'Paste the key alone, without spaces.',
  'refusal.not_part_form':
    'That {type, select, finding {finding} other {file}} is not part of this form. Someone may have deleted it.',
  'refusal.form_takes_new':
    'A form takes {limit, number} new {type, select, finding {findings} other {files}} at most.',
  'refusal.only_review_findings': 'Only a review has findings.',
  'refusal.text_also_changed':
    'This text was also changed in another tab, and both together are too long. Shorten it.',
  'refusal.review_only_file': 'In a review, and only there, a file belongs to a finding.',
  'refusal.findings_request_deleted':
    'The findings of request {id} have been deleted, with all that was typed about them.',
  'refusal.form_saved_cancelled':
    'This form was saved, cancelled or cleared away meanwhile. Reload the page.',
  'refusal.form_may_hold': 'A form may hold 512 KiB of text at most.',
  'refusal.no_file': 'There is no file {id}.',
  'refusal.care_report_had': 'Care report {id} has had no such mail.',
  'refusal.checks_site_care':
    'The checks of a site in care report {id} have been stopped, so it is not mailed again.',
  'refusal.report_on_way': 'That report is on its way already, or has been sent again.',
  'refusal.care_report_released': 'Care report {id} has been released already.',
  'refusal.note_holds_at': 'A note holds at most {noteLength} characters; this one has {length}.',
  'refusal.someone_else_changed_note':
    'Someone else has changed this note since it was shown. Copy your text, and reload.',
  'refusal.no_care_reports': 'No care reports have been drafted for {month}.',
  'refusal.does_not_stand':
    'Nothing was released, because that code is not from a preview of this month’s drafts. Look at them again.',
  'refusal.terms_client_signed':
    'The terms that this client signed allow only a report that a person has reviewed. Open care report {id} first.',
  'refusal.care_report_changed':
    'Care report {id} has changed since it was shown, so it was not released. Look at it again.',
  'refusal.note_all_clients':
    'Nothing was released, because the note to all clients has changed since the drafts were shown. Look at them again.',
  'refusal.no_care_report':
    'There is no care report {id}. A draft goes when its checks are stopped or erased.',
  'refusal.care_reports_can':
    'Care reports can be drafted for a month that is over, from {first} to {last}.',
  'refusal.changed_policy_after':
    '{changed_by} changed the policy for {check_id} after you opened it, so nothing was done. Look at it again.',
  'refusal.no_check_ct': 'There is no check “{typed}”. "ct-scan policy list --all" names them.',
  'refusal.says_site_broken':
    '{id} says that a site is broken, was tampered with or was not read, so the policy cannot change it. Where it is mistaken, dismiss it for that site.',
  'refusal.give_reason_characters':
    'Give a reason of 1 to {reason} characters; this has {length}. Your clients read it in their reports.',
  'refusal.request_only_request':
    'Request {id} is {state}. Only a request that is awaiting_control, or blocked and not yet expired, can be authorized.',
  'refusal.check_request_under':
    'A check of request {id} is under way. Try again when it has reported, within two minutes.',
  'refusal.signed_evidence_request': 'The signed evidence of request {id} no longer reads back.',
  'refusal.describe_evidence_characters':
    'Describe the evidence in {min} to {max} characters; this has {length}.',
  'refusal.review_or_findings':
    'The review or its findings have changed since the preview, so nothing was sent. Preview it again.',
  'refusal.request_no_such': 'Request {id} has no such revision.',
  'refusal.you_changes_review':
    'You have changes to the review of request {id} that are not saved, and the report would go without them. Open the review, and save or discard them.',
  'refusal.correction_request_says':
    'The correction of request {id} says the same as the report that the customer has. Change the review, or cancel the correction.',
  'refusal.report_request_already':
    'The report of request {id} was already released, so its notes cannot change.',
  'refusal.correction_request_report':
    'A correction of request {id}’s report has been started, so there is no copy to send again. Finish the correction instead.',
  'refusal.report_request_already_sent':
    'The report of request {id} was already sent. For a second copy, send it again (at the command line, add --again).',
  'refusal.report_request_may':
    'The report of request {id} may have been sent: the mail server never answered. Check its log, and send it again if it was not (at the command line, add --again).',
  'refusal.no_report_sent': 'No report has been sent for request {id}.',
  'refusal.request_gets_no':
    'Request {id} gets no report: {reason, select, findings_cleared {its findings have been deleted} revoked {it was stopped or revoked} recipient_unconfirmed {its contact has not confirmed it} control_unproven {control of the site has not been proven} not_finished {it is {state}, and has no finished scan} retried {it was tried again as request {retry}} other {its signed evidence no longer reads back}}.',
  'refusal.notes_hold_bytes': 'Notes hold 1 to {most} bytes; these have {size}.',
  'refusal.saved_review_after':
    '{saved_by} saved this review after you opened it, so nothing was done. Your own changes are kept.',
  'refusal.report_request_sent':
    'The report of request {id} was sent and cannot change. Start a correction to make a new revision.',
  'refusal.manual_finding_needs': 'Manual finding {number} needs a title.',
  'refusal.report_holds_manual':
    'A report holds {maxFindings} manual findings and {maxImages} images at most.',
  'refusal.give_your_decision':
    'Give {field, select, severity {a severity} other {a reason}} for your decision on “{title}”.',
  'refusal.advisories_changed_finding':
    'The advisories have changed a finding that you decided on, so nothing was sent. Save without sending, and look at it again.',
  'refusal.request_no_sent': 'Request {id} has no sent report to correct.',
  'refusal.request_no_open': 'Request {id} has no open correction to cancel.',
  'refusal.request_not_awaiting': 'Request {id} is not awaiting review.',
  'refusal.reply_date_passed': 'The reply date has passed. Choose today or a later day.',
  'refusal.template_needs_title': 'A template needs a title.',
  'refusal.room_templates_delete': 'There is room for {templates} templates. Delete one first.',
  'refusal.advisories_use_nothing':
    'The advisories in use have nothing called “{wanted}”, so they cannot tell which sites it affects.{feed, select, none { There is no feed for plugins and themes.} other {}}',
  'refusal.changed_site_not':
    'A changed site is not closed. If the new one is the client’s own, accept it.',
  'refusal.latest_check_still':
    'The latest check still found “{identity}”, so it cannot be closed. If it is mistaken, dismiss it in the review of request {request_id}.',
  'refusal.no_change_waits': 'There is no change of {site} that waits to be accepted.',
  'refusal.site_no_open': 'The site has no open finding “{name}”.',
  'refusal.fits_several_findings': '“{name}” fits several findings: {keys}.',
  'refusal.findings_deleted': 'The findings of request {id} have been deleted.',
  'refusal.site_checked_again':
    'The site has been checked again since you looked, so nothing was done. Look at it again.',
  'refusal.no_entry_site':
    'There is no entry for “{site}”. A site gets one when it has been checked with proof of control, or its standing authorization has started.',
  'refusal.give_reason': 'Give a reason of 1 to {reason} characters; this has {length}.',
  'refusal.says_site_down':
    '{id} says that a site is down, replaced or was not read, so it cannot be dismissed on many sites at once. Look at each site.',
  'refusal.nothing_dismissed_under':
    'Nothing is dismissed under “{typed}”. It may have been undone already.',
  'refusal.export_holds_sites':
    'An export holds 50,000 sites at most. Narrow it, or use "ct-scan sites list --csv".',
  'refusal.say_which_plugin': 'Say which plugin or theme that is a version of.',
  'refusal.not_version_write':
    '“{typed}” is not a version. Write it like 8.1, <6.4, >=7.4 <8.2 or unknown.',
  'refusal.can_still_run': 'It can still run, so its periods have not begun.',
  'refusal.hold_keeps_all': 'A hold keeps all of it, until three days after the hold ends.',
  'refusal.one_dates_cannot':
    'One of its dates cannot be right, so it is kept until that is corrected.',
  'refusal.address_never_confirmed':
    'Its address was never confirmed, so it authorized nothing and goes {unconfirmedDays} days after it was made.',
  'refusal.signed_authorization_kept':
    'The signed authorization is kept as evidence, counted from the request’s closure.',
  'refusal.signed_authorization_kept_as':
    'The signed authorization is kept as evidence, counted from its acceptance as its older terms promised.',
  'refusal.stays_as_long': 'It stays as long as another try under the same signature does.',
  'refusal.deleted_restore_brought':
    'It was deleted, and a restore brought it back. It goes again.',
  'refusal.busy': 'The database is busy. Nothing was changed; try again.',
  'refusal.internal': 'Something went wrong in the service. Its log has the cause.',
  'refusal.not_current': 'Nothing is sent or deleted for now. {why}',
  'refusal.stop_waits':
    'Nothing is sent for now: a Stop waits for room on the disk. Make room, and start the service.',
  'refusal.standby':
    'This installation {cause, select, restored {was restored} other {is a copy, or was moved}}, and is on standby: it scans nothing, and sends nothing to anyone.',
  'refusal.go_live': 'If it is the live one and no other runs, run "ct-scan go-live".',
  'refusal.name_empty': 'The file name is empty.',
  'refusal.name_long': 'The file name is longer than {most, number} characters.',
  'refusal.name_path': 'The file name holds a path. Give the name alone, without / or \\.',
  'refusal.name_control': 'The file name holds a control character.',
  'refusal.no_extension': 'The name has no extension. Use one of: {allowed}.',
  'refusal.no_site': 'no site',
  'refusal.terms_format': 'The text is not plain text. Save it as plain text, in UTF-8.',
  'refusal.someone': 'Someone',
  'refusal.no_standing_authorization':
    '{site} has no standing authorization in force, so it cannot be checked now. Invite its owner to sign for regular checks.',
  'refusal.scanning_paused_resume': 'Scanning is paused. Resume it, and ask again.',
  'refusal.terms_were_signed':
    'The terms that were signed for {site} allow only the regular checks. For more, invite its owner to sign the current terms.{next}',
  'refusal.since_restore_not':
    'Since the restore it is not known what was checked or stopped for {site}. Run "ct-scan reconcile". Check now works again after the site’s next regular check, and a day after a restore without the journal.{next}',
  'refusal.had_further_checks':
    '{site} has had the {limit, plural, one {# further check} other {# further checks}} that its owner allowed for any 24 hours. Ask again after {date}, or open the site in your browser.{next}',
  'refusal.mail_would_only':
    'Mail would only reach the local mailbox, so no customer could confirm a request.',
  'refusal.let_wordpress_send':
    'Let WordPress send the mail (on the plugin’s Connection page), or set smtp_url.',
  'refusal.no_worker_confined': 'No worker with a confined scanner has called yet.',
  'refusal.start_ct_scan':
    'Start "ct-scan worker", which tests its sandbox first. Any other worker needs a firewall, and egress_enforced on the service.',
  'refusal.next_check': 'The next regular check is on {date}.',
  'refusal.no_client': 'There is no client {id}.',
  'refusal.field': '{field}: {expected}',
  'refusal.field_too_long':
    'expected at most {most, plural, one {# character} other {# characters}}',
  'refusal.field_too_short':
    'expected at least {least, plural, one {# character} other {# characters}}',
  'refusal.field_too_high': 'expected at most {most, number}',
  'refusal.field_too_low': 'expected at least {least, number}',
  'refusal.field_whole': 'expected a whole number',
  'refusal.field_email': 'expected an email address',
  'refusal.field_url': 'expected an address like https://example.com/',
  'refusal.field_date': 'expected a day like 2027-03-31',
  'refusal.version_name':
    'Give the version a short name of letters, digits, dots and hyphens, such as 2027-03-01-r1.',
  'refusal.texts_unchanged':
    'You changed the terms, but not their text in {languages}. Change that too, or confirm that it still says the same.',
} as const;
