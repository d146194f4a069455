import { FIRST_SENTENCES } from '../findings/first-format';
import { DOMAIN_PHRASES } from './wording/domain';
import { EVIDENCE_PHRASES } from './wording/evidence';
import { FIREWALL_PHRASES } from './wording/firewalls';
import { HEADER_PHRASES } from './wording/headers';
import { PAGE_PHRASES } from './wording/page';
import { REASON_PHRASES } from './wording/reasons';
import { SITE_PHRASES } from './wording/site';
import { SOFTWARE_PHRASES } from './wording/software';
import { TRANSPORT_PHRASES } from './wording/transport';
import { TROUBLE_PHRASES } from './wording/troubles';

/**
 * What an owner reads about each check, as ICU messages that give plain text.
 * `fix` holds anywhere; `fix.apache`, `fix.nginx`, `fix.wordpress` and `fix.cdn` are added to it.
 * `fix_for.CODE` takes the place of `fix` where the evidence has that code.
 */
export const FINDING_WORDING = {
  ...FIRST_SENTENCES,
  ...EVIDENCE_PHRASES,
  ...TROUBLE_PHRASES,
  ...SOFTWARE_PHRASES,
  ...TRANSPORT_PHRASES,
  ...HEADER_PHRASES,
  ...PAGE_PHRASES,
  ...DOMAIN_PHRASES,
  ...SITE_PHRASES,
  ...REASON_PHRASES,
  ...FIREWALL_PHRASES,
} as const;

export type FindingPhrase = keyof typeof FINDING_WORDING;
