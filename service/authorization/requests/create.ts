import type { Transaction } from '../../platform/context/transaction';
import { evidenceHash, type SignedColumns } from '../intake/evidence';
import { type AcceptanceRow, acceptances } from '../../platform/tables/intake';
import { hostOf, siteOf } from '../../../core/target';
import { randomHex, sha256 } from '../../../plugin/contract/hashing';
import { mailboxOf, recipientOf } from '../../../core/mailbox';
import { countProgress } from './daily-counts';
import { appendEvent } from './events';
import { LockedRequest } from './locked-request';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { SCANNED_STATES } from './states';

export type NewRequest = Omit<SignedColumns, 'identity'> &
  Pick<RequestRow, 'intake_key' | 'profile' | 'created_at' | 'confirm_by'> &
  Partial<
    Pick<
      RequestRow,
      | 'referrer'
      | 'language'
      | 'retry_of'
      | 'try_number'
      | 'series_id'
      | 'run_number'
      | 'routine'
      | 'further'
    >
  >;

/** Stores a request with its evidence, awaiting confirmation. */
export async function createRequest(
  tx: Transaction,
  columns: NewRequest,
  evidence: AcceptanceRow,
): Promise<LockedRequest> {
  const request = await insertRequest(tx, { ...columns, identity: randomHex(32) }, evidence);
  const { id, run_number, state, terms_version, created_at } = request.row;
  const detail = { state, terms_version };
  // A run dates from when its series was seen to be live. The clock has been read again since.
  if (run_number > 1)
    await appendEvent(tx.db, id, { kind: 'run_scheduled', at: created_at, detail });
  else await request.record('accepted', detail);
  return request;
}

/** The same with no event, for a request whose history was written elsewhere. */
export async function insertRequest(
  tx: Transaction,
  columns: NewRequest & Pick<RequestRow, 'identity'> & Partial<Pick<RequestRow, 'imported_at'>>,
  evidence: AcceptanceRow,
): Promise<LockedRequest> {
  const host = hostOf(columns.target);
  const contactAndSite = { mailbox: mailboxOf(columns.contact_email), site: siteOf(host) };
  const previous = await requests(tx.db)
    .where(contactAndSite)
    .orderBy('id', 'desc')
    .whereIn('state', SCANNED_STATES)
    .first('id');
  const [id = 0] = await requests(tx.db).insert({
    ...columns,
    state: 'awaiting_confirmation',
    stage: 'confirming',
    deadline_at: columns.confirm_by,
    host,
    ...contactAndSite,
    previous_id: previous?.id ?? null,
    scope_hash: sha256(columns.target),
    recipient: recipientOf(columns.contact_email),
    evidence_hash: evidenceHash(columns, evidence),
  });
  const { summary, signature, statement, terms_url, contract, origin } = evidence;
  // The runs of a series share the acceptance of the request that was signed.
  if (!columns.series_id)
    await acceptances(tx.db).insert({
      request_id: id,
      summary,
      signature,
      statement,
      terms_url,
      contract,
      language: evidence.language,
      summary_form: evidence.summary_form,
      origin,
    });

  const request = await LockedRequest.lock(tx, id);
  if (request === undefined) throw new Error('The new request did not read back.');
  await countProgress(tx.db, null, request.row);
  return request;
}
