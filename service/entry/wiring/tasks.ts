import { DAY, HOUR, isoTime, MINUTE, SECOND } from '../../../runtime/time';
import { remindInvited } from '../../authorization/invitations/reminders';
import { purgeRoster } from '../../authorization/queue/roster';
import { purgeSiteLocks } from '../../authorization/queue/site-lock';
import { purgeQuotaUses } from '../../authorization/requests/quota';
import { sweepAllTimers } from '../../authorization/requests/timers';
import { advanceSeries } from '../../authorization/series/scheduler';
import { clearLeftovers } from '../../compliance/removal/leftovers';
import { retryErasures } from '../../compliance/privacy/retry';
import { journalKeeper } from '../../compliance/replay/keep';
import { retentionKeeper } from '../../compliance/retention/keep';
import { dropReplacedCopies, nextBackup, takeDailyBackup } from '../../ops/backup/daily';
import { adoptEvidenceKey } from '../../ops/keys/evidence';
import { Warnings, purgeWarnings } from '../../ops/monitoring/warnings';
import { purgePasses } from '../../ops/operators/passes';
import type { Context } from '../../platform/context';
import { sendDueMail } from '../../platform/outbox/send-due';
import { daily, type Task } from '../../platform/tasks/task';
import { endpointOf, purgeWebhookCalls } from '../../platform/webhooks/calls';
import { sendDue } from '../../platform/webhooks/send';
import { updateAdvisories } from '../../results/advisories/daily';
import { lookUpInventory, lookUpNew } from '../../results/advisories/lookups/service';
import { syncCopies } from '../../results/advisories/store';
import { purgeAlerts, sendAlerts } from '../../results/alerts/send';
import { alertNotice } from '../../results/alerts/webhook';
import { runDailyPurge } from '../../results/drafts/purge';
import { nextDigest, sendDigestIfDue } from '../../results/news/schedule';
import { catchUp } from '../../results/sites/catch-up';
import { purgeSignatures } from '../privacy-api/provider-routes';
import { otherNodesWatcher } from '../worker-api/waiting-room';
import { purgeNonces } from '../http/replay';
import { MAIL } from '../letters/registry';
import { keepReserve } from '../../ops/monitoring/disk';
import { draftDueMonths, tendCareReports } from '../../results/month/schedule';

/** Soon after whatever happens, and seldom enough that an idle service costs next to nothing. */
const UPKEEP = { every: 10 * SECOND, whileBusy: 2 * SECOND };

/**
 * All that a service does by itself. A task that a command can run too, such as retention,
 * takes its lock where both pass, and so names none here.
 */
