import { clip, type KnownEvidence } from '../checks/check';
import { addressesOf, type LookUp } from './observed';
import { expandMacros, isSpf, type Mechanism, parseSpf } from './spf-syntax';

// RFC 7208, section 4.6.4.
const MAX_LOOKUPS = 10;
const MAX_VOID_LOOKUPS = 2;
const MAX_MX = 10;

const MAX_TERM_LENGTH = 200;

/** The term that decides on mail from a server that the record does not name. */
interface Ending {
  qualifier: string;
  /** Null if the record just runs out, which is neutral. */
  term: string | null;
  domain: string;
}

export type SpfVerdict =
  | { is: 'missing' }
  | { is: 'unknown'; reason: 'dns_failed' | 'spf_depends_on_sender' }
  | { is: 'invalid'; evidence: KnownEvidence }
  | { is: 'valid'; ending: Ending };

class PermanentError extends Error {
  constructor(readonly evidence: KnownEvidence) {
    super(evidence.code);
  }
}

/** Evaluates a domain's SPF for a stranger: the sender who gets furthest, and so meets every error. */
export function evaluateSpf(domain: string, lookUp: LookUp): SpfVerdict {
  if (lookUp('TXT', domain)?.some(isSpf) === false) return { is: 'missing' };
  const evaluation = new Evaluation(domain, lookUp);
  try {
    const ending = evaluation.run(domain);
    const { doubt } = evaluation;
    return doubt === null || (doubt !== 'dns_failed' && ending.qualifier === '+')
      ? { is: 'valid', ending }
      : { is: 'unknown', reason: doubt };
  } catch (error) {
    if (!(error instanceof PermanentError)) throw error;
    // A receiver would have stopped at the lookup that failed.
    return evaluation.doubt === 'dns_failed'
      ? { is: 'unknown', reason: 'dns_failed' }
      : { is: 'invalid', evidence: error.evidence };
  }
}

/** It goes on past an answer that is not known, so that one round finds all the next questions. */
class Evaluation {
  doubt: Extract<SpfVerdict, { is: 'unknown' }>['reason'] | null = null;
  private lookups = 0;
  private readonly voids: string[] = [];

  constructor(
    private readonly sender: string,
    private readonly lookUp: LookUp,
  ) {}

  run(domain: string): Ending {
    const runsOut = { qualifier: '?', term: null, domain };
    const texts = this.known(this.lookUp('TXT', domain))?.filter(isSpf);
    if (texts === undefined) return runsOut;
    const [text] = texts;
    if (text === undefined) throw new PermanentError({ code: 'spf_target_missing', domain });
    if (texts.length > 1)
      throw new PermanentError({ code: 'spf_several', domain, count: texts.length });
    const record = parseSpf(text);
    if ('faulty' in record)
      throw new PermanentError({ code: 'spf_syntax', domain, term: shown(record.faulty) });

    let vast: Ending | undefined;
    for (const mechanism of record.mechanisms) {
      const { qualifier, text: term } = mechanism;
      const ending = { qualifier, term: shown(term), domain };
      const match = this.matches(mechanism, domain);
      // Some strangers are outside even a vast network, and meet the terms after it.
      if (match && mechanism.isVast) vast ??= qualifier === '+' ? ending : undefined;
      else if (match) return vast ?? (match === true ? ending : { ...match, qualifier });
    }
    if (record.redirect === null) return vast ?? runsOut;
    this.count(`redirect=${record.redirect}`, domain);
    const ending = this.follow(record.redirect, domain);
    return vast ?? ending ?? runsOut;
  }

  /** An include that matches gives the term in it that did. */
  private matches({ name, target, text, isVast }: Mechanism, domain: string): boolean | Ending {
    if (name === 'all') return true;
    if (name === 'ip4' || name === 'ip6') return isVast;
    this.count(text, domain);
    if (name === 'include') {
      const ending = this.follow(target ?? domain, domain);
      return ending?.qualifier === '+' && ending;
    }
    const host = expandMacros(target ?? domain, { d: domain, o: this.sender });
    if (name === 'ptr' || host === null) return false;

    const records = this.known(
      name === 'a' ? addressesOf(this.lookUp, host) : this.lookUp(name === 'mx' ? 'MX' : 'A', host),
    );
    if (records === null) return false;
    if (records.length === 0 && this.voids.push(shown(text)) > MAX_VOID_LOOKUPS)
      throw new PermanentError({ code: 'spf_void_lookups', items: this.voids });
    if (name === 'mx' && records.length > MAX_MX)
      throw new PermanentError({ code: 'spf_many_mx', host, count: records.length });
    return records.length > 0 && (name === 'exists' || isVast);
  }

  private follow(spec: string, domain: string): Ending | null {
    const target = expandMacros(spec, { d: domain, o: this.sender });
    if (target !== null) return this.run(target.toLowerCase());
    this.doubt ??= 'spf_depends_on_sender';
    return null;
  }

  private count(term: string, domain: string): void {
    this.lookups += 1;
    if (this.lookups > MAX_LOOKUPS)
      throw new PermanentError({ code: 'spf_lookups', domain, term: shown(term) });
  }

  private known(records: string[] | null): string[] | null {
    if (records === null) this.doubt = 'dns_failed';
    return records;
  }
}

function shown(term: string): string {
  return clip(term, MAX_TERM_LENGTH);
}
