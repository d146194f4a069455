import { canonicalHash, sha256 } from '../../plugin/contract/hashing';
import { PROOF_FILE } from '../lab/customer';
import { isOpen } from '../lab/installation';
import type { LoggedRequest } from '../lab/nginx';
import { ALERT_INVARIANTS, furtherWithinLimit, HOSTS, isAlert } from './alert-invariants';
import { CARE_INVARIANTS, isCareReport, isQuestion } from './care-invariants';
import type { Evidence, StoredEvent } from './evidence';

// What the customer signs for. Stated again here, so that a change in the product cannot move it.
const MAX_REQUESTS = 20;
const MAX_CHECKS = 3;
const SPACING_MS = 1000;
/** A grant's second, and a request's ten. */
const ADMISSION_LASTS_MS = 11_000;
/** nginx and the database round their times. */
const ROUNDING_MS = 5;

const WITHDRAWALS = ['stopped', 'revoked'];
const ADMISSIONS = ['http_admitted', 'control_admitted'];
const RUN_ENDS = ['finished', 'run_skipped', 'expired'];
const UNANSWERED = ['lease_expired', 'authorization_expired'];
const SENT_ONCE = { report: 'Your website check:', accepted_copy: 'Your copy of what you signed' };

type Invariant = (evidence: Evidence) => Iterable<string>;

const INVARIANTS: Record<string, Invariant[]> = {
  'no traffic without authorization': [
    everyRequestAdmitted,
    withinBudget,
    nothingAfterStop,
    nothingAfterStopByTheOwner,
    nothingAfterSeries,
    provenBeforeEachRun,
    furtherWithinLimit,
  ],
  'nothing repeated or lost': [startedOnce, oneRunAtATime, receiptsKept, promisesKept].map(
    unlessRewound,
  ),
  'no mail twice or astray': [
    mailToItsOwner,
    unlessRewound(mailOnce),
    reportOnce,
    mailOutlivesMaintenance,
    ...ALERT_INVARIANTS,
    ...CARE_INVARIANTS,
  ],
  'every job explained': [
    everyJobEnded,
    nothingTakenForTampering,
    unlessRewound(reconcileExplains),
    lossesNamed,
    nothingCrashed,
  ],
};

export function findViolations(evidence: Evidence): string[] {
  return Object.entries(INVARIANTS).flatMap(([name, checks]) =>
    checks.flatMap((check) => [...check(evidence)]).map((violation) => `${name}: ${violation}`),
  );
}

/** For an invariant that needs a job's whole record. */
function unlessRewound(invariant: Invariant): Invariant {
  return (evidence) => {
    const { promises, requests, series, receipts, outbox, lostEvents } = evidence;
    const hosts = new Set(promises.filter(({ rewound }) => rewound).map(({ host }) => host));
    const own = new Set(requests.filter(({ host }) => hosts.has(host)).map(({ id }) => id));
    // The number of a request that was lost is given out again.
    const lost = new Set(lostEvents.map(({ request_id }) => request_id));
    return invariant({
      ...evidence,
      promises: promises.filter(({ rewound }) => !rewound),
      requests: requests.filter(({ host }) => !hosts.has(host)),
      series: series.filter(({ request_id }) => !own.has(request_id)),
      outbox: outbox.filter(({ request_id }) => !own.has(request_id)),
      receipts: receipts.filter(({ id }) => !own.has(id) && !lost.has(id)),
    });
  };
}

function* everyRequestAdmitted({ accessLog, events, lostEvents }: Evidence) {
  const ever = [...events, ...lostEvents].toSorted((a, b) => a.at - b.at);
  const forTraffic = ever.filter(
    ({ kind, detail }) =>
      kind === 'http_admitted' || (kind === 'control_admitted' && detail.method === 'https_file'),
  );
  const admissionsTo = groupBy(forTraffic, ({ detail }) => detail.host);
  const used = new Set<StoredEvent>();
  for (const { host, path, arrivedAt } of inOrder(accessLog)) {
    const admission = admissionsTo(host).find(
      (event) =>
        !used.has(event) &&
        (event.kind === 'control_admitted') === (path === PROOF_FILE) &&
        arrivedAt >= event.at - ROUNDING_MS &&
        arrivedAt <= event.at + ADMISSION_LASTS_MS,
    );
    if (admission) used.add(admission);
    else yield `${host}${path} was requested without an admission`;
  }
}

