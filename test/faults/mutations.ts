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
} as const;

/** Takes one safeguard out of the text of dist/cli.js. */
export function mutate(bundle: string, name: keyof typeof MUTATIONS): string {
  const [pattern, replacement] = MUTATIONS[name];
  if (!pattern.test(bundle)) throw new Error(`The mutation “${name}” no longer fits the code.`);
  return bundle.replace(pattern, replacement);
}
