import { domainToASCII } from 'node:url';

export const MAX_NAME_LENGTH = 190;
const MAX_EMAIL_LENGTH = 254;
const LOCAL_PART = /^(?=.{1,64}$)[\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*$/;
const DOMAIN = /^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z][a-z0-9-]{0,61}[a-z0-9]$/;

export type Parsed<Fault> = { ok: true; value: string } | { ok: false; reason: Fault };

/** A name on one line, so that it cannot add lines to the Target Summary or a mail header. */
export function parseName(text: string): Parsed<'empty' | 'too_long'> {
  const name = text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[\p{Bidi_Control}\p{Surrogate}\u200b]/gu, '')
    .replace(/ +/g, ' ')
    .trim()
    .normalize();
  if (!/[\p{L}\p{N}]/u.test(name)) return { ok: false, reason: 'empty' };
  if (Array.from(name).length > MAX_NAME_LENGTH) return { ok: false, reason: 'too_long' };
  return { ok: true, value: name };
}

/** One address, as typed or pasted from a mail program. The part before the @ keeps its case. */
export function parseEmail(text: string): Parsed<'empty' | 'several' | 'invalid' | 'not_ascii'> {
  const typed = text.replace(/\p{Cf}/gu, '').trim();
  if (typed === '') return { ok: false, reason: 'empty' };
  if (typed.length > 1000) return { ok: false, reason: 'invalid' };
  // Mail programs paste "Name <address>", and some repeat the address as the name.
  if (new Set(typed.toLowerCase().match(/[^\s<>"'“”:,;]+@[^\s<>"'“”,;]+/g)).size > 1)
    return { ok: false, reason: 'several' };

  const bare = (/<([^<>]*)>[\s,;]*$/.exec(typed)?.[1] ?? typed)
    .replace(/^[\s"“]*(mailto:)?/i, '')
    .replace(/[\s"”.,;]+$/, '')
    .replace(/^['‘](.*)['’]$/, '$1');
  if (bare.split('@').length > 2) return { ok: false, reason: 'several' };
  const [local = '', typedDomain = ''] = bare.split('@');
  const domain = /[/?#\\%:\s]/.test(typedDomain) ? '' : domainToASCII(typedDomain);
  const value = `${local}@${domain}`;
  if (!DOMAIN.test(domain) || value.length > MAX_EMAIL_LENGTH)
    return { ok: false, reason: 'invalid' };
  if (/\P{ASCII}/u.test(local)) return { ok: false, reason: 'not_ascii' };
  return LOCAL_PART.test(local) ? { ok: true, value } : { ok: false, reason: 'invalid' };
}
