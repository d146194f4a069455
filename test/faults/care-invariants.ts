import type { ReceivedMail } from '../lab/smtp';
import { HOSTS } from './alert-invariants';
import type { Evidence } from './evidence';

/** What the admin is shown of a copy that may not have arrived. */
const TOLD_OF = ['unknown', 'failed'];

export const CARE_INVARIANTS = [
  careReportOnce,
  careReportToItsReaders,
  onlyTheQuestionBesides,
  noCareReportAfterStop,
  noCareReportLost,
];

/** Through WordPress, a page's path is a parameter. */
export function isCareReport({ text }: ReceivedMail): boolean {
  return /(\/|%2F)care(\/|%2F)[0-9a-f]{64}/.test(text);
}

export function isQuestion({ subject }: ReceivedMail): boolean {
  return subject.startsWith('Do you want the monthly report');
}

/** Each care report that arrived, once for each address, with the client to whom that address belongs. */
export function careCopies({ mails, promises }: Evidence) {
  const clients = promises.filter(({ care }) => care);
  return mails.filter(isCareReport).flatMap(({ recipients, subject, text, html, at }) =>
    recipients.map((to) => ({
      to,
      at,
      hosts: [...new Set(`${subject} ${text} ${html}`.match(HOSTS))],
      client: clients.find(({ email, care }) => [email, care.reader, care.bystander].includes(to)),
    })),
  );
}

/** A run has one month, and nobody asks for a second copy of what may have left. */
function* careReportOnce(evidence: Evidence) {
  const seen = new Set<string>();
  for (const { to, hosts } of careCopies(evidence)) {
    if (seen.has(`${to} ${hosts}`)) yield `${to} got the care report on ${hosts} twice`;
    seen.add(`${to} ${hosts}`);
  }
}

function* careReportToItsReaders(evidence: Evidence) {
  for (const { to, hosts, client } of careCopies(evidence)) {
    const { care, email, host } = client ?? {};
    if (!hosts.includes(host)) yield `the care report on ${hosts} went to ${to}, a stranger to it`;
    else if (hosts.length > 1) yield `the care report to ${to} has another client's site: ${hosts}`;
    else if (to !== email && !(to === care.reader && care.saidYes))
      yield `${to} got a care report without having said yes`;
    // Nobody leaves here once their report has been released.
    else if (to !== email && care.hasLeft) yield `${to} got a care report after leaving`;
  }
}

/** Whoever is named is asked once, about their signer's site, and gets no other mail. */
function* onlyTheQuestionBesides({ mails, promises }: Evidence) {
  const named = new Map(
    promises.flatMap(({ care, host }) =>
      (care ? [care.reader, care.bystander] : []).map((to) => [to, host]),
    ),
  );
  for (const mail of mails.filter((each) => !isCareReport(each))) {
    const to = mail.recipients.join();
    if (!isQuestion(mail) && !named.has(to)) continue;
    if (!isQuestion(mail) || mail.subject.match(HOSTS)?.join() !== named.get(to))
      yield `“${mail.subject}” went to ${to}, who was not to get it`;
    named.set(to, 'asked');
  }
}

function* noCareReportAfterStop(evidence: Evidence) {
  for (const { to, at, client } of careCopies(evidence))
    if (at > (client?.mailEndsAt ?? Infinity)) yield `${to} got a care report after the Stop`;
}

/** It is in the mailbox, or the admin has been shown that it may not be. */
function* noCareReportLost(evidence: Evidence) {
  const reached = new Set(careCopies(evidence).map(({ to }) => to));
  const owed = evidence.promises.flatMap(({ care }) => Object.entries(care?.copies ?? {}));
  for (const [to, state] of owed)
    if (!reached.has(to) && !TOLD_OF.includes(state))
      yield `the care report for ${to} was released and never arrived; its copy is ${state}`;
  // Otherwise a product that gives up on each would pass.
  if (owed.length > 2 && reached.size === 0) yield 'no care report arrived';
}
