import { isPublicAddress } from '../address';
import { type CheckOutcome, examples } from '../checks/check';
import { evaluateDmarc } from './dmarc';
import { addressesOf, type LookUp } from './observed';
import { evaluateSpf } from './spf';
import { isSpf } from './spf-syntax';

const MAX_MAIL_SERVERS = 10;
const DNS_FAILED = { reason: 'dns_failed' } as const;

/** A check that needs only the DNS. What it reads is what is looked up for it. */
export type MailCheck = (domain: string, lookUp: LookUp) => CheckOutcome;

/** It names no server that takes its mail, and none that sends it. */
function hasNoMail(domain: string, lookUp: LookUp): boolean {
  const takesNone = lookUp('MX', domain)?.every((host) => host === '');
  const spf = lookUp('TXT', domain)?.filter(isSpf);
  return takesNone === true && spf?.every((text) => /^v=spf1( +[-~]all)? *$/i.test(text)) === true;
}

export const checkSpfPresent: MailCheck = (domain, lookUp) => {
  const texts = lookUp('TXT', domain);
  if (texts === null) return DNS_FAILED;
  if (texts.some(isSpf)) return 'passed';
  return hasNoMail(domain, lookUp)
    ? { severity: 'low', evidence: { code: 'spf_missing_no_mail', domain } }
    : { severity: 'medium', evidence: { code: 'spf_missing', domain } };
};

export const checkSpfValid: MailCheck = (domain, lookUp) => {
  const spf = evaluateSpf(domain, lookUp);
  if (spf.is === 'missing') return { reason: 'no_spf' };
  if (spf.is === 'unknown') return { reason: spf.reason };
  return spf.is === 'valid' ? 'passed' : { severity: 'medium', evidence: spf.evidence };
};

export const checkSpfClosed: MailCheck = (sender, lookUp) => {
  const spf = evaluateSpf(sender, lookUp);
  if (spf.is === 'unknown') return { reason: spf.reason };
  if (spf.is !== 'valid') return { reason: 'no_spf' };
  const { qualifier, term, domain } = spf.ending;
  if (term === null) return { severity: 'low', evidence: { code: 'spf_no_ending', domain } };
  if (qualifier === '+') return { severity: 'high', evidence: { code: 'spf_pass', domain, term } };
  if (qualifier !== '?') return 'passed';
  return { severity: 'low', evidence: { code: 'spf_neutral', domain, term } };
};

export const checkDmarcPresent: MailCheck = (domain, lookUp) => {
  const { is } = evaluateDmarc(domain, lookUp);
  if (is === 'unknown') return DNS_FAILED;
  if (is !== 'missing') return 'passed';
  return hasNoMail(domain, lookUp)
    ? { severity: 'low', evidence: { code: 'dmarc_missing_no_mail', domain } }
    : { severity: 'medium', evidence: { code: 'dmarc_missing', domain } };
};

export const checkDmarcValid: MailCheck = (domain, lookUp) => {
  const dmarc = evaluateDmarc(domain, lookUp);
  if (dmarc.is === 'unknown') return DNS_FAILED;
  if (dmarc.is === 'missing') return { reason: 'no_dmarc' };
  return dmarc.is === 'invalid' ? { severity: 'medium', evidence: dmarc.evidence } : 'passed';
};

export const checkDmarcEnforced: MailCheck = (domain, lookUp) => {
  const dmarc = evaluateDmarc(domain, lookUp);
  if (dmarc.is === 'unknown') return DNS_FAILED;
  if (dmarc.is === 'enforced') return 'passed';
  if (dmarc.is !== 'weak') return { reason: 'no_dmarc' };
  const isUnused = dmarc.evidence.code === 'dmarc_none' && hasNoMail(domain, lookUp);
  return {
    severity: 'low',
    evidence: isUnused ? { code: 'dmarc_none_no_mail', domain } : dmarc.evidence,
  };
};

/** No mail server is contacted: one counts as there if it has a public address. */
export const checkMailServers: MailCheck = (domain, lookUp) => {
  const records = lookUp('MX', domain);
  if (records === null) return DNS_FAILED;
  const hosts = [...new Set(records)].filter((host) => host !== '').sort();
  if (hosts.length === 0) return { reason: 'no_mail' };
  if (records.includes('')) return { severity: 'medium', evidence: { code: 'mx_null', domain } };

  const reachable = hosts.map((host, index) => {
    // An address in place of a name, which senders must not use.
    if (/^[\d.]+$/.test(host)) return false;
    if (index >= MAX_MAIL_SERVERS) return undefined;
    return addressesOf(lookUp, host, isPublicAddress)?.some(isPublicAddress);
  });
  const dead = hosts.filter((_host, index) => reachable[index] === false);
  if (dead.length === 0) return reachable.includes(undefined) ? DNS_FAILED : 'passed';
  return dead.length === hosts.length
    ? { severity: 'high', evidence: { code: 'mx_all_dead', domain, ...examples(dead) } }
    : { severity: 'low', evidence: { code: 'mx_some_dead', domain, ...examples(dead) } };
};
