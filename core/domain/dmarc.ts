import { clip, type KnownEvidence } from '../checks/check';
import type { LookUp } from './observed';

const POLICY = /^(none|quarantine|reject)$/;
const MAX_SHOWN_LENGTH = 200;

export type DmarcVerdict =
  { is: 'missing' | 'unknown' | 'enforced' } | { is: 'invalid' | 'weak'; evidence: KnownEvidence };

/** Whether somebody meant this as a DMARC record, even if no receiver takes it for one. */
export function looksLikeDmarc(text: string): boolean {
  return /dmarc1|\bp\s*=\s*(none|quarantine|reject)/i.test(text);
}

/** By RFC 7489 and its successor, RFC 9989. Both ignore unknown tags, and faults in the lesser ones. */
export function evaluateDmarc(domain: string, lookUp: LookUp): DmarcVerdict {
  const name = `_dmarc.${domain}`;
  const meant = lookUp('TXT', name)?.filter(looksLikeDmarc).sort();
  if (meant === undefined) return { is: 'unknown' };
  if (meant.length === 0) return { is: 'missing' };
  const records = meant.filter((text) => /^[vV][ \t]*=[ \t]*DMARC1[ \t]*(;|$)/.test(text));
  const [text] = records;
  const record = clip(text ?? meant[0] ?? '', MAX_SHOWN_LENGTH);
  const invalid = (evidence: KnownEvidence): DmarcVerdict => ({ is: 'invalid', evidence });
  if (text === undefined) return invalid({ code: 'dmarc_start', name, record });
  if (records.length > 1) return invalid({ code: 'dmarc_several', name, count: records.length });

  const tags = text.split(';').map((tag) => tag.toLowerCase().split(/=(.*)/s, 2));
  const valuesOf = (wanted: string): string[] =>
    tags.filter(([tag]) => tag?.trim() === wanted).map(([, value = '']) => value.trim());
  const [policies, forSubdomains] = [valuesOf('p'), valuesOf('sp')];
  const isFaulty = (values: string[]): boolean =>
    values.length > 1 || !values.every((value) => POLICY.test(value));
  // With an address for reports, a record without a policy counts as p=none.
  const isEmpty = policies.length === 0 && valuesOf('rua').length === 0;
  if (isEmpty || isFaulty(policies) || isFaulty(forSubdomains))
    return invalid({ code: 'dmarc_policy', name, record });

  const weak = (evidence: KnownEvidence): DmarcVerdict => ({ is: 'weak', evidence });
  const [percent = ''] = valuesOf('pct');
  if ((policies[0] ?? 'none') === 'none') return weak({ code: 'dmarc_none', name });
  if (valuesOf('t').includes('y')) return weak({ code: 'dmarc_testing', name });
  if (/^\d{1,3}$/.test(percent) && Number(percent) < 100)
    return weak({ code: 'dmarc_partial', name, percent: Number(percent) });
  return forSubdomains[0] === 'none'
    ? weak({ code: 'dmarc_subdomains', name })
    : { is: 'enforced' };
}
