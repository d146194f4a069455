import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { errorMessage, OperatorError } from '../../runtime/errors';
import { EXIT, output, type OutputOptions, table } from '../../runtime/terminal';
import { type ActorOptions, operatorName, withContext } from '../../service/entry/commands/context';
import { openSpool, Spool } from '../../worker/supervisor/spool';
import { findMismatches, type Mismatch } from './mismatches';
import { decideRestored } from './restored';
import { acceptLosses, findLosses } from '../../service/compliance/replay/losses';

export interface ReconcileOptions extends OutputOptions, ActorOptions {
  resume?: number | 'all';
  drop?: number | 'all';
  apply?: boolean;
  acceptLosses?: boolean;
  spool?: string;
}

type Line = Omit<Mismatch, 'remedy'> & { action: string | null; applied: boolean };

export function reconcile(options: ReconcileOptions): Promise<void> {
  return withContext(async (ctx) => {
    const spool =
      options.spool === undefined ? openSpool(ctx.config) : existingSpool(options.spool);
    const lines: Line[] = [];
    if (options.apply) {
      for (const mismatch of await findMismatches(ctx, spool)) {
        const applied = await mismatch.remedy?.apply().then(
          () => true,
          (error: unknown) => {
            process.stderr.write(`Request ${String(mismatch.id)}: ${errorMessage(error)}\n`);
            return false;
          },
        );
        if (applied) lines.push(lineOf(mismatch, true));
      }
    }
    for (const action of ['resume', 'drop'] as const) {
      const which = options[action];
      if (which === undefined) continue;
      const decided = await decideRestored(ctx, action, which, operatorName(options));
      lines.push(...decided.map((mismatch) => ({ ...lineOf(mismatch, true), action })));
    }
    if (options.acceptLosses) {
      const accepted = await findLosses(ctx.db);
      await acceptLosses(ctx.db);
      lines.push(...accepted.map((loss) => ({ ...loss, action: 'accept', applied: true })));
    }
    // Looked for again after the remedies: a mended job may still need a person.
    const left = await findMismatches(ctx, spool);
    lines.push(...left.map((mismatch) => lineOf(mismatch, false)));
    output(options, lines, () => describe(lines));
    if (left.length > 0) process.exitCode = EXIT.needsAttention;
  });
}

function existingSpool(path: string): Spool {
  // A mistyped path would otherwise read as a spool with nothing wrong in it.
  if (!existsSync(resolve(path, 'pending')))
    throw new OperatorError(`--spool: ${path} is not a worker's spool.`);
  return new Spool(resolve(path));
}

function lineOf({ remedy, ...mismatch }: Mismatch, applied: boolean): Line {
  return { ...mismatch, action: remedy?.action ?? null, applied };
}

function describe(lines: Line[]): string {
  if (lines.length === 0) return 'The spool and the service agree.';
  const rows = table([
    ['REQUEST', 'MISMATCH', 'ACTION', 'EXPLANATION'],
    ...lines.map(({ id, kind, action, applied, explanation, file }) => [
      id,
      kind,
      action === null ? 'yours to decide' : `${action} (${applied ? 'done' : 'with --apply'})`,
      action === null && file ? `${explanation} ${file}` : explanation,
    ]),
  ]);
  return [
    rows,
    lines.some(({ kind, applied }) => kind.startsWith('lost_') && !applied) &&
      'Once you have seen to what was lost, run "reconcile --accept-losses".',
    !lines.some(({ applied }) => applied) && 'Nothing was changed.',
  ]
    .filter(Boolean)
    .join('\n');
}
