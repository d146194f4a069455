import type { Knex } from 'knex';
import { groupBy, inChunks } from '../../../runtime/lists';
import { isoTime } from '../../../runtime/time';
import { type LossKind, type LossRow, losses } from '../../platform/tables/journal';
import { requests } from '../../platform/tables/requests';

export interface Loss {
  /** The request's, if the database has it. */
  id: number | null;
  kind: 'lost_request' | 'lost_steps' | `lost_${LossKind}`;
  explanation: string;
}

/** Of a request, what became of it. Otherwise a sentence, with what to do. */
const WORDS: Record<LossKind, string> = {
  accepted: 'signed',
  confirmed: 'confirmed',
  authority_reviewed: 'vouched for',
  retried: 'tried again',
  started: 'scanned',
  reviewed: 'reviewed',
  report_mailed: 'reported by mail',
  finding_closed: 'changed by closing a finding',
  finding_reopened: 'changed by opening a finding again',
  site_accepted: 'changed by accepting a change of the site',
  held: 'put on hold',
  series_ended: 'replaced by a renewal',
  care_mailed:
    'A care report was mailed. Its draft is held back, and goes again only if you release it by itself.',
  operator: 'An operator was added. Add them again.',
  invitations:
    'Clients were invited. Their links no longer open the invitation: import the list again.',
  key: 'A worker or bridge key was made. If "ct-scan keys list" lacks it, rotate that key again.',
  policy: 'The policy was changed. Look at "ct-scan policy list", and change it again.',
  dismissals:
    'A finding was dismissed on many sites, or that was undone. Look at "ct-scan findings dismissed", and do it again.',
  terms: 'Terms were published, and new signers get the earlier ones. Publish them again.',
  erasure:
    'An erasure was not finished, and its address is not known here. Confirm it again. Left to do:',
  configured: 'The service last ran with other values of these settings than it has here:',
  activity:
    'Other work was done until then, such as proofs, drafts, uploads and mail. It is not in the backup.',
  journal:
    'The journal is missing or out of date, so nothing that followed the backup is known: no Stop, erasure, hold or pause, no removed operator and no retired key. Repeat those that you know of, and look through "operators list" and "keys list".',
};

export async function addLoss(
  db: Knex,
  loss: Pick<LossRow, 'kind' | 'at'> & Partial<LossRow>,
): Promise<void> {
  await losses(db).insert(loss);
}

/** One for each request, and one for each other sort of thing. */
export async function findLosses(db: Knex): Promise<Loss[]> {
  const rows = await losses(db).orderBy(['at', 'id']);
  const present = new Map<string | null, number>();
  for (const some of inChunks([...new Set(rows.flatMap(({ identity }) => identity ?? []))], 500)) {
    const found = await requests(db).whereIn('identity', some).select('id', 'identity');
    for (const { id, identity } of found) present.set(identity, id);
  }
  const groups = groupBy(rows, ({ identity, kind, names }) => identity ?? `${kind} ${names ?? ''}`);
  return [...groups.values()].map((group) => {
    const last = group.at(-1) as LossRow;
    return last.identity === null
      ? otherLoss(last, group.length)
      : requestLoss(group, present.get(last.identity));
  });
}

function requestLoss(rows: LossRow[], id: number | undefined): Loss {
  const timeOf = new Map(rows.map(({ kind, at }) => [kind, at]));
  const steps = [...timeOf].map(([kind, at]) => `${WORDS[kind]} at ${isoTime(at)}`).join(', ');
  if (id === undefined) {
    const number = rows.find(({ former_id }) => former_id !== null)?.former_id ?? rows[0]?.identity;
    const consent = timeOf.has('confirmed')
      ? ' Its consent is gone too: its owner must sign again.'
      : '';
    return {
      id: null,
      kind: 'lost_request',
      explanation: `The former request ${String(number)} is not in the backup. It was ${steps}.${consent}`,
    };
  }
  const remarks = [
    timeOf.has('held') && 'The hold stands, without its purpose and files.',
    timeOf.has('series_ended') && 'Its regular checks stay ended.',
    timeOf.has('report_mailed') &&
      'Approving its report mails nothing, unless you ask for a second copy.',
  ];
  const explanation = [`After the backup it was ${steps}. The record of that is lost.`, ...remarks];
  return { id, kind: 'lost_steps', explanation: explanation.filter(Boolean).join(' ') };
}

function otherLoss({ kind, names, at }: LossRow, times: number): Loss {
  const when = times > 1 ? `${times} times, last at ${isoTime(at)}` : isoTime(at);
  const explanation = [`${when}:`, WORDS[kind], names && `${names}.`].filter(Boolean).join(' ');
  return { id: null, kind: `lost_${kind}`, explanation };
}

/** An operator has taken note of them. */
export async function acceptLosses(db: Knex): Promise<void> {
  await losses(db).delete();
}
