import { DAY, HOUR, isoTime, MINUTE, SECOND } from '../../runtime/time';
import { mailHealth, recentTroubledMail } from '../../service/ops/monitoring/mail';
import { lookupStatuses } from '../../service/results/advisories/lookups/status';
import { sourceStatuses } from '../../service/results/advisories/status';
import type { Context } from '../../service/platform/context';
import { readFacts } from '../../service/platform/db/installation';
import type { MailRow } from '../../service/platform/tables/mail';
import { storedDigests } from '../../service/platform/tables/digest';
import { isIntakeOpen } from '../../service/authorization/intake/accept';
import { isPublic, unmetRequirements } from '../../service/authorization/intake/activation';
import { compare } from '../../service/platform/journal/guard';
import { failingWorkers } from '../../service/authorization/queue/outages';
import { sayEnglish } from '../../service/platform/language/wording';
import { knownWorkers, WORKER_SILENCE_MS } from '../../service/authorization/queue/roster';
import { events } from '../../service/platform/tables/requests';
import { SAVE_THE_KEY } from '../../service/entry/commands/recovery-key';
import { recoveryStep } from '../../service/ops/backup/recovery-key';
import { failed, type Finding, ok, skipped, warning } from './finding';
import { hasKeptStops } from '../../service/platform/journal/kept-stops';
import { describeStandby, GO_LIVE, standbyOf } from '../../service/platform/journal/standby';
import { losses } from '../../service/platform/tables/journal';

// Checks of what the database and the home record.

const CLOCK_TOLERANCE_MS = MINUTE;
const BACKUP_EVERY_MS = 2 * DAY;
const WITHOUT_THE_KEY = {
  make: 'No daily one is made until there is a recovery key.',
  save: 'Nobody has seen the recovery key, without which no other machine can open one.',
};

/** How far other machines' clocks are ahead of this one's, in milliseconds. */
export type ClockLeads = Map<string, number>;

export async function checkClocks(ctx: Context, leads: ClockLeads): Promise<Finding> {
  const now = await ctx.clock.shared(ctx.db);
  const all: ClockLeads = new Map([['the database', now - ctx.clock.local()], ...leads]);
  const fix = 'Set every machine’s clock from a time server ("timedatectl set-ntp true").';
  for (const [whose, lead] of all) {
    if (Math.abs(lead) <= CLOCK_TOLERANCE_MS) continue;
    const seconds = Math.round(Math.abs(lead) / SECOND);
    return failed(
      `The clock of ${whose} is ${seconds} s ${lead > 0 ? 'ahead of' : 'behind'} this machine’s.`,
      fix,
    );
  }
  const last = await events(ctx.db).orderBy('id', 'desc').first<{ at: number } | undefined>('at');
  return last && last.at > now + CLOCK_TOLERANCE_MS
    ? failed(`The last event is dated ${isoTime(last.at)}, which is still to come.`, fix)
    : ok(`This machine agrees with ${[...all.keys()].join(', ')}.`);
}

export async function checkJournal(ctx: Context): Promise<Finding> {
  const { standing, fault } = await compare(ctx);
  if (fault !== null)
    return failed(
      fault,
      'Make the journal’s file readable and writable, and see that its disk has room.',
    );
  if (standing === 'current') return ok('The database holds all that it records.');
  const fix = {
    behind: 'Run "ct-scan journal replay", or start the service.',
    awaited: 'Start the node whose journal is ahead, or run "ct-scan journal replay" there.',
    restoring: 'Let the restore finish, or run it again.',
    unreadable: 'Make the journal’s file readable.',
  }[standing];
  return failed('The database is behind the journal, so nothing is scanned, sent or deleted.', fix);
}

export async function checkLive(ctx: Context): Promise<Finding> {
  const standby = await standbyOf(ctx, await readFacts(ctx.db));
  if (standby) return failed(describeStandby(standby), GO_LIVE);
  if (hasKeptStops(ctx))
    return failed(
      'A Stop waits for room in the database, so nothing is scanned or sent.',
      'Make room on the database’s disk, and start the service.',
    );
  return (await losses(ctx.db).first('id'))
    ? warning('A restore could not bring everything back.', 'Run "ct-scan reconcile".')
    : ok('This is the live installation.');
}

export async function checkIntake(ctx: Context): Promise<Finding> {
  if (await isIntakeOpen(ctx)) return ok('The form takes requests.');
  if (!ctx.config.enabled)
    return warning('The setting enabled is false.', 'Set it to true, and restart.');
  if ((await readFacts(ctx.db)).paused === 'true')
    return warning('The service is paused.', 'Run "ct-scan resume".');
  const [unmet] = await unmetRequirements(ctx);
  if (unmet) return failed(`The form is closed. ${unmet.problem}`, unmet.fix);
  const end = ctx.config.authorization_end_at;
  return end !== undefined && Date.parse(end) <= ctx.clock.local()
    ? warning(`The form closed at ${end}.`, 'Move or remove authorization_end_at.')
    : skipped('The form is closed until the checks journal and live pass.');
}