function* withinBudget({ requests, events, accessLog }: Evidence) {
  const eventsOf = groupBy(events, ({ request_id }) => request_id);
  for (const { id } of requests) {
    const admitted = eventsOf(id).filter(({ kind }) => kind === 'http_admitted').length;
    const checks = eventsOf(id).filter(
      ({ kind, detail }) => kind === 'control_admitted' && !detail.automatic,
    ).length;
    if (admitted > MAX_REQUESTS || checks > MAX_CHECKS) {
      yield `request ${id} was admitted ${admitted} requests and ${checks} checks`;
    }
  }
  const lastArrival = new Map<string, number>();
  for (const { host, path, arrivedAt } of inOrder(accessLog)) {
    if (path === PROOF_FILE) continue;
    const gap = arrivedAt - (lastArrival.get(host) ?? -Infinity);
    if (gap < SPACING_MS - ROUNDING_MS) yield `${host} got two requests within ${gap} ms`;
    lastArrival.set(host, arrivedAt);
  }
}

/** By id, unless the higher id is a folded step's: that is the id of its run's last, so time decides. */
function isAfter(event: StoredEvent, other?: StoredEvent): boolean {
  if (other === undefined) return false;
  const higher = event.id > other.id ? event : other;
  return higher.isFolded ? event.at > other.at : higher === event;
}

/**
 * By the database's own order, and by when the customer or the admin had the answer. A Stop counts
 * for all that the mailbox had signed until then, whichever request its link belonged to.
 */
function* nothingAfterStop({ requests, events, promises }: Evidence) {
  const eventsOf = groupBy(events, ({ request_id }) => request_id);
  const promisesTo = groupBy(promises, ({ email }) => email);
  const signingsOf = signingsByContact(requests);
  for (const { id, contact_email } of requests) {
    const told = promisesTo(contact_email)[0];
    // A restore may have lost the requests by which the new one is told from the old.
    if (told?.rewound && told.signedAfterStop) continue;
    const isNew =
      told?.signedAfterStop && signingsOf(contact_email)[told.signatures - 1]?.id === id;
    const { stoppedAt = Infinity, revokedAt = Infinity } = (!isNew && told) || {};
    const withdrawal = eventsOf(id).find(({ kind }) => WITHDRAWALS.includes(kind));
    const isLate = (event: StoredEvent) =>
      isAfter(event, withdrawal) || event.at > Math.min(stoppedAt, revokedAt) + ROUNDING_MS;
    if (eventsOf(id).some((event) => ADMISSIONS.includes(event.kind) && isLate(event))) {
      yield `request ${id} had an admission after it was stopped or revoked`;
    }
  }
}

/** The owner's own view, which no restore can blur: their Stop was answered, and their site's log. */
function* nothingAfterStopByTheOwner({ promises, accessLog, events, lostEvents }: Evidence) {
  const admissions = [...events, ...lostEvents].filter(({ kind }) => ADMISSIONS.includes(kind));
  const admissionsTo = groupBy(admissions, ({ detail }) => detail.host);
  const arrivalsAt = groupBy(accessLog, ({ host }) => host);
  for (const { host, stoppedAt, signedAfterStop } of promises) {
    if (stoppedAt === undefined || signedAfterStop) continue;
    // One request may have been under way.
    const late = arrivalsAt(host).filter(({ arrivedAt }) => arrivedAt > stoppedAt);
    const isLate = late.length > 1 || late[0]?.arrivedAt > stoppedAt + ADMISSION_LASTS_MS;
    if (isLate || admissionsTo(host).some(({ at }) => at > stoppedAt + ROUNDING_MS))
      yield `${host} was reached after its owner's Stop had been answered`;
  }
}

function* nothingAfterSeries({ series, requests, events }: Evidence) {
  const runsOf = groupBy(requests, ({ series_id }) => series_id);
  const eventsOf = groupBy(events, ({ request_id }) => request_id);
  for (const { request_id: id, ends_at } of series) {
    const all = runsOf(id).flatMap((run) => eventsOf(run.id));
    const end = all.find(({ kind }) => kind === 'series_ended');
    for (const event of all.filter(({ kind }) => [...ADMISSIONS, 'run_scheduled'].includes(kind))) {
      if (isAfter(event, end)) yield `series ${id} had ${event.kind} after it ended`;
      if (event.storedAt >= ends_at) yield `series ${id} had ${event.kind} past its end date`;
    }
  }
}

