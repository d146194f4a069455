import type { Knex } from 'knex';
import type { Finding } from '../../../core/assessment';
import type { Source } from '../../../core/changes';
import { examples } from '../../../core/checks/check';
import { DOMAIN_EXPIRING } from '../../../core/domain/registration';
import type { Sighting } from '../../../plugin/contract/sighting';
import type { StoredSighting } from '../../platform/tables/queue';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { findingsOf, saveFindings } from '../queue/results';
import type { LockedRequest } from '../requests/locked-request';
import { seriesOf } from './row';

// A run that is left out has no scan. What its last look saw of the site stands in for a result.

/** `gotAnswer`: the site answered the request for the file as a working site may. */
export async function saveLook(
  run: LockedRequest,
  seen: Sighting,
  { isGone, gotAnswer }: { isGone: boolean; gotAnswer: boolean },
): Promise<void> {
  const { db } = run.tx;
  // A look that gets no answer does not bring back a proof that an earlier one found gone.
  const isLost = isGone || Boolean((await seriesOf(db, run.row))?.proof_lost_at);
  const moved = isLost ? movedSince(await lastScanned(db, run.row), seen) : [];
  const sighting = storedSighting(seen, gotAnswer, moved);
  await saveFindings(db, run.row.id, {
    result: null,
    obstacle: null,
    checker_revision: '',
    sighting,
  });
}

export function storedSighting(
  { troubles, registration = [], addresses }: Sighting,
  gotAnswer: boolean,
  more: Finding[] = [],
): StoredSighting {
  const sources: Source[] = [];
  if (Object.keys(addresses).length > 0) sources.push('dns');
  if (gotAnswer) sources.push('answer');
  return { troubles: [...troubles, ...more, ...registration], addresses, sources };
}

/** Whether the site was not itself when this run looked for its proof. */
export async function showedTrouble(db: Knex, { id }: Pick<RequestRow, 'id'>): Promise<boolean> {
  const found = (await findingsOf(db, id))?.sighting?.troubles ?? [];
  // A registration that has yet to end explains nothing.
  return found.some(({ id, severity }) => id !== DOMAIN_EXPIRING || severity === 'critical');
}

/** The addresses that the site had when it was last scanned, and so still proven. */
async function lastScanned(db: Knex, { series_id }: RequestRow): Promise<Sighting['addresses']> {
  const id = await requests(db)
    .where({ series_id, state: 'completed' })
    .orderBy('id', 'desc')
    .first('id');
  return (id && (await findingsOf(db, id.id))?.sighting?.addresses) ?? {};
}

/** A new address alone is an everyday event. With the proof gone too, the name may have changed hands. */
function movedSince(earlier: Sighting['addresses'], { addresses }: Sighting): Finding[] {
  const [host, now = []] =
    Object.entries(addresses).find(([name, own]) =>
      earlier[name]?.every((address) => !own.includes(address)),
    ) ?? [];
  if (host === undefined) return [];
  const before = examples(earlier[host] ?? []).items;
  const evidence = { code: 'address_changed', host, now: examples(now).items, before };
  return [{ id: 'address-changed', severity: 'high', evidence }];
}
