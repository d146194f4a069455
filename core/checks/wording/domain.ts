export const DOMAIN_PHRASES = {
  'finding.domain-expiring.name': 'Domain registration',
  'finding.domain-expiring.title': 'Your domain’s registration is running out',
  'finding.domain-expiring.why':
    'When it ends, your website and your email stop working, and somebody else can register the name.',
  'finding.domain-expiring.passed': 'Your domain is registered for more than 30 days from now.',
  'finding.domain-expiring.fix':
    'Renew the domain with the company that you registered it with. If it renews automatically, make sure that the payment details and the contact address there are current.',
  'evidence.domain_ends': 'The registry says that {domain} is registered until {end, date, long}.',
  'evidence.domain_ended':
    'The registry says that the registration of {domain} ended on {end, date, long}.',
  'evidence.domain_unregistered':
    'The registry has no entry for {domain}, and neither has the DNS.',
  'evidence.domain_lapsed': 'The registry has begun to delete {domain}.',

  'finding.nameservers-changed.name': 'Same name servers as before',
  'finding.nameservers-changed.title': 'Your domain has other name servers than before',
  'finding.nameservers-changed.why':
    'Name servers decide where your visitors and your email go. A change is expected after a move to another host or DNS provider. Otherwise somebody else may have taken control of the domain.',
  'finding.nameservers-changed.passed': 'We have seen no recent change of your name servers.',
  'finding.nameservers-changed.fix':
    'If you or your host made this change, there is nothing to do. If not, contact your domain’s registrar today, have the earlier name servers put back, and change your password there.',
  'evidence.nameservers_changed':
    'The name servers of {domain} are {now}. They were {before}. We first saw the change on {on, date, long}.',

  'finding.caa-blocks-renewal.name': 'Permission to renew the certificate (CAA)',
  'finding.caa-blocks-renewal.title': 'A DNS record will keep your certificate from being renewed',
  'finding.caa-blocks-renewal.why':
    'CAA records say who may issue certificates for your domain, and yours shut out the present issuer. Its next renewal will fail, and visitors will get a security warning once the certificate ends.',
  'finding.caa-blocks-renewal.passed':
    'No CAA record shuts out the issuer of your site’s certificate.',
  'finding.caa-blocks-renewal.fix':
    'Ask your DNS provider to correct the CAA records so that they allow this issuer, or ask your host for a certificate from an issuer that they allow.',
  'evidence.caa_others':
    'The certificate for {name} comes from {issuer}. The CAA records of {at} allow only {items}.',
  'evidence.caa_nobody':
    'The certificate for {name} comes from {issuer}. The CAA records of {at} allow no issuer.',
  'evidence.caa_needed': 'This record would allow it: {needed}',
  'evidence.caa_critical':
    'A CAA record of {at} is marked as critical and has the unknown tag “{tag}”, which stops every issuer.',

  'finding.mx-broken.name': 'Servers for incoming email (MX)',
  'finding.mx-broken.title': 'Email to your domain may not arrive',
  'finding.mx-broken.why':
    'MX records tell senders which servers take your email. Mail for a server that cannot be found is delayed, or goes back to its sender without your knowing.',
  'finding.mx-broken.passed': 'Each server that is named for your email has a public address.',
  'finding.mx-broken.fix':
    'Ask your email provider for its current MX records, and have your DNS provider put them in place of the old ones.',
  'evidence.mx_all_dead': 'No mail server of {domain} is a name with a public address: {items}.',
  'evidence.mx_some_dead':
    'Some mail servers of {domain} are not names with a public address: {items}.',
  'evidence.mx_null':
    '{domain} names mail servers, but also has the record that says that it takes no mail.',

  'finding.spf-missing.name': 'List of your email senders (SPF)',
  'finding.spf-missing.title': 'Your domain does not say who may send its email',
  'finding.spf-missing.why':
    'Without an SPF record, forged email in your name is harder to recognize, and any that you send is more likely to be treated as spam.',
  'finding.spf-missing.passed': 'Your domain has an SPF record.',
  'finding.spf-missing.fix':
    'List every service that sends email for you, your website and newsletter included. Ask your DNS provider to publish one TXT record that starts with v=spf1, names each as its instructions say, and ends with ~all.',
  'finding.spf-missing.fix_for.spf_missing_no_mail':
    'If you send no email from this domain, not even from a form on your website, ask your DNS provider to publish the TXT record “v=spf1 -all”. It says that all such email is forged.',
  'evidence.spf_missing': '{domain} has no TXT record that starts with v=spf1.',
  'evidence.spf_missing_no_mail':
    '{domain} has no SPF record. It names no mail server either, so it seems not to be used for email.',

  'finding.spf-invalid.name': 'Working SPF record',
  'finding.spf-invalid.title': 'Your domain’s SPF record does not work',
  'finding.spf-invalid.why':
    'A mail server that meets this error gives up on the record. Your own email may then be refused or treated as spam, and forged email is not marked as such.',
  'finding.spf-invalid.passed': 'Your SPF record has no errors, and keeps within ten lookups.',
  'finding.spf-invalid.fix':
    'Ask whoever looks after your DNS to correct the record. There must be exactly one, and it should name only the services that still send email for you.',
  'evidence.spf_several':
    '{domain} has {count, plural, one {# SPF record} other {# SPF records}}, and only one is allowed.',
  'evidence.spf_syntax': 'In the SPF record of {domain}, “{term}” is not valid.',
  'evidence.spf_target_missing': 'The record refers to {domain}, which has no SPF record.',
  'evidence.spf_lookups':
    'The record needs more than the ten DNS lookups that are allowed. The eleventh is “{term}”, in the record of {domain}.',
  'evidence.spf_void_lookups':
    'More than two of the record’s lookups find nothing, which is not allowed: {items}.',
  'evidence.spf_many_mx':
    'The record refers to the mail servers of {host}. There are {count, number}, and ten are allowed.',

  'finding.spf-open.name': 'SPF record that shuts out strangers',
  'finding.spf-open.title': 'Your SPF record does not shut out other senders',
  'finding.spf-open.why':
    'Anyone can send email in your name, and the record gives mail servers no reason to doubt it.',
  'finding.spf-open.passed': 'Your SPF record disowns the senders that it does not list.',
  'finding.spf-open.fix':
    'Ask whoever looks after your DNS to list only the services that send email for you, and to end the record with ~all or -all. If the domain sends no email, the whole record is “v=spf1 -all”.',
  'evidence.spf_pass': 'In the SPF record of {domain}, “{term}” approves strangers’ servers.',
  'evidence.spf_neutral':
    'In the SPF record of {domain}, “{term}” says nothing against strangers’ servers.',
  'evidence.spf_no_ending':
    'The SPF record of {domain} does not end with ~all or -all, so it says nothing against strangers’ servers.',

  'finding.dmarc-missing.name': 'Rule for forged email (DMARC)',
  'finding.dmarc-missing.title': 'Your domain has no rule for forged email',
  'finding.dmarc-missing.why':
    'Without a DMARC record, mail servers are not told to refuse email that only pretends to come from you, such as a false invoice to your customers.',
  'finding.dmarc-missing.passed': 'Your domain has a DMARC record.',
  'finding.dmarc-missing.fix':
    'Ask your DNS provider to publish a TXT record named _dmarc with “v=DMARC1; p=none; rua=mailto:” and an address for reports. Once the reports show that all your own email passes, change p=none to p=quarantine or p=reject.',
  'finding.dmarc-missing.fix_for.dmarc_missing_no_mail':
    'If you send no email from this domain, not even from a form on your website, ask your DNS provider to publish a TXT record named _dmarc with “v=DMARC1; p=reject”.',
  'evidence.dmarc_missing': '_dmarc.{domain} has no DMARC record.',
  'evidence.dmarc_missing_no_mail':
    '_dmarc.{domain} has no DMARC record. The domain names no mail server, so it seems not to be used for email.',

  'finding.dmarc-invalid.name': 'Working DMARC record',
  'finding.dmarc-invalid.title': 'Your domain’s DMARC record does not work',
  'finding.dmarc-invalid.why':
    'Mail servers apply no rule from a faulty record, so it does not stop forged email in your name.',
  'finding.dmarc-invalid.passed': 'Mail servers can read your DMARC record.',
  'finding.dmarc-invalid.fix':
    'Ask whoever looks after your DNS to leave exactly one record, which starts with “v=DMARC1;” and goes on with p=none, p=quarantine or p=reject.',
  'evidence.dmarc_start': 'The record at {name} does not start with “v=DMARC1;”: {record}',
  'evidence.dmarc_several':
    '{name} has {count, plural, one {# DMARC record} other {# DMARC records}}, and only one is allowed.',
  'evidence.dmarc_policy': 'The record at {name} has no valid policy in p or sp: {record}',

  'finding.dmarc-weak.name': 'DMARC rule that stops forged email',
  'finding.dmarc-weak.title': 'Your DMARC rule lets forged email through',
  'finding.dmarc-weak.why':
    'This is the right way to begin. As long as it stays so, email that pretends to come from you can still be delivered.',
  'finding.dmarc-weak.passed': 'Your DMARC record tells mail servers to hold back forged email.',
  'finding.dmarc-weak.fix':
    'Once your DMARC reports show that all your own email passes, have the record changed to p=quarantine or p=reject, without pct, t=y or sp=none.',
  'finding.dmarc-weak.fix_for.dmarc_none_no_mail':
    'If you send no email from this domain, not even from a form on your website, have the record changed to “v=DMARC1; p=reject” now.',
  'evidence.dmarc_none': 'The policy at {name} is p=none, which only observes.',
  'evidence.dmarc_none_no_mail':
    'The policy at _dmarc.{domain} is p=none, which only observes. The domain names no mail server, so it seems not to be used for email.',
  'evidence.dmarc_testing': 'The policy at {name} is marked as a test, with t=y.',
  'evidence.dmarc_partial':
    'The policy at {name} applies to only {percent, number}% of forged email.',
  'evidence.dmarc_subdomains': 'The policy at {name} leaves out all subdomains, with sp=none.',

  'not_checked.platform_domain':
    'Your site’s address is under a platform’s domain, which the platform looks after.',
  'not_checked.dns_failed': 'We got no answer to a DNS question that this check needs.',
  'not_checked.domain_not_in_dns': 'The domain is not in the DNS at all.',
  'not_checked.first_lookup': 'We have no earlier check to compare with.',
  'not_checked.no_mail': 'Your domain names no server for incoming email.',
  'not_checked.no_spf': 'There is no working SPF record to judge.',
  'not_checked.spf_depends_on_sender':
    'Part of the SPF record differs from sender to sender, so we could not follow all of it.',
  'not_checked.no_dmarc': 'There is no working DMARC record to judge.',
  'not_checked.issuer_unknown':
    'Your CAA records allow only some issuers, and we do not know which name yours goes by in them.',
  'not_checked.no_registry_service':
    'The registry for your domain’s ending offers no lookup that we can use. Your registrar can tell you when the registration ends.',
  'not_checked.registry_failed': 'We got no answer from your domain’s registry.',
  'not_checked.not_in_registry': 'The registry has no public entry for this domain.',
  'not_checked.registry_gives_no_end': 'The registry does not say when the registration ends.',
} as const;
