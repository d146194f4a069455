import { isPublicAddress } from '../../../core/address';
import { nextQuestions } from '../../../core/domain/checks';
import { looksLikeDmarc } from '../../../core/domain/dmarc';
import type { ObservedDomain, Question, RecordType } from '../../../core/domain/observed';
import { registeredDomainOf } from '../../../core/domain/registered';
import { isSpf } from '../../../core/domain/spf-syntax';
import type { LookupLimits } from '../../../plugin/contract/profiles/profile';
import { ADMISSION_EXPIRED, BUDGET_EXHAUSTED, RunFailure } from '../failure';
import { demandFresh, type Guard } from '../guard';
import type { Network } from '../network/network';
import type { Registries } from './registries';

/** Sixty answers of this size still fit into the scanner's task. */
const MAX_ANSWER_BYTES = 16_384;
/** These end the lookups. Any other failure, such as Stop, ends the scan too. */
const RAN_OUT = ['scanner_timeout', 'admission_scan_deadline', BUDGET_EXHAUSTED, ADMISSION_EXPIRED];

export interface LookupOrder {
  /** The signed hosts. Every name that is asked about follows from these. */
  hosts: string[];
  limits: LookupLimits;
  userAgent: string;
  /** Of the lookups alone. It is closed when they are over. */
  guard: Guard;
  network: Network;
  registries: Registries;
}

/** Looks up a site's domain before a scanner has its task. What fails is left unknown. */
export async function lookUpDomain(order: LookupOrder): Promise<ObservedDomain> {
  const domain: ObservedDomain = {
    ...registeredDomainOf(order.hosts[0] ?? ''),
    answers: {},
    registration: { unknown: 'registry_failed' },
  };
  try {
    if (domain.isPlatform) return domain;
    await askDns(domain, order);
    domain.registration = await order.registries.registrationOf(domain.name, order);
  } catch (error) {
    if (!(error instanceof RunFailure && RAN_OUT.includes(error.category))) throw error;
  } finally {
    order.guard.close();
  }
  return domain;
}

/** The questions that do not depend on each other are admitted, and asked, together. */
async function askDns({ name, answers }: ObservedDomain, order: LookupOrder): Promise<void> {
  const { hosts, limits, guard, network } = order;
  for (;;) {
    const left = limits.dnsQuestions - Object.keys(answers).length;
    const questions = nextQuestions(name, hosts, answers).slice(0, left);
    if (questions.length === 0) return;
    demandFresh(await guard.admit(hosts[0] ?? '', { questions }));
    await Promise.all(
      questions.map(async (question) => {
        answers[question] = await ask(network, question, guard.signal).catch(() => null);
      }),
    );
    guard.signal.throwIfAborted();
  }
}

async function ask(
  { resolver }: Network,
  question: Question,
  signal: AbortSignal,
): Promise<string[] | null> {
  const [type, name] = question.split(' ') as [RecordType, string];
  const records = (await resolver.records(type, name, signal)).flatMap((record) => {
    if (type === 'TXT') return isSpf(record) || looksLikeDmarc(record) ? record : [];
    // Behind a split-horizon resolver, a private address may be the operator's secret.
    return (type === 'A' || type === 'AAAA') && !isPublicAddress(record) ? '0.0.0.0' : record;
  });
  return Buffer.byteLength(JSON.stringify(records)) > MAX_ANSWER_BYTES ? null : records;
}
