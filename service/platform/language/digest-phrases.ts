/** The digest, which tells the agency its sites' news. */
export const DIGEST_WORDING = {
  'severity.critical': 'critical',
  'severity.high': 'high',
  'severity.medium': 'medium',
  'severity.low': 'low',
  'severity.info': 'info',
  'severity.count_critical': '{count, number} critical',
  'severity.count_high': '{count, number} high',
  'severity.count_medium': '{count, number} medium',
  'severity.count_low': '{count, number} low',
  'severity.count_info': '{count, number} info',

  'digest.subject_news': 'ct-scan: news of {count, plural, one {# site} other {# sites}}',
  'digest.subject_trouble': 'ct-scan: {count, plural, one {# site} other {# sites}} in trouble',
  'digest.subject_both':
    'ct-scan: {count, plural, one {# site} other {# sites}} in trouble, and news of {others, number} more',
  'digest.subject_doubtful': 'ct-scan: a digest may not have reached you',
  'digest.doubtful':
    'The digest of {date}, with news of {count, plural, one {# site} other {# sites}}, may not have reached you. If it did not, read it with “ct-scan digest show {id}”.',
  'digest.in_trouble': 'Broken or tampered with',
  'digest.in_trouble_short': 'Broken or tampered with, in short',
  'digest.good_news': 'Good news',
  'digest.for_information': 'For information',
  'digest.rest_heading': 'More than fits here',
  'digest.rest':
    'There is news of {count, plural, one {# site} other {# sites}} more (at worst: {worst}).',
  'digest.show': '“ct-scan digest show {id}” lists everything.',
  'digest.open': 'Open Sites',
  'digest.further_changes': 'Further changes',

  'news.new': 'New',
  'news.advisory': 'New in the advisories',
  'news.reopened': 'No longer dismissed',
  'news.worse': 'Worse',
  'news.further': 'A further advisory',
  'news.still_open': 'Still open',
  'news.not_assessed': 'Could not be assessed',
  'news.no_longer_seen': 'No longer seen',
  'news.seen_again': 'Seen again',
  'news.withdrawn': 'Withdrawn',
  'news.came_and_went': 'Came and went',
  'news.fixed': 'Fixed',
  'news.withdrawn_text':
    'The site is the same, but the advisories or our checks no longer count this against it.',
  'news.not_assessed_text': 'It stays open: the last check could not tell.',
  'news.first_seen': 'First seen on {date}.',
  'news.carried': 'The last check could not tell whether that is over.',
  'news.to_do': 'What to do',
  'news.changed_site':
    'Open the site. If it is the client’s new one, accept it in Sites: until then nothing counts as fixed. If it is not, check today that the domain is still the client’s, and contact the hosting company.',
  'news.as_above': 'As for {site} above.',
  'news.record': 'Advisory: {name}',
  'news.first': 'First result',
  'news.first_nothing': 'No finding in what was checked.',
  'news.first_basic': 'Only versions were looked at.',
  'news.unassessed': 'Cannot be assessed',
  'news.unassessed_proof':
    'The look for its proof got no answer, so the check was left out. Open findings stay open.',
  'news.unassessed_text':
    'The last check did not get its homepage ({reason}). Open findings stay open.',
  'news.assessed': 'Assessed again',
  'news.assessed_text': 'The last check got its homepage.',
  'news.paused': 'Checks are paused',
  'news.paused_text':
    'The proof of control went with the site, which gets no request until that is back. We find a DNS record by ourselves; for a file, the client must ask on their status page.',
  'news.proof_lost': 'Proof is gone',
  'news.proof_lost_text': 'The site gets no request until its proof of control is back.',
  'news.proof_back': 'Proof is back',
  'news.proof_back_text': 'Checks go on.',
  'news.ending': 'Authorization ends',
  'news.ending_text': 'Its last day is {date}, unless it is renewed.',
  'news.ended': 'Authorization has ended',
  'news.ended_text':
    '{reason, select, expired {It ran out, and was not renewed.} customer_stopped {The client stopped it.} operator_revoked {It was revoked.} other {What was signed no longer holds.}} The site is no longer checked.',
  'news.gone_pages':
    'What was read no longer links to or loads the pages and scripts that had “{title}”, so they were not read again. If they were deleted, close the finding on the site’s screen.',
  'news.gone_trouble':
    '“{title}” no longer shows. Whether the site works is unknown until a check has read its page, which needs its proof of control.',
  'news.gone_software':
    'The homepage no longer shows {subject}, which had a known vulnerability. If it was removed, close the finding on the site’s screen.',
  'news.mended': 'Mended',
  'news.mended_text': 'The last check read the site’s own page, and this is over: “{title}”.',
} as const;
