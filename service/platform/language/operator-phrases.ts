/** What the operator is told about the installation itself. */
export const OPERATOR_WORDING = {
  'operator.open': 'Open the overview',
  'operator.test_subject': 'ct-scan can send mail',
  'operator.test': 'This test took the same way as your customers’ mail will.',
  'operator.test_spam':
    'If you found it among your spam, so will they. Run “ct-scan doctor”, which looks at the sender’s SPF and DMARC records.',
  'operator.service': 'Service',
  'operator.flood_subject': 'ct-scan: the form is being flooded',
  'operator.flood':
    '{count, plural, one {# confirmation mail of the last 24 hours is} other {# confirmation mails of the last 24 hours are}} unanswered, so most further ones are held back. A reserve is kept for real visitors, and your customers’ mail goes first.',
  'operator.flood_advice':
    'If someone tells you that no mail came, find their request in the queue and send its link again. If all these requests are real, raise the limit in the settings. Pausing closes the form, and holds every confirmation mail that has not left.',
  'operator.silent_subject': 'ct-scan: no worker has been seen for ten minutes',
  'operator.silent':
    'No proof is checked and no site is scanned until one calls. Requests wait meanwhile. Run “ct-scan doctor” where the worker should be running.',
  'operator.last_seen': 'Last seen',
  'operator.not_seen': 'not in the last week',
  'operator.worker_back_subject': 'ct-scan: a worker is back',
  'operator.network':
    'This worker cannot check any site meanwhile. No site is marked for it, no client is told, and checks go on by themselves once it is mended.',
  'operator.worker': 'Worker',
  'operator.since': 'Since',
  'operator.network_back_subject': 'ct-scan: no worker reports a fault of its network any more',
  'operator.all_clear': 'Checks and scans go on by themselves.',
  'operator.disk_subject': 'ct-scan: a disk is nearly full',
  'operator.disk':
    'Once it is full, no request can be taken and no site is checked. Stop goes on working. Run “ct-scan doctor” where the service runs, which names the disk, and make room there.',
  'operator.reviews_subject':
    'ct-scan: {count, plural, one {# review is} other {# reviews are}} waiting',
  'operator.many_reviews_subject': 'ct-scan: over {count, number} reviews are waiting',
  'operator.reviews': 'A customer gets no report until somebody has reviewed the scan and sent it.',

  'outage.heading': 'A fault on our side',
  'outage.subject':
    'ct-scan: {fault, select, resolver_failed {our DNS resolver does not work} other {our worker cannot reach the internet}}',
  'outage.subject_past':
    'ct-scan: {fault, select, resolver_failed {our DNS resolver did not work} other {our worker could not reach the internet}} for a time',
  'outage.subject_with_news':
    '{subject}, and {fault, select, resolver_failed {our DNS resolver does not work} other {our worker cannot reach the internet}}',
  'outage.present':
    'At present {fault, select, resolver_failed {our DNS resolver does not work} other {our worker cannot reach the internet}}. That began on {since}.',
  'outage.past':
    'From {since} to {until} {fault, select, resolver_failed {our DNS resolver did not work} other {our worker could not reach the internet}}.',
  'outage.reported':
    '{worker} reports that {fault, select, resolver_failed {our DNS resolver does not work} other {our worker cannot reach the internet}}. That began at {since}.',
  'outage.left_out': 'The check of {count, plural, one {# site} other {# sites}} was left out.',
  'outage.harmless':
    'It says nothing about any site: no authorization was paused for it, and no client was told.',
  'outage.then': 'Checks then go on by themselves.',
  'outage.over': 'Checks go on by themselves.',
  'outage.fix_resolver_failed':
    'Run “ct-scan doctor” where the worker runs. Mend the resolver or its connection to the internet, or name another in the setting “resolver”.',
  'outage.fix_uplink_failed':
    'Look at the connection, routes and firewall of the machine where the worker runs. It needs ports 53, 80 and 443.',

  'sign_in.title': 'Sign in',
  'sign_in.how': 'To get a sign-in link, run this where the service runs:',
  'sign_in.as': 'Sign in as {name}',
  'sign_in.used_up': 'This link is used up or has expired',
  'sign_in.no_script': 'The admin screens need JavaScript.',
} as const;
