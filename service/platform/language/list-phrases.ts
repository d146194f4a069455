/** What staff are told about a list of clients that they import. */
export const LIST_WORDING = {
  'list.website_missing': 'The website is missing.',
  'list.website_address_too': 'The website’s address is too long.',
  'list.cell_holds_something': 'This cell holds something besides websites.',
  'list.only_http_https': 'Only http and https addresses can be checked.',
  'list.email_address_not': 'This is an email address, not a website.',
  'list.remove_user_name': 'Remove the user name and password from the website’s address.',
  'list.only_standard_ports': 'Only the standard ports can be checked. Remove the port number.',
  'list.give_website_name': 'Give the website’s name, not an IP address.',
  'list.not_website_address': 'This is not a website’s address, such as example.com.',
  'list.website_name_not':
    'The website’s name is not complete. Give all of it, such as example.com.',
  'list.website_not_on': 'This website is not on the public internet.',
  'list.email_address_missing': 'The email address is missing.',
  'list.give_one_email': 'Give one email address: that of the person who will sign.',
  'list.not_email_address': 'This is not an email address like name@example.com.',
  'list.part_email_address': 'The part of the email address before the @ must be plain ASCII.',
  'list.save_only_columns': '{oversized}. Save only the columns and rows with your clients.',
  'list.file_empty_or': 'The file is empty, or has only comments.',
  'list.file_headings_but': 'The file has headings, but no clients under them.',
  'list.file_lists_more':
    'The file lists more than {most, number} {what, select, rows {rows that are not empty} other {websites}}. Import it in parts.',
  'list.read': 'Read {read}.',
  'list.not_used': 'Not used: {unread}.',
  'list.row_more_cells':
    'The row has more cells than there are headings. Put quotation marks around a cell that holds the separator.',
  'list.some_letters_cannot':
    'Some letters cannot be read. In Excel, use Save As and choose “CSV UTF-8”.',
  'list.formula_row_saved':
    'A formula in this row was saved without its result. Open the workbook in your spreadsheet program and save it again.',
  'list.formula_spreadsheet_failed':
    'A formula in the spreadsheet has failed, and left {failed} in this cell.',
  'list.name_over_characters': 'The name is over 190 characters long.',
  'list.frequency_write_daily': 'The frequency is “{typed}”. Write daily, weekly or monthly.',
  'list.length_write_number':
    'The length is “{typed}”. Write a number of months from 1 to {maxMonths}.',
  'list.line_other_headings':
    'Line {line} has other headings than line {other_line}. Import each table as a file of its own.',
  'list.file_no_column':
    'The file has no column of {role, select, email {email addresses} other {websites}}. Each row needs a website and the client’s email address, under the headings Website and Email.',
  'list.file_no_headings':
    'The file has no headings that say what its columns hold. Add a first row with Website, Email, and any of Name, Language, Frequency and Months.',
  'list.could_give_right':
    'The {role} could be in {names}. Give the right column, and no other, the heading {heading}.',
  'list.invitations_no_longer':
    'The invitations are no longer those of the preview, so none was sent. Preview them again.',
  'list.another_import_under': 'Another import is under way, so nothing was sent. Try again.',
  'list.invitations_regular_checks':
    'Invitations are for regular checks, which the profile {profile} does not offer.',
  'list.at_most_invitations':
    'At most {limit} invitations go out in an hour, so the last waits for {hours} h or more.',
  'list.no_mail_server':
    'No mail server is set up, so the invitations reach only the local mailbox.',
  'list.service_paused_invitations': 'The service is paused. Invitations wait until it is resumed.',
  'list.not_language_on': '“{typed}” is not a language on offer, so this cell is not used.',
  'list.languages_change':
    'The list changes the language of {count, plural, one {# existing client} other {# existing clients}}.',
  'list.languages_kept':
    '{count, plural, one {# client keeps} other {# clients keep}} another language than the list gives, because they signed in it, or they or your staff chose it.',
  'list.not_among_languages':
    'Not among the languages on offer ({offered}): {named}. Those clients are invited as if the cell were empty.',
  'list.copy_rows_columns': 'Copy the rows and columns with your clients into a new workbook.',
  'list.workbook_protected_by': 'The workbook is protected by a password. Save a copy without one.',
  'list.old_office_file':
    'This is an old Office file, such as .xls. Save it as an Excel workbook (.xlsx) or as “CSV UTF-8”.',
  'list.no_xlsx_workbook':
    'This is no .xlsx workbook: it may be .ods, .numbers, .xlsb or a zip archive. Save it as an Excel workbook (.xlsx) or as “CSV UTF-8”.',
  'list.workbook_damaged_or':
    'The workbook is damaged or incomplete. Open it in your spreadsheet program and save it again.',
  'list.workbook_unpacks_more':
    'The workbook unpacks to more than {most} MiB, or takes too long to read. {copy}',
  'list.file_over_mib': 'The file is over {most} MiB. Import it in parts.',
  'list.file_not_text':
    'The file is not text. Save it as an Excel workbook (.xlsx) or as “CSV UTF-8”.',
  'list.only_workbook_sheets': 'Only a workbook has sheets, and this file is text.',
  'list.workbook_empty_or': 'The workbook is empty, or its only filled sheets are hidden.',
  'list.workbook_no_sheet': 'The workbook has no sheet “{typed}”. It has {sheets}.',
  'list.sheet_too_large': 'The sheet {sheets} is too large. {copy}',
  'list.read_sheet': 'Read the sheet {sheets}.',
  'list.also_listing_clients':
    'Also listing clients, and not read: {sheets}. Import one sheet at a time.',
  'list.other_sheets_not': 'Other sheets, not read: {sheets}.',
  'list.one_invitation_holds':
    'One invitation holds at most {most} websites. Import the file again to invite this client for the rest.',
  'list.joins_invitation_which':
    'It joins invitation {id}, which is waiting for an answer. No further mail is sent.',
  'list.line_gives_client': 'Line {line} gives this client another language, which is used.',
  'list.lines_give_website':
    'Lines {line} and {other_line} give this website different {what, select, term {frequencies or lengths} other {email addresses}}. Keep one.',
  'list.repeated': 'Line {line} has this website too.',
  'list.client_declined_invitations': 'This client has declined invitations, or asked for erasure.',
  'list.already_signed_as': 'Already signed as request {request_id}, which waits for its proof.',
  'list.already_authorized_until': 'Already authorized until {date}, by request {request_id}.',
  'list.client_stopped_these':
    'The client stopped these checks. They can sign again from their status page.',
  'list.client_stopped_checks':
    'The client stopped the checks of this website. They can sign on the form.',
  'list.invitation_waiting_answer': 'Invitation {invitation_id} is waiting for an answer.',
  'list.invitation_went_another':
    'Invitation {invitation_id} went to another address. Withdraw it first.',
  'list.invitation_expired_unanswered':
    'Invitation {invitation_id} expired unanswered. Resend it to ask again.',
  'list.client_left_website':
    'The client left this website out when signing invitation {invitation_id}. You can offer it again from there.',
  'list.column': 'column {number}',
  'list.role':
    '{role, select, website {website} email {email} name {name} language {language} frequency {frequency} months {months} company {company} first {first name} other {last name}}',
  'list.titles': 'Taken for a title: line {lines}.',
  'list.totals': 'Taken for totals or units: line {lines}.',
  'list.comments': 'Taken for a comment, because it begins with #: line {lines}.',
  'list.links': 'Read from a cell’s link, because its text is no address: line {lines}.',
  'list.hidden': 'Hidden in the sheet, and read all the same: line {lines}.',
  'list.read_from': '{role} from {columns}',
  'list.repeated_twin': 'Line {line} covers it, with and without www.',
  'list.changed_on_way': 'The file changed on its way here. Try again.',
} as const;
