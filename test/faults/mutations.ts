/** Safeguards that a run can be made without, to show that it would notice their absence. */
export const MUTATIONS = {
  /** Admits whatever the request's state. Liveness goes too: it alone would refuse after a Stop. */
  admission: [/^ *demandAdmissibleState\(request\w*, call\w*\);\s*await demandLive\([^)]*\);/m, ''],
  /** Sends a receipt from memory alone. */
  receipt: [/(async store\(marker[^]*?)await writeDurably\([^;]*;/, '$1'],
  /** Sends a mail even if another process has claimed it. */
  outbox: [/(async function claimAndWrite\([^]*?)if \(matched === 0\) return null;/, '$1'],
  /** Grants a further check however many there have been. */
  further: [/(async function allowanceOf\([^]*?)if \(left > 0 \|\|/, '$1if (true ||'],
  /** Ends only the link's own request, and what shares its series or its code. */
  stop: [
    /await stopSite\((ctx\w*), (row\w*)\.contact_email, row\w*\.site\);/,
    'await withRequest($1, $2.series_id ?? $2.id, (request) => withdraw(request));',
  ],

  /** Puts alerts into a mail although an earlier one has told them. */
  'alert-once': [/(function unmailedOf\([^]*?)\.whereNull\("mail_id"\)/, '$1'],
  /** Mails alerts to a client. */
  'alert-address': [
    /lock\((tx\w*)\) \{\s*const (address\w*) = addressOf\w*\(tx\w*\.ctx\);/,
    'async lock($1) { const $2 = (await $1.db("requests").first()).contact_email;',
  ],
  /** Calls a finding over although it is still there. */
  'alert-over': [
    /(function kindOf\(ctx\w*, \{ row, before, mark[^]*?)if \(row\.state === "fixed"\)/,
    '$1if (true)',
  ],
  /** Neither drops nor leaves out the alerts of a site that is no longer in care. */
  'alert-stop': [
    /if \(!inCare\w*\.includes\([^)]*\)\)([^]*?alertsIn\(db, which), inCare\w*\)/,
    'if (false)$1)',
  ],

  /** Releases a care report that has been released. */
  'care-once': [/(async function releaseOne\([^]*?)if \(row\.status === "released"\)[^;]*;/, '$1'],
  /** Lets a restore forget that a care report was mailed. */
  'care-journal': [/await journalNow\(tx\w*, "care_mailed"[^;]*;/, ''],
  /** Lets a restore forget that a recipient left. */
  'care-leave': [/return removeRecipientAgain\([^;]*;/, 'return;'],
  /** Copies a care report to every client's recipients. */
  'care-readers': [
    /(async function freeze\([^]*?)\.whereIn\("clients.mailbox", \w+\)([^]*?) && signer === row\.mailbox/,
    '$1$2',
  ],
  /** Copies it to whoever was named, without their yes. */
  'care-yes': [/(async function freeze\([^]*?)\.whereNotNull\("confirmed_at"\)/, '$1'],
  /** Asks a recipient about another client's site. */
  'care-question': [
    /(sharingSeries\(db, await ctx\w*\.clock\.shared\(db\)\))\.where\(/,
    '$1.whereNot(',
  ],
  /** Puts every client's sites into each report. */
  'care-sites': [
    /(const standing\w* = await )theirs\(\)([^]*?covered: )rows\.map/,
    '$1seriesIn(db, month)$2standing.map',
  ],
  /** Sends the copies that wait in spite of a Stop. */
  'care-stop': [/if \(copy\w*\.isWithdrawn \|\| /, 'if ('],
  /** Shows a mail as sent although nobody knows. */
  doubt: [/(=== "uncertain"\) return \{ state: )"unknown"/, '$1"accepted"'],
} as const;

/** Takes one safeguard out of the text of dist/program.js. */
export function mutate(bundle: string, name: keyof typeof MUTATIONS): string {
  const [pattern, replacement] = MUTATIONS[name];
  if (!pattern.test(bundle)) throw new Error(`The mutation “${name}” no longer fits the code.`);
  return bundle.replace(pattern, replacement);
}
