import { canonicalHash } from '../../../plugin/contract/hashing';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { ActionRefusal } from '../../platform/refusal';
import { previews } from '../../platform/tables/report';
import { automatedFindings } from './decisions';
import { scanReading } from './draft-report';
import { savedReview } from './reviews';
import { phrased } from '../../platform/language/phrased';

// A command that previews and a command that sends share nothing but the database.

export function findingsChanged(): ActionRefusal {
  return new ActionRefusal('findings_changed', phrased('refusal.review_or_findings'));
}

export async function notePreview(request: LockedRequest, viewer: string): Promise<void> {
  const { tx, row, now } = request;
  await previews(tx.db)
    .insert({
      request_id: row.id,
      viewer,
      findings_hash: await findingsHash(request),
      review_version: row.review_version,
      previewed_at: now,
    })
    .onConflict(['request_id', 'viewer'])
    .merge();
}

/** For a save that is recorded under another name than the viewer's. */
export async function noteOwnSave({ tx, row }: LockedRequest, viewer: string): Promise<void> {
  const { id: request_id, review_version } = row;
  await previews(tx.db).where({ request_id, viewer }).update({ review_version });
}

/** The sender's own last preview counts, or else anybody's. What the sender has saved since is no surprise. */
export async function demandAsPreviewed(request: LockedRequest, names: string[]): Promise<void> {
  const { tx, row } = request;
  const all = await previews(tx.db).where({ request_id: row.id }).orderBy('previewed_at', 'desc');
  const own = all.find(({ viewer }) => names.includes(viewer));
  const last = own ?? all[0];
  if (last === undefined) return;
  if (last.findings_hash !== (await findingsHash(request))) throw findingsChanged();
  if (own === undefined || own.review_version === row.review_version) return;
  if (!names.includes((await savedReview(tx.db, row.id)).saved_by ?? '')) throw findingsChanged();
}

export async function forgetPreviews({ tx, row }: LockedRequest): Promise<void> {
  await previews(tx.db).where({ request_id: row.id }).delete();
}

async function findingsHash(request: LockedRequest): Promise<string> {
  // The same whoever looks, and in whatever language.
  const language = request.tx.ctx.languages.english;
  const { reading } = await scanReading(request, language);
  const { automated, policy } = await automatedFindings(request, language.say, reading);
  const listed = automated.map(({ key, shown, inherited }) => [
    key,
    shown.severity,
    inherited?.batch ?? null,
  ]);
  return canonicalHash([policy.revision, listed]);
}
