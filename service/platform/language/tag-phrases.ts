/** Proof of control by a meta tag. */
export const TAG_WORDING = {
  'proof.tag_heading': 'Option 3: add a tag to your homepage',
  'proof.tag_intro': 'This is the easiest way on Wix, Squarespace or Shopify.',
  'proof.tag_step_1': 'Copy this line. Your visitors will not see it.',
  'proof.tag_label': 'Tag',
  'proof.tag_step_2': 'Paste it into the head of your homepage.',
  'proof.tag_on_wix':
    'In your dashboard, open Settings → Custom Code and add the tag. Choose All pages, Head and the code type Essential, and apply it. The site must be published and have a connected domain.',
  'proof.tag_on_squarespace':
    'Open Code Injection, which the search in your dashboard finds. Paste the tag into Header and save. Not every plan has Code Injection.',
  'proof.tag_on_shopify':
    'Open Online Store → Themes → Edit code, and the file theme.liquid. Paste the tag on a new line below <head> and save. The store must be open without a password.',
  'proof.tag_elsewhere_label': 'Anywhere else',
  'proof.tag_elsewhere':
    'Put the tag directly after <head> in the page’s HTML, or into the setting for header code. A tag manager or a text block does not work.',
  'proof.tag_step_3':
    'Make sure that the change is published, and that your homepage opens with https:// and without a warning.',
  'proof.tag_submit': 'Look for the tag',
  'proof.tag_submit_on': 'Look for the tag on {host}',
  'invite.or_tag': 'Or add a tag to the homepage (Wix, Squarespace, Shopify)',

  'hint.tag_missing':
    'The homepage of {host} does not have the tag. Check that the change is published and that the website needs no password, and clear the website’s cache if it has one.',
  'hint.tag_misplaced':
    'The tag is not where it counts. Copy it again exactly as it is shown here, and put it directly after <head>, outside any comment or script.',
  'hint.tag_redirect':
    '{host} redirects to {detail}, where we cannot look for the tag. If that is a sign-in page, open the website to the public. Otherwise use the DNS record, or start a new request for the address where your website really lives.',
  'hint.tag_disallowed':
    'The robots.txt file of {host} keeps us from reading the homepage, and would keep the check out too. On a site builder, look for the setting that hides the website from search engines or crawlers.',
  'hint.tag_refused':
    'The website would not give us its homepage (status {detail}). A password or a firewall may be in the way. The DNS record avoids that.',

  'mail.tag':
    'On Wix, Squarespace or Shopify, the easiest way is a tag in your homepage. Copy it from your status page, and then:',
  'mail.tag_after': 'After that, choose “Look for the tag” on your status page.',
} as const;
