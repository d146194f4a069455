import ipaddr from 'ipaddr.js';

// The grammar of RFC 7208, section 12.

export interface Mechanism {
  /** As it was written. */
  text: string;
  qualifier: string;
  name: string;
  /** A domain, which may hold macros. Null means the record's own. */
  target: string | null;
  /** Its network is so large that strangers are in it. */
  isVast: boolean;
}

export interface SpfRecord {
  mechanisms: Mechanism[];
  redirect: string | null;
}

/** No mail provider holds more than a /8 of IPv4, or a /16 of IPv6. */
const SHORTEST_PREFIX = { 32: 8, 128: 16 } as const;
/** The letters c, r and t are for explanations only, and zero parts cannot be kept. */
const MACRO = /%\{([slodiphv])(0*[1-9]\d*)?(r?)([-.+,/_=]*)\}|%[-%_]/gi;
const OCTET = /^(0|[1-9]\d{0,2})$/;

export function isSpf(text: string): boolean {
  return /^v=spf1( |$)/i.test(text);
}

/** Gives the first faulty term in place of a record that has one, wherever that stands. */
export function parseSpf(text: string): SpfRecord | { faulty: string } {
  const mechanisms: Mechanism[] = [];
  const modifiers = new Map<string, string>();
  for (const term of text.split(' ').slice(1).filter(Boolean)) {
    if (!/^[!-~]+$/.test(term)) return { faulty: term };
    const [, written, value = ''] = /^([a-z][\w.-]*)=(.*)$/i.exec(term) ?? [];
    const name = written?.toLowerCase();
    if (name === undefined) {
      const mechanism = parseMechanism(term);
      if (mechanism === null) return { faulty: term };
      mechanisms.push(mechanism);
    } else if (name === 'redirect' || name === 'exp') {
      if (modifiers.has(name) || !isDomainSpec(value)) return { faulty: term };
      modifiers.set(name, value);
    } else if (value.replace(MACRO, '').includes('%')) return { faulty: term };
  }
  return { mechanisms, redirect: modifiers.get('redirect') ?? null };
}

function parseMechanism(text: string): Mechanism | null {
  const [, sign, written = '', rest = ''] = /^([-+~?]?)([a-z\d]*)(.*)$/i.exec(text) ?? [];
  const name = written.toLowerCase();
  const plain = { text, qualifier: sign || '+', name, target: null, isVast: false };
  if (name === 'all' || (name === 'ptr' && rest === '')) return rest === '' ? plain : null;

  if (name === 'ip4' || name === 'ip6') {
    const [, address = '', prefix] = /^:([^/]+)(?:\/(\d+))?$/.exec(rest) ?? [];
    const bits = name === 'ip4' ? 32 : 128;
    const isValid = (bits === 32 ? isIpv4 : isIpv6)(address) && isPrefix(prefix, bits);
    return isValid ? { ...plain, isVast: isVast(prefix, bits) } : null;
  }
  if (name === 'a' || name === 'mx') {
    const parts = /^(?::(.*?))??(?:\/(\d{1,4}))?(?:\/\/(\d{1,4}))?$/.exec(rest);
    const [, target = null, four, six] = parts ?? [];
    const isValid = parts !== null && isPrefix(four, 32) && isPrefix(six, 128);
    return isValid && (target === null || isDomainSpec(target))
      ? { ...plain, target, isVast: isVast(four, 32) }
      : null;
  }
  const target = rest.slice(1);
  const takesDomain = ['include', 'exists', 'ptr'].includes(name);
  return takesDomain && rest.startsWith(':') && isDomainSpec(target) ? { ...plain, target } : null;
}

/** It ends in a macro, or in a top label that is more than digits. */
function isDomainSpec(text: string): boolean {
  const bare = text.replace(MACRO, ' ');
  if (bare.includes('%')) return false;
  if (bare.endsWith(' ')) return true;
  const labels = bare.replace(/\.$/, '').split('.');
  const top = labels.at(-1) ?? '';
  return labels.length > 1 && /^[a-z\d-]+$/i.test(top) && !/^-|-$|^\d+$/.test(top);
}

function isIpv4(text: string): boolean {
  const parts = text.split('.');
  return parts.length === 4 && parts.every((part) => OCTET.test(part) && Number(part) < 256);
}

function isIpv6(text: string): boolean {
  return /^[\da-f:.]{2,45}$/i.test(text) && !/[\da-f]{5}/i.test(text) && ipaddr.IPv6.isValid(text);
}

function isPrefix(digits: string | undefined, bits: number): boolean {
  return digits === undefined || (OCTET.test(digits) && Number(digits) <= bits);
}

function isVast(digits: string | undefined, bits: 32 | 128): boolean {
  return digits !== undefined && Number(digits) < SHORTEST_PREFIX[bits];
}

/** Null if the name depends on who sends. `d` is the record's domain, and `o` the one in the address. */
export function expandMacros(spec: string, known: { d: string; o: string }): string | null {
  if (/%\{[^do]/i.test(spec.replaceAll('%%', ''))) return null;
  const name = spec.replace(
    MACRO,
    (macro, letter?: string, keep?: string, reverse?: string, delimiters?: string) => {
      if (letter === undefined) return { '%_': ' ', '%-': '%20' }[macro] ?? '%';
      const value = letter.toLowerCase() === 'd' ? known.d : known.o;
      const separators = new RegExp(`[${(delimiters || '.').replaceAll('-', '\\-')}]`);
      const parts = value.split(separators);
      return (reverse ? parts.reverse() : parts).slice(-Number(keep ?? 0)).join('.');
    },
  );
  // A name that is too long loses labels from its left (section 7.3).
  const bare = name.replace(/\.$/, '');
  return bare.length > 253 ? bare.slice(-254).replace(/^[^.]*\./, '') : bare;
}
