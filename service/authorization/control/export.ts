import { strToU8, zipSync } from 'fflate';
import { registeredDomainOf } from '../../../core/domain/registered';
import type {
  LeftOut,
  PendingProof,
  ProofChoice,
  ProofFormat,
} from '../../../plugin/contract/admin/proofs';
import { challengeFileUrl, CONTROL } from '../../../plugin/contract/control';
import { profileOf } from '../../../plugin/contract/profiles';
import { csvHead, csvRows } from '../../../runtime/csv';
import { groupBy } from '../../../runtime/lists';
import type { Context } from '../../platform/context';
import type { Say } from '../../platform/language/wording';
import { recordHost, signedHosts } from '../requests/hosts';
import { codeOf } from './challenge';
import { allPending, isChosen, type Pending, shownPending } from './pending';
import { shownRecordName } from './record-name';

const TTL_S = 300;
const MAX_NAME_LENGTH = 253;
const COLUMNS = `site zone name type ttl value file_urls file_content contact_name contact_email
  source request`.split(/\s+/);

type Omission = 'platform' | 'name_too_long' | 'crowded' | 'owner_only' | 'shared_host';

export interface ProofExport {
  name: string;
  content: string | Buffer;
  /** With `file`, where the terms let staff have one looked for. */
  proofs: (PendingProof & { file: { urls: string[]; content: string } | null })[];
  left_out: LeftOut[];
}
type Exported = ProofExport['proofs'][number];

export async function exportProofs(
  ctx: Context,
  { format, ...choice }: ProofChoice & { format: ProofFormat },
  say: Say,
): Promise<ProofExport> {
  // Where two signers' proofs cannot both be published, the invited one's is.
  const all = (await allPending(ctx, choice)).sort((a, b) => b.invited - a.invited);
  const omissionOf = { zone: recordOmissions(), files: fileOmissions(), csv: () => null }[format];
  const proofs: Exported[] = [];
  const left_out: LeftOut[] = [];
  for (const row of all) {
    const code = isChosen(row, choice) ? omissionOf(row) : 'not_invited';
    if (code === null) proofs.push({ ...shownPending(ctx, row), file: fileOf(row) });
    else left_out.push({ id: row.named_id, site: row.site, code, message: say(`proofs.${code}`) });
  }
  const [name, content] = {
    zone: () => ['proofs.zone', zoneLines(proofs)] as const,
    csv: () => ['proofs.csv', csvHead(COLUMNS) + csvRows(COLUMNS, proofs.map(cellsOf))] as const,
    files: () => ['proofs.zip', zipOf(proofs)] as const,
  }[format]();
  return { name, content, proofs, left_out };
}

function fileOf(row: Pending): Exported['file'] {
  if (!profileOf(row)?.looksForStaff) return null;
  return { urls: signedHosts(row).map(challengeFileUrl), content: codeOf(row) };
}

function recordOmissions(): (row: Pending) => Omission | null {
  const codesAt = new Map<string, Set<string>>();
  return (row) => {
    const name = shownRecordName(row);
    if (registeredDomainOf(recordHost(row)).isPlatform) return 'platform';
    if (name.length > MAX_NAME_LENGTH) return 'name_too_long';
    const codes = codesAt.get(name) ?? new Set();
    // A look gives up on a name with more records than this.
    if (!codes.has(codeOf(row)) && codes.size >= CONTROL.maxObservations) return 'crowded';
    codesAt.set(name, codes.add(codeOf(row)));
    return null;
  };
}

function fileOmissions(): (row: Pending) => Omission | null {
  const codeAt = new Map<string, string>();
  return (row) => {
    if (fileOf(row) === null) return 'owner_only';
    const [hosts, code] = [signedHosts(row), codeOf(row)];
    if (hosts.some((host) => (codeAt.get(host) ?? code) !== code)) return 'shared_host';
    for (const host of hosts) codeAt.set(host, code);
    return null;
  };
}

/** Names are absolute and there is no $ORIGIN, so that the lines change nothing around them. */
function zoneLines(proofs: Exported[]): string {
  const zones = groupBy(proofs, ({ record }) => record.zone);
  return [...zones.keys()]
    .sort()
    .map((zone) => `; ${zone}\n${[...new Set(zones.get(zone)?.map(zoneLine))].join('')}`)
    .join('\n');
}

function zoneLine({ record: { name, value }, source, contact_email }: Exported): string {
  const signer = contact_email.replace(/[^\w@.+-]/g, '?');
  const remark = source === 'form' ? `; not invited: ${signer}\n` : '';
  return `${remark}${name}. ${TTL_S} IN TXT "${value}"\n`;
}

function cellsOf({ id, record, file, ...proof }: Exported): object {
  return {
    ...proof,
    ...record,
    type: 'TXT',
    ttl: TTL_S,
    file_urls: file?.urls.join(' '),
    file_content: file?.content,
    request: id,
  };
}

function zipOf(proofs: Exported[]): Buffer {
  const files = proofs.flatMap(({ hosts, file }) =>
    hosts.map((host) => [host + CONTROL.filePath, strToU8(`${file?.content ?? ''}\n`)] as const),
  );
  return Buffer.from(zipSync(Object.fromEntries(files), { level: 0 }));
}
