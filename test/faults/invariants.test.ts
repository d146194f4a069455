import { readFileSync } from 'node:fs';
import { canonicalHash, sha256 } from '../../plugin/contract/hashing';
import { packageFile } from '../../runtime/package-files';
import { AGENCY } from './alert-invariants';
import { FAULTS, planFaults } from './faults';
import { findViolations } from './invariants';
import { mutate, MUTATIONS } from './mutations';
import { Random } from './random';

const host = 'plain-1.example.com';
const email = 'owner-1@example.net';
const event = (id, kind, at) => ({ id, request_id: 1, kind, at, storedAt: at, detail: { host } });
const hit = (path, arrivedAt) => ({ host, path, arrivedAt });
const toAgency = { recipients: [AGENCY], at: 60_000 };
const alert = (word) => ({ ...toAgency, subject: 'Alert for', text: `${word}: Defaced\n${host}` });
const lead = { ...toAgency, subject: `New lead: ${host}`, text: host };
const [reader, bystander] = ['reader-1@example.net', 'bystander-1@example.net'];
const careReport = (to, hosts = host) => ({
  subject: 'Your website',
  text: `${hosts} http://a/care/${'0'.repeat(64)}`,
  recipients: [to],
  at: 60_000,
});
const question = (to) => ({
  subject: `Do you want the monthly report about ${host}?`,
  text: '',
  recipients: [to],
});

/** One job that went well from the form to the report. */
function goodRun() {
  const receipt = { id: 1, lease: 'a', outcome: 'completed' };
  const row = {
    ...{ id: 1, host, contact_email: email, state: 'completed', revoked_at: null, run_number: 1 },
    ...{ confirmed_at: 1, started_at: 2, reported_at: 9000 },
    ...{ lease_hash: sha256(receipt.lease), receipt_hash: canonicalHash(receipt) },
  };
  return {
    row,
    promises: [{ host, email, signatures: 1, confirmed: true, reportReleased: true }],
    accessLog: [hit('/robots.txt', 1010), hit('/', 2060)],
    mails: [{ subject: `Your website check: ${host}`, text: '', recipients: [email] }],
    receipts: [receipt],
    requests: [row],
    series: [],
    events: [
      event(1, 'started', 2),
      event(3, 'http_admitted', 1000),
      event(5, 'http_admitted', 2050),
    ],
    outbox: [{ request_id: 1, kind: 'report', state: 'accepted' }],
    mismatches: [],
    crashes: [],
    lostEvents: [],
    losses: [],
  };
}

function inSeries(run, ends_at = Infinity) {
  run.row.series_id = 1;
  run.series.push({ request_id: 1, ends_at });
  return run;
}

/** A second request is admitted after the Stop. */
function signedTwice(run, signedAfterStop: boolean) {
  Object.assign(run.promises[0], { signatures: 2, stoppedAt: 3000, signedAfterStop });
  run.requests.push({ ...run.row, id: 2, reported_at: null });
  run.events.push({ ...event(6, 'http_admitted', 4000), request_id: 2 });
  return run;
}

test('a good run has no violation', () => expect(findViolations(goodRun())).toEqual([]));

test('a lead, an alert and its end after the repair are no violation', () => {
  const run = goodRun();
  Object.assign(run.promises[0], { isInCare: true, furtherChecks: 3, repairedAt: 50_000 });
  run.mails.push(lead, alert('Critical'), alert('Over'));
  expect(findViolations(run)).toEqual([]);
});

/** The signer and the recipient who said yes have each had the report. */
function reported(run, care = {}) {
  const copies = { [email]: 'accepted', [reader]: 'accepted' };
  run.promises[0].care = { reader, bystander, saidYes: true, copies, ...care };
  run.mails.push(question(reader), question(bystander), careReport(email), careReport(reader));
  return run;
}

test('a care report that arrived, or is shown as in doubt, is no violation', () => {
  expect(findViolations(reported(goodRun()))).toEqual([]);
  const run = reported(goodRun(), { copies: { [reader]: 'unknown' } });
  run.mails.pop();
  expect(findViolations(run)).toEqual([]);
});

test.each([
  ['before', 3000, []],
  ['after', 2000, [expect.stringContaining('it ended'), expect.stringContaining('while another')]],
])('a folded run’s step that came %s an event is judged by its time', (_name, at, expected) => {
  const run = inSeries(goodRun());
  run.requests.push({ ...run.row, id: 2, run_number: 2, reported_at: null });
  run.events.push(event(6, 'finished', 2500), event(9, 'finished', 4000));
  for (const step of run.events) Object.assign(step, { id: 9, isFolded: true });
  run.events.push(
    { ...event(7, 'run_scheduled', at), request_id: 2 },
    event(8, 'series_ended', at),
  );
  expect(findViolations(run)).toEqual(expected);
});

test('a signature that was made after a Stop may be scanned', () =>
  expect(findViolations(signedTwice(goodRun(), true))).toEqual([]));

