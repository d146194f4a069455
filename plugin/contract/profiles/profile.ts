import type { ControlMethod } from '../control';
import type { SignedTerm } from '../series';

/** What a customer fills in, and a Target Summary states. */
export interface Details {
  target: string;
  name: string;
  email: string;
  /** The target's www twin, where it is signed for too. */
  twin?: string | null;
  /** Present if the checks recur. */
  term?: SignedTerm | undefined;
}

/** For one scan, beside its requests to the site. */
export interface LookupLimits {
  dnsQuestions: number;
  registryRequests: number;
}

/** What a scan reads beyond the homepage: both twins, the sitemap, pages, scripts and version files. */
export interface Reach {
  /** The most pages besides the homepage. */
  pages: number;
  /** The pause before a site that seems down is looked at again. */
  secondLookMs: number;
}

/** All that a customer signs for. What was signed is never widened: new traffic needs a new profile. */
export interface Profile {
  /** What the worker fetches, and so the form of the result. */
  scan: 'header' | 'site';
  /** Null if nothing but the homepage is read. */
  reach: Reach | null;
  maxRequests: number;
  /** Absent unless the domain's records may be looked up. */
  lookups?: LookupLimits;
  spacingMs: number;
  requestTimeoutMs: number;
  authorizationDays: number;
  /** Whether the www twin can be signed for too. */
  coversTwin: boolean;
  /** The proofs of control that may be looked for. */
  proofs: readonly ControlMethod[];
  /** Whether we may look for the DNS record without being asked. */
  looksUnasked: boolean;
  /** Whether staff may ask for a look at any proof, at any time. */
  looksForStaff: boolean;
  /** Whether an authority review may last a series' term, while its name servers and its site stay the same. */
  keepsReview: boolean;
  /** Whether the customer may ask for further tries when we are turned away. */
  allowsTries: boolean;
  /** Whether it may be signed as a standing authorization. */
  allowsSeries: boolean;
  /** Whether its care reports may be released together with others, and go to recipients whom the signer names. */
  allowsSummaries: boolean;
  /** How many checks staff may ask for in any 24 hours, beside a series' regular ones. */
  furtherChecksADay: number;
  /** Whether legacy terms may do without proof of control. Nothing broader than header screening may. */
  controlWaivable: boolean;
  /** Of its file in assets/terms. A change to that file needs a new version. */
  termsVersion: string;
  /**
   * The Target Summary in English, as `fillSummary` takes it. Stored evidence depends on it byte for byte.
   * Its translations lie beside those of the terms.
   */
  summaryForm: string;
}
