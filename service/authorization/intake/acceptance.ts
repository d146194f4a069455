import { isNormalizedTarget } from '../../../core/target';
import { sha256 } from '../../../plugin/contract/hashing';
import {
  defaultTwin,
  type Details,
  type ProfileId,
  PROFILES,
  targetSummary,
} from '../../../plugin/contract/profiles';
import { parseEmail, parseName } from './contact';
import { MAX_TERMS_BYTES } from './terms';

const MAX_SUMMARY_BYTES = 8 * 1024;

/** The exact texts that the signer saw, each beside the digest that their form carried. */
export interface Binding {
  termsText: string;
  termsShownDigest: string;
  summaryText: string;
  summarySha256: string;
  summaryShownDigest: string;
}

export interface Acceptance extends Details {
  /** Names this act of signing. The same one again gives the same request. */
  submission: string;
  profile: ProfileId;
  termsVersion: string;
  termsSha256: string;
  /** The tag of the language that the signer was reading, for their mail. */
  language?: string | undefined;
  termsLanguage?: string | undefined;
  /** Of a Target Summary that is not in English. */
  summaryForm?: string | null;
  /** Absent only under legacy terms. */
  binding?: Binding;
  signature?: string;
  /** The sentence beside the box that was ticked. */
  statement?: string;
  /** For a form that lives elsewhere: when it was signed, where its terms are, and the filled-in copy. */
  acceptedAt?: number;
  termsUrl?: string;
  contract?: string;
  referrer?: string;
  /** The agency asked for it. Its first run is routine too: no review is promised, and no quota spent. */
  invited?: boolean;
}

export type AcceptanceFault = 'details_invalid' | 'binding_required' | 'binding_mismatch';

export function acceptanceFault(
  acceptance: Acceptance,
  boundRequired: boolean,
): AcceptanceFault | null {
  const { binding, termsSha256 } = acceptance;
  if (!areCanonical(acceptance) || !/^[0-9a-f]{64}$/.test(termsSha256)) return 'details_invalid';
  if (acceptance.term && !PROFILES[acceptance.profile].allowsSeries) return 'details_invalid';
  if (binding === undefined)
    return boundRequired || !PROFILES[acceptance.profile].controlWaivable
      ? 'binding_required'
      : null;

  const { termsText, summaryText } = binding;
  const [termsDigest, summaryDigest] = [sha256(termsText), sha256(summaryText)];
  const holds =
    termsText !== '' &&
    Buffer.byteLength(termsText) <= MAX_TERMS_BYTES &&
    Buffer.byteLength(summaryText) <= MAX_SUMMARY_BYTES &&
    termsSha256 === termsDigest &&
    binding.termsShownDigest === termsDigest &&
    binding.summarySha256 === summaryDigest &&
    binding.summaryShownDigest === summaryDigest &&
    summaryText === targetSummary(acceptance, acceptance.profile, acceptance.summaryForm);
  return holds ? null : 'binding_mismatch';
}

function areCanonical({ target, name, email, twin, profile }: Acceptance): boolean {
  const [parsedName, parsedEmail] = [parseName(name), parseEmail(email)];
  return (
    isNormalizedTarget(target) &&
    (!twin || twin === defaultTwin(target, profile)) &&
    parsedName.ok &&
    parsedName.value === name &&
    parsedEmail.ok &&
    parsedEmail.value.toLowerCase() === email.toLowerCase()
  );
}