export async function checkWorkers(ctx: Context): Promise<Finding> {
  const now = await ctx.clock.shared(ctx.db);
  const [failing] = await failingWorkers(ctx.db);
  if (failing && now - failing.last_seen_at < WORKER_SILENCE_MS) {
    const { name: worker, fault, fault_since } = failing;
    return failed(
      sayEnglish('outage.reported', { worker, fault, since: isoTime(fault_since) }),
      sayEnglish(`outage.fix_${fault}`),
    );
  }
  const [last] = await knownWorkers(ctx.db);
  if (last && now - last.last_seen_at < WORKER_SILENCE_MS)
    return ok(`${last.name} called at ${isoTime(last.last_seen_at)}.`);
  const { paused, standby } = await readFacts(ctx.db);
  if (paused === 'true') return skipped('A paused service turns workers away.');
  if (standby) return skipped('A service on standby turns workers away.');
  return (isPublic(ctx) ? failed : warning)(
    last ? `None has called since ${isoTime(last.last_seen_at)}.` : 'None has called.',
    'Start "ct-scan worker". If it is running, run "ct-scan doctor" there.',
  );
}

export async function checkOutbox(ctx: Context): Promise<Finding> {
  const now = await ctx.clock.shared(ctx.db);
  const mail = await recentTroubledMail(ctx.db, now).orderBy('due_at').first();
  if (mail) return troubleWith(ctx, mail);
  const { flooded, digest } = await mailHealth(ctx, now);
  if (flooded) {
    return warning(
      'The form is flooded: so many confirmation mails are unanswered that further ones are held back.',
      'A reserve is kept for real visitors. If the requests are real, raise unconfirmed_daily_limit.',
    );
  }
  return (isPublic(ctx) || digest.is_missed) && ctx.config.operator_email === undefined
    ? warning(
        'Nobody is told of waiting reviews, a silent worker or news of your sites.',
        'Set operator_email.',
      )
    : ok('No mail is stuck.');
}

async function troubleWith({ db }: Context, mail: MailRow): Promise<Finding> {
  const { recipient, request_id, invitation_id, kind, state, outcome } = mail;
  const cause = mail.fault ?? 'no answer came';
  if (recipient === 'care') {
    return warning(
      `A mail of care report ${mail.care_report_id} is ${state}: ${cause}`,
      'See every such mail on the Care reports screen, or with "ct-scan care preview".',
    );
  }
  if (recipient !== 'operator' && recipient !== 'staff') {
    const about = recipient === 'contact' ? `request ${request_id}` : `invitation ${invitation_id}`;
    return warning(
      `The ${kind} mail of ${about} is ${state}: ${cause}`,
      'See the overview screen for every such mail.',
    );
  }
  const digest = await storedDigests(db).where({ mail_id: mail.id }).first();
  return digest
    ? warning(
        `Digest ${digest.id} was ${outcome ?? 'uncertain'}: ${cause}`,
        'Check operator_email and the mail server, then run "ct-scan digest send".',
      )
    : warning(
        `The ${kind} mail to the operator is ${state}: ${cause}`,
        'Check operator_email and the mail server. "ct-scan mail test" tries them.',
      );
}

export async function checkAdvisories(ctx: Context): Promise<Finding> {
  const now = ctx.clock.local();
  const bad = [...(await sourceStatuses(ctx, now)), ...(await lookupStatuses(ctx, now))].filter(
    ({ stale, damaged }) => stale || damaged,
  );
  if (bad.length === 0) return ok('Every source in use is recent.');
  return (isPublic(ctx) ? failed : warning)(
    bad
      .map(
        ({ source, damaged, asOf }) =>
          `${source} is ${damaged ? 'damaged' : `from ${String(asOf)}`}.`,
      )
      .join(' '),
    'Run "ct-scan advisories update".',
  );
}

export async function checkBackup(ctx: Context): Promise<Finding> {
  const facts = await readFacts(ctx.db);
  const { backed_up_at: last, created_at } = facts;
  const age = (await ctx.clock.shared(ctx.db)) - Number(last ?? created_at);
  const detail = last ? `The last is ${Math.floor(age / HOUR)} hours old.` : 'None has been made.';
  const fault = isPublic(ctx) && age >= BACKUP_EVERY_MS ? failed : warning;
  const step = recoveryStep(facts);
  if (step !== null) return fault(`${detail} ${WITHOUT_THE_KEY[step]}`, SAVE_THE_KEY);
  if (last && age < BACKUP_EVERY_MS) return ok(detail);
  const daily = ctx.config.backup_at === 'off' ? ', and set backup_at for a daily one' : '';
  return fault(detail, `Run "ct-scan backup"${daily}.`);
}