export function taskTable(ctx: Context): Task[] {
  const warnings = new Warnings(ctx);
  return [
    {
      name: 'journal',
      ...UPKEEP,
      first: 0,
      behindJournal:
        'It is what replays the journal and carries out kept Stops, or logs why it cannot.',
      // A stop is often the prelude to a restore, which must find the last events noted.
      atShutdown: true,
      run: journalKeeper(ctx),
    },
    {
      name: 'keys',
      ...UPKEEP,
      behindJournal: 'A key that was retired must stay so in a restored database.',
      run: () => ctx.keys.refresh().then(() => adoptEvidenceKey(ctx)),
    },
    { name: 'expiry', ...UPKEEP, first: 0, lock: 'maintenance', run: () => sweepAllTimers(ctx) },
    { name: 'series', ...UPKEEP, first: 0, lock: 'series', run: () => advanceSeries(ctx) },
    { name: 'other nodes', every: UPKEEP.every, first: 0, run: otherNodesWatcher(ctx) },
    { name: 'waiting claims', ...UPKEEP, run: () => Promise.resolve(ctx.signals.emit('time')) },
    {
      name: 'mail',
      ...UPKEEP,
      first: 0,
      wokenBy: ['mail'],
      run: (stopped) => sendDueMail(ctx, MAIL, stopped),
    },
    // One for each endpoint, so that a slow one holds up no other.
    ...[...new Set(ctx.config.webhook_urls)].map((url): Task => ({
      name: `webhook ${endpointOf(url)}`,
      every: 2 * SECOND,
      run: (stopped) => sendDue(ctx, url, alertNotice, stopped),
    })),
    { name: 'erasures', ...UPKEEP, run: (stopped) => retryErasures(ctx, { stopped }) },
    { name: 'invitation reminders', every: MINUTE, run: (stopped) => remindInvited(ctx, stopped) },
    { name: 'warnings', every: 30 * SECOND, whileBusy: 10 * SECOND, run: () => warnings.sendDue() },
    // The lock only spares the other nodes the work. Each alert joins one batch in any case.
    {
      name: 'alerts',
      every: UPKEEP.every,
      whileBusy: 5 * SECOND,
      lock: 'alerts',
      run: (stopped) => sendAlerts(ctx, stopped),
    },
    { name: 'reserve', every: MINUTE, run: () => keepReserve(ctx) },
    { name: 'retention', every: MINUTE, run: retentionKeeper(ctx) },
    { name: 'advisory copies', every: MINUTE, run: () => syncCopies(ctx) },
    {
      name: 'advisory download',
      every: DAY,
      // A service that keeps crashing must not keep downloading.
      first: 10 * MINUTE,
      wokenBy: ['wordfence'],
      run: (stopped) => updateAdvisories(ctx, stopped),
    },
    {
      name: 'new software',
      every: HOUR,
      wokenBy: ['software'],
      run: (stopped) => lookUpNew(ctx, stopped),
    },
    {
      name: 'software lookups',
      every: 10 * MINUTE,
      lock: 'lookups',
      run: (signal) => lookUpInventory(ctx, { signal }),
    },
    { name: 'sites', every: MINUTE, run: (signal) => catchUp(ctx, { signal }) },
    {
      name: 'care drafts',
      every: MINUTE,
      lock: 'care',
      run: (stopped) => draftDueMonths(ctx, stopped),
    },
    {
      name: 'care upkeep',
      every: HOUR,
      first: 10 * MINUTE,
      lock: 'care upkeep',
      run: (stopped) => tendCareReports(ctx, stopped),
    },
    { name: 'spent rows', every: MINUTE, first: 0, lock: 'spent', run: () => purgeSpent(ctx) },
    // Of what retention deletes, and of a mail that was on its way during an erasure.
    { name: 'leftovers', every: MINUTE, run: () => clearLeftovers(ctx) },
    {
      name: 'deferred:purge',
      every: MINUTE,
      due: () => daily(ctx, ctx.config.purge_at, 'purged_at'),
      lock: 'schedule',
      run: () => runDailyPurge(ctx),
    },
    {
      name: 'backup',
      every: MINUTE,
      due: () => nextBackup(ctx),
      lock: 'backup',
      run: (stopped) => takeDailyBackup(ctx, stopped),
    },
    {
      name: 'replaced copies',
      behindJournal: 'They hold personal data, and go by their age alone.',
      every: HOUR,
      first: 5 * MINUTE,
      run: () => dropReplacedCopies(ctx),
    },
    {
      name: 'digest send',
      every: MINUTE,
      due: () => nextDigest(ctx),
      // This only spares the other nodes the work. The digest's number is what makes it once.
      lock: 'digest',
      run: () => sendDigestIfDue(ctx),
    },
  ];
}

interface ScheduledCommand {
  command: string;
  at: string;
  last_run_at: string | null;
  next_run_at: string;
}

/** The tasks that have a time of day, and are not turned off. */
export async function listSchedule(ctx: Context): Promise<ScheduledCommand[]> {
  const listed = [];
  for (const task of taskTable(ctx)) {
    const due = await task.due?.();
    if (!due) continue;
    const { at, last, next } = due;
    listed.push({ command: task.name, at, last_run_at: isoTime(last), next_run_at: isoTime(next) });
  }
  return listed;
}

async function purgeSpent(ctx: Context): Promise<void> {
  const now = await ctx.clock.shared(ctx.db);
  await purgeNonces(ctx.db, ctx.clock.local());
  await purgeSignatures(ctx);
  await purgeQuotaUses(ctx.db, now);
  await purgeSiteLocks(ctx.db, now);
  await purgeRoster(ctx.db, now);
  await purgePasses(ctx.db, now);
  await purgeWarnings(ctx.db, now);
  await purgeAlerts(ctx.db, now);
  await purgeWebhookCalls(ctx.db, now);
}
