import { type CheckOutcome, examples, type Found } from '../checks/check';
import type { TlsFacts } from '../observation';
import type { LookUp } from './observed';

/** By the organization in a certificate's issuer: the names that it accepts in CAA, the usual one first. */
const AUTHORITIES: [organization: RegExp, names: string][] = [
  [/^Let's Encrypt/i, 'letsencrypt.org'],
  [/^Google Trust Services/i, 'pki.goog'],
  [/^Amazon$/i, 'amazon.com amazontrust.com awstrust.com amazonaws.com'],
  [
    /^(Sectigo|COMODO|ZeroSSL|cPanel)/i,
    'sectigo.com comodo.com comodoca.com usertrust.com trust-provider.com zerossl.com entrust.net',
  ],
  [
    /^DigiCert/i,
    'digicert.com digicert.ne.jp cybertrust.ne.jp symantec.com geotrust.com thawte.com rapidssl.com digitalcertvalidation.com quovadisglobal.com pkioverheid.nl amazon.com amazontrust.com awstrust.com amazonaws.com',
  ],
  [/^GlobalSign/i, 'globalsign.com'],
  [/^(GoDaddy|Starfield)/i, 'godaddy.com starfieldtech.com'],
  [/^SSL Corp/i, 'ssl.com'],
  [/^Buypass/i, 'buypass.com buypass.no'],
  [/^Actalis/i, 'actalis.it'],
  [/^Hellenic Academic/i, 'harica.gr'],
];

const KNOWN_TAGS = /^(issue(wild|mail|vmc)?|iodef|contact(email|phone))$/;
const CRITICAL = 128;

interface Property {
  isCritical: boolean;
  tag: string;
  value: string;
}

/** A name and each one above it, up to the top-level domain. */
export function climbFrom(name: string): string[] {
  return name.split('.').map((_label, index, labels) => labels.slice(index).join('.'));
}

/** Whether the issuers of the certificates that were seen may issue them again, by RFC 8659. */
export function checkCaa(seen: TlsFacts[], lookUp: LookUp): CheckOutcome {
  const outcomes = seen.flatMap(({ issuer, names = [] }) => {
    const accepted = AUTHORITIES.find(([organization]) => organization.test(issuer ?? ''));
    return names.toSorted().map((name) => judge(name, issuer ?? '', accepted?.[1], lookUp));
  });
  const faults = outcomes.filter((outcome) => outcome !== 'passed');
  if (outcomes.length === 0) return { reason: 'tls_not_seen' };
  return faults.find((fault) => 'evidence' in fault) ?? faults[0] ?? 'passed';
}

function judge(
  name: string,
  issuer: string,
  accepted: string | undefined,
  lookUp: LookUp,
): Exclude<CheckOutcome, Found[]> {
  const relevant = relevantSet(name.replace(/^\*\./, ''), lookUp);
  if (relevant === null) return { reason: 'dns_failed' };
  const { at, properties } = relevant;
  const unknown = properties.find(({ isCritical, tag }) => isCritical && !KNOWN_TAGS.test(tag));
  const tagged = (wanted: string): Property[] => properties.filter(({ tag }) => tag === wanted);
  const wild = name.startsWith('*.') ? tagged('issuewild') : [];
  const deciding = wild.length > 0 ? wild : tagged('issue');
  if (unknown === undefined && deciding.length === 0) return 'passed';
  if (accepted === undefined) return { reason: 'issuer_unknown' };
  if (unknown)
    return { severity: 'high', evidence: { code: 'caa_critical', at, tag: unknown.tag } };

  const allowed = deciding.map(({ value }) => (value.split(';')[0] ?? '').trim().toLowerCase());
  const names = accepted.split(' ');
  // DigiCert has a name for each of its large resellers, such as 1and1.digitalcertvalidation.com.
  if (allowed.some((each) => names.some((own) => `.${each}`.endsWith(`.${own}`)))) return 'passed';
  const others = examples(allowed.filter(Boolean).sort());
  const needed = `0 ${wild.length > 0 ? 'issuewild' : 'issue'} "${names[0]}"`;
  const code = others.items.length > 0 ? 'caa_others' : 'caa_nobody';
  return {
    severity: 'high',
    evidence: { code, notes: ['caa_needed'], at, name, issuer, needed, ...others },
  };
}

/** The first records on the way up. Null if a lookup failed before any were found. */
function relevantSet(name: string, lookUp: LookUp): { at: string; properties: Property[] } | null {
  for (const at of climbFrom(name)) {
    const records = lookUp('CAA', at);
    if (records === null) return null;
    if (records.length > 0) return { at, properties: records.toSorted().map(propertyOf) };
  }
  return { at: name, properties: [] };
}

function propertyOf(record: string): Property {
  const [flags, tag = '', ...value] = record.split(' ');
  return { isCritical: Number(flags) >= CRITICAL, tag: tag.toLowerCase(), value: value.join(' ') };
}
