import { z } from 'zod';
import type { BridgeBody } from '../../../plugin/contract/bridge';
import {
  BASIC_PROFILE,
  defaultTwin,
  narrowerThan,
  targetSummary,
} from '../../../plugin/contract/profiles';
import { isNormalizedTarget } from '../../../core/target';
import type { Context } from '../../platform/context';
import type { Acceptance, Binding } from '../../authorization/intake/acceptance';
import { type ActionReason, ActionRefusal } from '../../platform/refusal';
import { languageOfTerms, summaryFormFor } from '../../authorization/intake/signing-texts';

// Reads a site's own `ct_promo_request` post as an acceptance.

type Post = BridgeBody<'acceptance'>;

const BINDING_KEYS = [
  '_ct_terms_binding',
  '_ct_terms_snapshot',
  '_ct_terms_shown_digest',
  '_ct_summary_text',
  '_ct_summary_sha256',
  '_ct_summary_shown_digest',
];
const MAX_SHORT_TEXT = 2000;

function refuse(code: ActionReason, message: string, key = 'meta'): ActionRefusal {
  return new ActionRefusal(code, message, key);
}

export async function acceptanceOf(
  ctx: Context,
  { submission, fields, post, meta }: Post,
): Promise<Acceptance> {
  const one = (key: string): string | undefined => {
    const [value, ...others] = meta[key] ?? [];
    if (others.length > 0) throw refuse('evidence_duplicate', `${key} has more than one row.`, key);
    return value;
  };
  const demand = (holds: boolean, key: string, what: string): void => {
    if (!holds) throw refuse('acceptance_incomplete', `${key} ${what}.`, key);
  };
  const short = (key: string): string | undefined => {
    const value = one(key);
    demand(
      (value?.length ?? 0) <= MAX_SHORT_TEXT,
      key,
      `may have ${MAX_SHORT_TEXT} characters at most`,
    );
    return value;
  };

  const { target, name, email, referrer } = fields;
  demand(
    post.type === 'ct_promo_request' && post.status === 'private',
    'post',
    'must be a private ct_promo_request',
  );
  demand(
    isNormalizedTarget(target),
    'target',
    'must be a homepage in the form https://example.com/',
  );
  demand(/^[\w-]{1,128}$/.test(referrer), 'referrer', 'must be a slug');
  const copies = {
    _ct_scan_target: target,
    _ct_scan_name: name,
    _ct_scan_email: email,
    _ct_ref: referrer,
    _ct_terms_saved: '1',
  };
  for (const [key, value] of Object.entries(copies))
    demand(one(key) === value, key, 'is missing or differs');

  const contract = one('_ct_terms_contract') ?? '';
  const lines = contract.split(/\r?\n/).map((line) => line.trim());
  const stated = [
    `Client contact: ${name}`,
    `Client email: ${email}`,
    `Website (scan scope): ${target}`,
  ];
  demand(
    stated.every((line) => lines.includes(line)) &&
      lines.some((line) => line.startsWith('Referred by:')),
    '_ct_terms_contract',
    'must name the contact, the email address, the website and the referrer',
  );
  demand(
    post.content.includes(contract),
    '_ct_terms_contract',
    'must be part of the post’s content',
  );
  const acceptedAt = one('_ct_terms_accepted_at') ?? '';
  demand(
    z.iso.datetime({ precision: 0 }).safeParse(acceptedAt).success,
    '_ct_terms_accepted_at',
    'must look like 2027-01-31T09:30:00Z',
  );
  const termsVersion = one('_ct_terms_version') ?? '';
  demand(
    /^[\w.-]{1,64}$/.test(termsVersion),
    '_ct_terms_version',
    'must be a short name like 2027-03-01-r1',
  );

  const binding = bindingOf(BINDING_KEYS.map(one));
  const termsSha256 = one('_ct_terms_sha256') ?? '';
  const termsLanguage = await languageOfTerms(ctx, { termsVersion, termsSha256 });
  const readIn = ctx.languages.match(short('_ct_scan_language'))?.tag;
  const scope = scopeOf(ctx, fields, binding, termsLanguage ?? readIn);
  return {
    submission,
    target,
    name,
    email,
    referrer,
    ...scope,
    termsVersion,
    termsSha256,
    termsLanguage,
    language: readIn ?? (scope.summaryForm ? termsLanguage : undefined),
    ...(binding && { binding }),
    acceptedAt: Date.parse(acceptedAt),
    contract,
    termsUrl: short('_ct_terms_url'),
    signature: short('_ct_terms_typed_signature'),
    statement: short('_ct_terms_statement'),
  };
}

function bindingOf(values: (string | undefined)[]): Binding | undefined {
  if (values.every((value) => value === undefined)) return undefined;
  const [
    marker,
    termsText = '',
    termsShownDigest = '',
    summaryText = '',
    summarySha256 = '',
    summaryShownDigest = '',
  ] = values;
  if (marker !== '1')
    throw refuse(
      'binding_mismatch',
      'There are pieces of bound evidence, but _ct_terms_binding is not 1.',
    );
  return { termsText, termsShownDigest, summaryText, summarySha256, summaryShownDigest };
}

/** The scope is what the Target Summary says. Sites that predate the later profile still show the first. */
function scopeOf(
  ctx: Context,
  fields: Post['fields'],
  binding: Binding | undefined,
  language: string | undefined,
): Pick<Acceptance, 'profile' | 'twin' | 'summaryForm'> {
  // It may have waited for the service while the profile was switched.
  const offered = [ctx.config.profile, ...narrowerThan(ctx.config.profile)].flatMap((profile) =>
    [null, (language && summaryFormFor(ctx, language, profile)) || null].flatMap((summaryForm) =>
      [defaultTwin(fields.target, profile), null].map((twin) => ({
        profile,
        twin,
        summaryForm,
      })),
    ),
  );
  const signed = offered.find(
    ({ profile, twin, summaryForm }) =>
      targetSummary({ ...fields, twin }, profile, summaryForm) === binding?.summaryText,
  );
  return signed ?? { profile: BASIC_PROFILE, twin: null };
}
