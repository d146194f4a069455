import { assess } from '../../../core/checks/assess';
import { sayEvidence } from '../../../core/checks/explain';
import { nextQuestions } from '../../../core/domain/checks';
import type { DnsAnswers, ObservedDomain } from '../../../core/domain/observed';
import type { TlsFacts } from '../../../core/observation';

export const NOW = new Date('2027-03-01T12:00:00Z');
export const NAME = 'example.com';

/** By question. Null is a lookup that fails, and what is not listed does not exist. */
export type Zone = Record<string, string[] | null>;

export const IN_ORDER: Zone = {
  'NS example.com': ['ns2.example.net', 'ns1.example.net'],
  'MX example.com': ['mx.example.com'],
  'A mx.example.com': ['93.184.216.25'],
  'TXT example.com': ['v=spf1 mx -all'],
  'TXT _dmarc.example.com': ['v=DMARC1; p=reject'],
};

/** Asks round by round, as the supervisor does. */
export function answersFor(
  name: string,
  hosts: string[],
  answer: (question: string) => Zone[string],
) {
  const answers: DnsAnswers = {};
  for (let round = 0; round < 30; round += 1)
    for (const question of nextQuestions(name, hosts, answers))
      answers[question] = answer(question);
  return answers;
}

interface More extends Partial<ObservedDomain> {
  host?: string;
  tls?: Partial<TlsFacts>;
}

/** The assessment of a site whose domain is in order but for `changes`. */
export function assessed(changes: Zone = {}, { host = NAME, tls, ...more }: More = {}) {
  const zone = { ...IN_ORDER, ...changes };
  const answers = answersFor(NAME, [host], (question) => (question in zone ? zone[question] : []));
  const registration = { expiresAt: '2028-01-01T00:00:00.000Z', isLapsed: false };
  const facts = { protocol: 'TLSv1.3', fault: null, validFrom: null, validTo: null };
  const hop = {
    purpose: 'homepage' as const,
    url: `https://${host}/`,
    tls: { ...facts, issuer: "Let's Encrypt", names: [host], ...tls },
    answer: null,
    failure: null,
  };
  const domain = { name: NAME, isPlatform: false, answers, registration, ...more };
  return assess({ page: null, hops: [hop], domain }, NOW);
}

/** `passed`, the reason why it was not checked, or the severity and the evidence in words. */
export function outcomeOf(id: string, ...given: Parameters<typeof assessed>): string | undefined {
  const { findings, passed, notChecked } = assessed(...given);
  const finding = findings.find((each) => each.id === id);
  if (finding) return `${finding.severity}: ${sayEvidence(finding.evidence)}`;
  return passed.includes(id) ? 'passed' : notChecked.find((each) => each.id === id)?.reason;
}