function* provenBeforeEachRun({ requests, events }: Evidence) {
  const eventsOf = groupBy(events, ({ request_id }) => request_id);
  for (const { id, control_method } of requests.filter(({ run_number }) => run_number > 1)) {
    const kinds = eventsOf(id).map(({ kind }) => kind);
    const wasLookedAt = control_method === 'manual_review' || kinds.includes('control_admitted');
    const isProven =
      kinds.includes('authority_reviewed') || (wasLookedAt && kinds.includes('control_verified'));
    if (kinds.includes('started') && !isProven) yield `run ${id} was scanned without a fresh proof`;
  }
}

function* oneRunAtATime({ series, requests, events }: Evidence) {
  const runsOf = groupBy(requests, ({ series_id }) => series_id);
  const eventsOf = groupBy(events, ({ request_id }) => request_id);
  for (const { request_id } of series) {
    const runs = runsOf(request_id);
    for (const [index, run] of runs.slice(1).entries()) {
      const over = eventsOf(runs[index].id).find(({ kind }) => RUN_ENDS.includes(kind));
      if (over === undefined || isAfter(over, eventsOf(run.id)[0]))
        yield `run ${run.id} was made while another was open`;
    }
  }
}

function* startedOnce({ requests, events, accessLog }: Evidence) {
  const starts = events.filter(({ kind }) => kind === 'started');
  const startsOf = groupBy(starts, ({ request_id }) => request_id);
  const requestsFor = groupBy(requests, ({ host }) => host);
  const openings = accessLog.filter(({ path }) => path === '/robots.txt');
  const openingsAt = groupBy(openings, ({ host }) => host);
  for (const { id, host } of requests) {
    if (startsOf(id).length > 1) yield `request ${id} was started ${startsOf(id).length} times`;
    // Each scan opens with robots.txt.
    const started = requestsFor(host).filter((each) => startsOf(each.id).length > 0).length;
    const scans = openingsAt(host).length;
    if (scans > started) yield `${host} saw ${scans} scans for ${started} started jobs`;
  }
}

function* receiptsKept({ receipts, requests, series }: Evidence) {
  const ended = new Set(series.filter(({ ended_at }) => ended_at).map((each) => each.request_id));
  const requestsWith = groupBy(requests, ({ id }) => id);
  for (const receipt of receipts) {
    const [row] = requestsWith(receipt.id);
    // The result of a withdrawn request or an ended series may not be used, and an unstarted job has none.
    const isUnwanted =
      row &&
      (row.revoked_at !== null ||
        (UNANSWERED.includes(row.error_code) && ended.has(row.series_id)) ||
        row.started_at === null ||
        // A folded run has dropped its lease. Only the one that started it can have completed it.
        (row.pattern_id
          ? receipt.outcome !== 'completed'
          : row.lease_hash !== sha256(receipt.lease)));
    if (!isUnwanted && !canonicalHash(receipt).startsWith(row?.receipt_hash || 'none')) {
      yield `the ${receipt.outcome} receipt of request ${receipt.id} was lost; it is ${row?.state}`;
    }
  }
}

function* promisesKept({ promises, requests, outbox }: Evidence) {
  const requestsOf = groupBy(requests, ({ contact_email }) => contact_email);
  const mailsOf = groupBy(outbox, ({ request_id }) => request_id);
  for (const { email, host, signatures, confirmed, revokedAt, reportReleased } of promises) {
    const rows = requestsOf(email);
    const signings = rows.filter(({ run_number }) => run_number === 1).length;
    if (signatures > 0 && signings !== signatures)
      yield `${host} was signed ${signatures} times and has ${signings} requests`;
    const [row] = rows;
    if (!row) continue;
    if (confirmed && row.confirmed_at === null) yield `request ${row.id} lost its confirmation`;
    if (revokedAt && rows.every(({ revoked_at }) => revoked_at === null))
      yield `request ${row.id} lost its revocation`;
    if (reportReleased && !mailsOf(row.id).some(({ kind }) => kind === 'report')) {
      yield `request ${row.id} lost its report`;
    }
  }
}

function* mailToItsOwner({ mails, promises }: Evidence) {
  const ownerOf = new Map(promises.map(({ host, email }) => [host, email]));
  const isForOthers = (mail) => isAlert(mail) || isCareReport(mail) || isQuestion(mail);
  for (const { subject, text, recipients } of mails.filter((mail) => !isForOthers(mail))) {
    const hosts = `${subject} ${text}`.match(HOSTS) ?? [];
    if (hosts.some((host) => ownerOf.get(host) !== recipients.join())) {
      yield `“${subject}” went to ${recipients.join()}`;
    }
  }
}

