import type { Answered, CheckOutcome } from '../checks/check';
import { hostnameOf } from '../checks/hosts';
import type { Observation } from '../observation';
import { checkCaa, climbFrom } from './caa';
import { checkDmarcValid, checkMailServers, checkSpfValid, type MailCheck } from './mail';
import { type DnsAnswers, type ObservedDomain, type Question, readerOf } from './observed';
import { checkRegistration } from './registration';

type Run = (seen: Observation, answered: Pick<Answered, 'asOf'>) => CheckOutcome | null;

/**
 * What has yet to be asked for the checks. It follows from the signed hosts and from the DNS's own
 * answers, and from nothing that a site or a scanner says. SPF comes last, as only it can be long.
 */
export function nextQuestions(domain: string, hosts: string[], answers: DnsAnswers): Question[] {
  const questions = new Set<Question>();
  const lookUp = readerOf(answers, (question) => questions.add(question));
  lookUp('NS', domain);
  // Every level at once: a wildcard certificate starts its climb one higher than its host.
  for (const name of hosts.flatMap(climbFrom)) lookUp('CAA', name);
  for (const check of [checkDmarcValid, checkMailServers, checkSpfValid]) check(domain, lookUp);
  return [...questions];
}

/** Left out where the profile looks nothing up. */
function ofOwnDomain(
  check: (domain: ObservedDomain, seen: Observation, asOf: Date) => CheckOutcome,
): Run {
  return (seen, { asOf }) => {
    if (seen.domain === undefined) return null;
    return seen.domain.isPlatform ? { reason: 'platform_domain' } : check(seen.domain, seen, asOf);
  };
}

export function ofMail(check: MailCheck): Run {
  return ofOwnDomain(({ name, answers }, { hops = [] }) => {
    const hasAddress = hops.some(({ failure }) => !failure?.startsWith('dns_'));
    const isGone = answers[`NS ${name}`]?.length === 0 && !hasAddress;
    return isGone ? { reason: 'domain_not_in_dns' } : check(name, readerOf(answers));
  });
}

export const checkExpiry = ofOwnDomain((domain, _seen, asOf) => checkRegistration(domain, asOf));

export const checkRenewal = ofOwnDomain(({ answers }, { hops = [], beyond }) => {
  const all = [...(beyond?.twin?.hops ?? []), ...hops];
  const byHost = new Map(all.flatMap((hop) => (hop.tls ? [[hostnameOf(hop), hop.tls]] : [])));
  return checkCaa([...byHost.values()], readerOf(answers));
});
