export const PROOF_WORDING = {
  'proofs.suspended_client':
    'We had accepted other evidence that {host} is yours. Its name servers or the website itself have changed since, so we have paused the checks. Your status page explains how to start them again. If the website is no longer yours, please stop them.',
  'proofs.suspended_subject':
    '{count, plural, one {ct-scan: # site is paused, because its authority review is suspended} other {ct-scan: # sites are paused, because their authority reviews are suspended}}',
  'proofs.suspended_mail':
    'A paused site gets no check. Make sure that it still belongs to your client. Then record a new review, or publish its proof.',
  'proofs.suspended_more': '{count, plural, one {There is # more.} other {There are # more.}}',
  'proofs.open': 'Open the pending proofs',
  'proofs.name_servers_changed': 'The domain’s name servers have changed to {servers}.',
  'proofs.domain_gone': 'The domain has no name servers any more. It may have lapsed.',
  'proofs.site_changed': 'The address shows a different website than before.',

  'proofs.not_invited':
    'You did not invite this signer, and anybody can name any site on the public form.',
  'proofs.platform': 'Its domain is a platform’s, whose DNS you cannot change.',
  'proofs.name_too_long': 'The record’s name would be longer than the DNS allows.',
  'proofs.crowded': 'Too many others have signed for this site. Revoke those whom you do not know.',
  'proofs.shared_host': 'Another signer’s file is for the same host, which can serve only one.',
  'proofs.owner_only': 'Under the terms that were signed, only the owner can ask for this look.',
  'proofs.not_waiting': 'It no longer waits for a proof.',
  'proofs.under_way': 'Another look is under way.',
  'proofs.held': 'It was restored from a backup, and waits for “ct-scan reconcile”.',
  'proofs.too_many_looks': 'It has been looked for ten times in the last 24 hours.',
} as const;