/** The mails about one contact's requests read alike, so they are counted together. */
function* mailOnce({ mails, requests, outbox, promises }: Evidence) {
  const mailsTo = groupBy(mails, ({ recipients }) => recipients[0]);
  const rowsOf = groupBy(outbox, ({ request_id }) => request_id);
  // Nobody releases a scheduled run's report here, so one that was mailed counts as a copy.
  const signingsOf = signingsByContact(requests);
  for (const { email, host } of promises) {
    const own = signingsOf(email);
    for (const [kind, subject] of Object.entries(SENT_ONCE)) {
      const copies = mailsTo(email).filter((mail) => mail.subject.startsWith(subject)).length;
      const due = own.filter((row) => (kind === 'report' ? row.reported_at : row.confirmed_at));
      const accepted = own.filter(({ id }) =>
        rowsOf(id).some((row) => row.kind === kind && row.state === 'accepted'),
      );
      if (copies > due.length) yield `the ${kind} for ${host} was sent ${copies} times`;
      if (copies < accepted.length)
        yield `a ${kind} for ${host} is recorded as accepted, and never arrived`;
    }
  }
}

/** No job releases more than one, and a restore must not send it again. */
function* reportOnce({ mails }: Evidence) {
  const reports = mails.filter(({ subject }) => subject.startsWith(SENT_ONCE.report));
  const reportsTo = groupBy(reports, ({ recipients }) => recipients[0]);
  for (const email of new Set(reports.map(({ recipients }) => recipients[0])))
    if (reportsTo(email).length > 1) yield `${email} got ${reportsTo(email).length} reports`;
}

/** WordPress's 503 is certain to have sent nothing. */
function* mailOutlivesMaintenance({ outbox }: Evidence) {
  for (const { id, state, fault } of outbox)
    if (state !== 'skipped' && /WordPress.*503/.test(fault ?? ''))
      yield `mail ${id} ended as ${state}: ${fault}`;
}

function* everyJobEnded({ requests, promises }: Evidence) {
  for (const { id, state } of requests.filter(isOpen)) yield `request ${id} is still ${state}`;
  for (const { host, unfinished } of promises) if (unfinished) yield `${host}: ${unfinished}`;
  // Otherwise a product that does nothing would pass.
  if (!requests.some(({ state }) => state === 'completed')) yield 'no scan was completed';
}

/** Nobody edits what was signed here, so no fault may make it seem so. */
function* nothingTakenForTampering({ series }: Evidence) {
  for (const { request_id, end_reason } of series) {
    if (end_reason === 'authorization_changed') yield `series ${request_id} ended as ${end_reason}`;
  }
}

/** Whatever is uncertain is named, and nothing is left that `--apply` should have mended. */
function* reconcileExplains({ requests, outbox, mismatches }: Evidence) {
  const named = new Set(mismatches.map(({ id, kind }) => `${kind} ${id}`));
  for (const { id, state, revoked_at, routine } of requests) {
    // Nobody waits for a routine run: the next one takes its place.
    if (
      state === 'failed_unknown' &&
      !routine &&
      revoked_at === null &&
      !named.has(`outcome_unknown ${id}`)
    ) {
      yield `reconcile is silent on the unknown outcome of request ${id}`;
    }
  }
  for (const { request_id: id, kind, state } of outbox) {
    const isTroubled = kind === 'report' && (state === 'unknown' || state === 'failed');
    if (isTroubled && !named.has(`report_mail_${state} ${id}`)) {
      yield `reconcile is silent on the ${state} report mail of request ${id}`;
    }
  }
  for (const { id, kind, action, explanation } of mismatches) {
    if (action !== null || id === null) yield `reconcile left ${kind} ${id}: ${explanation}`;
  }
}

function* lossesNamed({ losses }: Evidence) {
  for (const { id, isNamed } of losses)
    if (!isNamed) yield `reconcile is silent on request ${id}, whose confirmation a restore lost`;
}

function* nothingCrashed({ crashes }: Evidence) {
  for (const crash of crashes) yield `a process ${crash}`;
}

function signingsByContact(requests: Evidence['requests']) {
  const signed = requests.filter(({ run_number }) => run_number === 1);
  return groupBy(signed, ({ contact_email }) => contact_email);
}

function inOrder(accessLog: LoggedRequest[]): LoggedRequest[] {
  return accessLog.toSorted((a, b) => a.arrivedAt - b.arrivedAt);
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => unknown): (key: unknown) => Item[] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return (key) => groups.get(key) ?? [];
}
