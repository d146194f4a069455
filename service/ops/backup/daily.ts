import { HOUR } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { connect } from '../../platform/db/connect';
import { readFacts, writeFact } from '../../platform/db/installation';
import { daily, type Due } from '../../platform/tasks/task';
import { recipientOf } from './recovery-key';

const RETRY_MS = HOUR;

/** Without a recovery key there is none: the service never writes a backup in clear. */
export async function nextBackup(ctx: Context): Promise<Due | null> {
  const due = await daily(ctx, ctx.config.backup_at, 'backed_up_at');
  const facts = await readFacts(ctx.db);
  if (due === null || recipientOf(facts) === null) return null;
  // A full disk must not be filled again every minute.
  const tried = Number(facts.backup_tried_at ?? 0);
  return tried >= due.next ? { ...due, next: tried + RETRY_MS } : due;
}

export async function takeDailyBackup(ctx: Context, signal: AbortSignal): Promise<void> {
  const now = await ctx.clock.shared(ctx.db);
  await writeFact(ctx.db, 'backup_tried_at', String(now));
  const { backUp } = await import('./run');
  const db = await connect(ctx.config);
  const { backup, removed } = await backUp({ config: ctx.config, db, signal }).finally(() =>
    db.destroy(),
  );
  await writeFact(ctx.db, 'backed_up_at', String(now));
  const gaps = backup.contents.gaps.length;
  const done = { bytes: backup.bytes, removed: removed.length, uploads_at_fault: gaps };
  ctx.log[gaps > 0 ? 'warn' : 'info'](done, 'backed up');
}

/** What `restore --replace` kept has its time even if no later backup is made. */
export async function dropReplacedCopies({ config, db }: Context): Promise<void> {
  const { backupFolder, installationId, rotate } = await import('./folder');
  const installation = installationId((await readFacts(db)).secret_fingerprint);
  await rotate(backupFolder(config), installation, config.backup_days, { onlyReplaced: true });
}