test.each([
  ['without an admission', (run) => run.accessLog.push(hit('/', 4000))],
  ['without an admission', (run) => (run.accessLog[0].arrivedAt = 900)],
  ['without an admission', (run) => (run.accessLog[1].arrivedAt = 14_000)],
  ['without an admission', (run) => (run.accessLog[1].host = `www.${host}`)],
  ['admitted 21 requests', (run) => run.events.push(...Array(19).fill(run.events[2]))],
  ['two requests within 960 ms', (run) => (run.accessLog[0].arrivedAt = 1100)],
  ['after it was stopped', (run) => run.events.push(event(4, 'stopped', 3000))],
  ['after it was stopped', (run) => (run.promises[0].stoppedAt = 2000)],
  ['request 2 had an admission after it was stopped', (run) => signedTwice(run, false)],
  [
    "after its owner's Stop",
    (run) => {
      Object.assign(run.promises[0], { rewound: true, stoppedAt: 1500 });
      run.lostEvents.push(run.events.pop());
    },
  ],
  ['got 2 reports', (run) => (run.promises[0].rewound = run.mails.push(run.mails[0]))],
  [
    'ended as unknown',
    (run) => run.outbox.push({ state: 'unknown', fault: 'WordPress answered 503' }),
  ],
  ['after it ended', (run) => inSeries(run).events.push(event(4, 'series_ended', 1500))],
  ['past its end date', (run) => inSeries(run, 2000)],
  ['ended as', (run) => (inSeries(run).series[0].end_reason = 'authorization_changed')],
  ['without a fresh proof', (run) => (run.row.run_number = 2)],
  [
    'while another was open',
    (run) => {
      inSeries(run).requests.push({ ...run.row, id: 2, run_number: 2 });
      run.events.push({ ...event(4, 'run_scheduled', 1500), request_id: 2 });
    },
  ],
  [
    'while another was open',
    (run) => {
      inSeries(run).requests.push({ ...run.row, id: 2, run_number: 2 });
      const folded = { ...event(9, 'run_scheduled', 1500), request_id: 2, isFolded: true };
      run.events.push(event(6, 'finished', 2500), folded);
    },
  ],
  ['started 2 times', (run) => run.events.push(event(2, 'started', 3))],
  ['saw 2 scans', (run) => (run.accessLog[1].path = '/robots.txt')],
  ['receipt of request 1 was lost', (run) => (run.row.receipt_hash = null)],
  [
    'receipt of request 1 was lost',
    (run) =>
      Object.assign(run.row, { pattern_id: 1, lease_hash: null, receipt_hash: 'f'.repeat(32) }),
  ],
  ['has 0 requests', (run) => run.requests.pop()],
  ['lost its confirmation', (run) => (run.row.confirmed_at = null)],
  ['lost its revocation', (run) => (run.promises[0].revokedAt = 5000)],
  ['lost its report', (run) => run.outbox.pop()],
  ['went to', (run) => run.mails[0].recipients.push('owner-2@example.net')],
  ['sent 2 times', (run) => run.mails.push(run.mails[0])],
  ['sent 1 times', (run) => (run.row.reported_at = null)],
  ['never arrived', (run) => run.mails.pop()],
  ['Alert for” went to', (run) => run.mails.push({ ...alert('Critical'), recipients: [email] })],
  ['twice that “Defaced” is open', (run) => run.mails.push(alert('Critical'), alert('Critical'))],
  ['had not been repaired', (run) => run.mails.push(alert('Critical'), alert('Over'))],
  ['an alert named', (run) => (run.promises[0].mailEndsAt = run.mails.push(alert('High')))],
  ['was told 2 times', (run) => run.mails.push(lead, lead)],
  ['had 1 further checks', (run) => (run.row.further = 1)],
  ['had 4 further', (run) => Object.assign(run.promises[0], { isInCare: true, furtherChecks: 4 })],
  ['example.com twice', (run) => reported(run).mails.push(careReport(reader))],
  ['a stranger to it', (run) => reported(run).mails.push(careReport('reader-2@example.net'))],
  [
    "another client's site",
    (run) => reported(run).mails.push(careReport(email, `${host} plain-2.example.com`)),
  ],
  ['without having said yes', (run) => reported(run).mails.push(careReport(bystander))],
  ['after leaving', (run) => reported(run, { hasLeft: true })],
  ['not to get it', (run) => reported(run).mails.push(question(bystander))],
  ['care report after the Stop', (run) => (reported(run).promises[0].mailEndsAt = 59_000)],
  ['released and never arrived', (run) => reported(run).mails.pop()],
  [
    'no care report arrived',
    (run) => (run.promises[0].care = { copies: { a: 'failed', b: 'failed', c: 'failed' } }),
  ],
  ['is still running', (run) => (run.row.state = 'running')],
  ['no scan was completed', (run) => (run.row.state = 'failed')],
  ['silent on the unknown outcome', (run) => (run.row.state = 'failed_unknown')],
  ['silent on the unknown report', (run) => (run.outbox[0].state = 'unknown')],
  ['reconcile left', (run) => run.mismatches.push({ id: 1, action: 'record' })],
  ['a restore lost', (run) => run.losses.push({ id: 2, isNamed: false })],
  ['a process ended', (run) => run.crashes.push('ended with 1')],
])('“%s” is noticed (%#)', (words, spoil) => {
  const run = goodRun();
  spoil(run);
  expect(findViolations(run)).toContainEqual(expect.stringContaining(words));
});

test('a seed decides the faults, and even a short run has every kind', () => {
  const plan = (seed) => planFaults(Object.keys(FAULTS).length, new Random(seed));
  expect(plan('1')).toEqual(plan('1'));
  expect(plan('1')).not.toEqual(plan('2'));
  expect(plan('1').sort()).toEqual(Object.keys(FAULTS).sort());
});

test.each(Object.keys(MUTATIONS))('the mutation “%s” still fits the build', (name) => {
  const bundle = readFileSync(packageFile('dist/program.js'), 'utf8');
  expect(mutate(bundle, name) === bundle).toBe(false);
});
