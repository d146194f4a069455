import type { ReceivedMail } from '../lab/smtp';
import type { Evidence } from './evidence';

export const AGENCY = 'agency@example.org';
/** What the customer signs for. */
export const FURTHER_CHECKS = 3;
export const HOSTS = /\b(?:plain|hops)-\d+\.example\.com/g;

export const ALERT_INVARIANTS = [
  alertsToTheAgency,
  alertOnce,
  overOnlyWhenRepaired,
  noAlertAfterStop,
  leadOnce,
];

export function isAlert({ subject }: ReceivedMail): boolean {
  return /^Alerts?\b|\bleads?\b/i.test(subject);
}

/** Each time that a mail names a site under a finding, in the order of arrival. */
export function toldOfSites(mails: ReceivedMail[]) {
  return mails
    .filter(({ subject }) => subject.startsWith('Alert'))
    .flatMap(({ text, at }) =>
      text
        .split(/^Open the /m)[0]
        .split(/^(?=(?:Critical|High|Over): )/m)
        .flatMap((section) => {
          const [, word, title] = /^(Critical|High|Over): (.*)/.exec(section) ?? [];
          const hosts = word ? [...new Set(section.match(HOSTS))] : [];
          return hosts.map((host) => ({ host, title, isOver: word === 'Over', at }));
        }),
    );
}

function* alertsToTheAgency({ mails }: Evidence) {
  for (const { subject, recipients } of mails.filter(isAlert))
    if (recipients.join() !== AGENCY) yield `“${subject}” went to ${recipients.join()}`;
}

/** Whatever a restore has undone. Only a new signature starts a site's account again. */
function* alertOnce({ mails, promises }: Evidence) {
  const signedAgain = promises.filter(({ signatures }) => signatures > 1).map(({ host }) => host);
  const last = new Map<string, boolean>();
  for (const { host, title, isOver } of toldOfSites(mails)) {
    if (last.get(host + title) === isOver && !signedAgain.includes(host))
      yield `the agency was told twice that “${title}” is ${isOver ? 'over' : 'open'} on ${host}`;
    last.set(host + title, isOver);
  }
}

function* overOnlyWhenRepaired({ mails, promises }: Evidence) {
  const repairs = new Map(promises.map(({ host, repairedAt }) => [host, repairedAt]));
  for (const { host, title, isOver, at } of toldOfSites(mails))
    if (isOver && at < (repairs.get(host) ?? Infinity))
      yield `“${title}” was called over on ${host}, which had not been repaired`;
}

function* noAlertAfterStop({ mails, promises }: Evidence) {
  const stops = new Map(
    promises.map(({ host, mailEndsAt, signedAfterStop }) => [
      host,
      signedAfterStop ? undefined : mailEndsAt,
    ]),
  );
  for (const { host, at } of toldOfSites(mails))
    if (at > (stops.get(host) ?? Infinity)) yield `an alert named ${host} after its owner's Stop`;
}

function* leadOnce({ mails, promises }: Evidence) {
  const named = mails
    .filter(({ subject }) => /new lead/i.test(subject))
    .flatMap(({ text }) => text.split(/not managed to prove/)[0].match(HOSTS) ?? []);
  for (const { host, signatures, rewound } of promises) {
    const times = named.filter((each) => each === host).length;
    // A restore may have lost a signature whose answer never arrived.
    if (times > signatures + Number(rewound ?? 0)) yield `the lead ${host} was told ${times} times`;
  }
}

/** By the rows that are left, and by what the admin was answered, which no restore takes back. */
export function* furtherWithinLimit({ promises, requests }: Evidence) {
  for (const { host, furtherChecks = 0, isInCare } of promises) {
    const rows = requests.filter((row) => row.host === host && row.further === 1).length;
    const made = Math.max(rows, furtherChecks);
    if (made > (isInCare ? FURTHER_CHECKS : 0)) yield `${host} had ${made} further checks`;
  }
}
