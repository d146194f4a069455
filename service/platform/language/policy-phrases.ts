/** What a report says of the agency's policy, and the reasons of the policy that is shipped. */
export const POLICY_WORDING = {
  'policy.label': 'How we rate it',
  'policy.rated':
    '{organization} rates this “{rating}” on every website, where the check alone says “{own}”. {reason}',
  'policy.off':
    '{organization} has turned this check off for every website, so it does not count as passed. {reason}',
  'policy.caveat_rated':
    '{organization} rates {count, plural, one {# finding} other {# findings}} differently from the automated check. The full report says why.',
  'policy.caveat_off':
    '{organization} has turned off {count, plural, one {# check} other {# checks}}. The full report says which, and why.',

  'policy.reason_headers':
    'This is optional: it is an extra layer of defence that ordinary hosting leaves out, and its absence is no flaw by itself.',
  'policy.reason_hardening':
    'This is optional: it helps only against an attacker who already controls a visitor’s network or another website.',
  'policy.reason_version':
    'This is optional: hiding a version mends nothing, and showing it lets us warn you when it is out of date.',
  'policy.reason_mail':
    'This is optional: stricter rules make mail in your name harder to forge, but need care so that your own mail still arrives.',
} as const;
