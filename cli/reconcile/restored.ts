import { OperatorError } from '../../runtime/errors';
import type { Context } from '../../service/platform/context';
import { compare, demandCurrent, faultOf } from '../../service/platform/journal/guard';
import { replayJournal } from '../../service/compliance/replay/replay';
import { decideSetAside, findSetAside } from '../../service/authorization/requests/set-aside';
import { withRequest } from '../../service/authorization/requests/with-request';
import type { Mismatch } from './mismatches';
import { findLosses } from '../../service/compliance/replay/losses';
import { describeStandby, GO_LIVE, standbyOf } from '../../service/platform/journal/standby';

/** What a restore has left for a person to decide. */
export async function findRestored(ctx: Context): Promise<Mismatch[]> {
  const comparison = await compare(ctx);
  const fault = faultOf(comparison);
  const remedy = { action: 'replay', apply: () => replayJournal(ctx, { waitSeconds: 600 }) };
  const standby = await standbyOf(ctx, comparison.facts);
  return [
    ...(fault === null
      ? []
      : [
          {
            id: null,
            kind: 'journal',
            explanation: fault,
            ...(comparison.standing === 'behind' && { remedy }),
          },
        ]),
    ...(standby === null
      ? []
      : [{ id: null, kind: 'standby', explanation: `${describeStandby(standby)} ${GO_LIVE}` }]),
    ...(await findLosses(ctx.db)),
    ...(await findWaiting(ctx)),
  ];
}

async function findWaiting(ctx: Context): Promise<Mismatch[]> {
  const { scans, mail } = await findSetAside(ctx.db);
  const choices = (id: number): string =>
    `Use "reconcile --resume ${id}" or "reconcile --drop ${id}".`;
  return [
    ...scans.map((id) => ({
      id,
      kind: 'restored_scan',
      explanation: `It was under way in the restored backup, and may have been scanned since. ${choices(id)}`,
    })),
    ...mail.map(({ request_id: id, kind }) => ({
      id,
      kind: 'restored_mail',
      explanation: `Its ${kind} mail was waiting in the restored backup, and may have been sent since. ${choices(id)}`,
    })),
  ];
}

export async function decideRestored(
  ctx: Context,
  choice: 'resume' | 'drop',
  which: number | 'all',
  by: string,
): Promise<Mismatch[]> {
  await demandCurrent(ctx);
  const decided = (await findWaiting(ctx)).filter(({ id }) => which === 'all' || id === which);
  if (which !== 'all' && decided.length === 0)
    throw new OperatorError(`--${choice}: nothing of request ${which} waits after a restore.`);
  for (const id of new Set(decided.flatMap((each) => each.id ?? [])))
    await withRequest(ctx, id, (request) => decideSetAside(request, choice, by));
  const explanation = choice === 'resume' ? 'It goes ahead.' : 'It is withdrawn.';
  return decided.map((mismatch) => ({ ...mismatch, explanation }));
}
