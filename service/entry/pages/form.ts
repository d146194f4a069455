import { randomHex, sha256 } from '../../../plugin/contract/hashing';
import { acceptRequest, isIntakeOpen } from '../../authorization/intake/accept';
import { parseName } from '../../authorization/intake/contact';
import { parseDetails, type Typed } from '../../authorization/intake/details';
import { type Details, targetSummary } from '../../../plugin/contract/profiles';
import { signingTexts } from '../../authorization/intake/signing-texts';
import { wasStopped } from '../../authorization/requests/stop';
import { formAgain } from './form-again';
import { seriesFieldsIn, termFor } from './form-series';
import {
  detailsPage,
  type Kept,
  keptDetails,
  type SignatureErrors,
  type Signing,
  signingPage,
  TRAP_FIELD,
  wantsExact,
  wasShown,
} from './form-views';
import { openLink } from './open-link';
import { hiddenFields, messagePage } from './parts';
import { type PageContext, type PageRoutes, PageRefusal, type Reply, type Visit } from './visit';
import type { Page } from './layout';
import { unofferedPage, unofferedWords } from './unoffered';

/** The two steps. Nothing is stored until the second is signed. */
export function formPages(ctx: PageContext): PageRoutes {
  return {
    '/': {
      async get({ field }) {
        await demandOpen(ctx);
        return detailsPage(
          ctx,
          { website: field('website'), name: '', email: '' },
          { message: await unofferedWords(ctx) },
        );
      },
      async post(visit) {
        await demandOpen(ctx);
        return secondStep(ctx, {
          details: await readDetails(ctx, visit),
          repeat: seriesFieldsIn(visit),
          submission: randomHex(32),
          website: visit.field('website'),
          signature: visit.field('signature'),
        });
      },
    },
    '/edit': {
      post: async (visit) =>
        detailsPage(ctx, typedIn(visit), {
          message: await unofferedWords(ctx),
          repeat: seriesFieldsIn(visit),
          kept: keptIn(visit),
        }),
    },
    '/status/:token/again': {
      async get(visit) {
        const opened = await openLink(ctx, 'status', visit.token);
        await demandOpen(ctx);
        const phrase =
          opened.row.proof_voided_at === null && !(await wasStopped(ctx.db, opened.row))
            ? 'form.again'
            : 'form.again_afresh';
        return formAgain(ctx, opened, ctx.language.say(phrase), opened.token);
      },
    },
    '/sign': { post: (visit) => sign(ctx, visit) },
  };
}

export async function demandOpen(ctx: PageContext): Promise<void> {
  if (!(await isIntakeOpen(ctx))) throw new PageRefusal(messagePage(ctx, 503, 'error.closed'));
}

async function secondStep(ctx: PageContext, signing: Signing): Promise<Page> {
  const terms = await signingTexts(ctx, ctx.language);
  if (terms) return signingPage(ctx, terms, signing);
  const signature = hiddenFields({ signature: signing.signature ?? '' });
  return unofferedPage(ctx, '/', [keptDetails(ctx, signing), signature]);
}

function typedIn({ field }: Visit): Typed {
  return { website: field('website'), name: field('name'), email: field('email') };
}

function keptIn(visit: Visit): Kept {
  return { exact: wantsExact(visit), signature: visit.field('signature') };
}

async function readDetails(ctx: PageContext, visit: Visit): Promise<Details> {
  if (visit.field(TRAP_FIELD) !== '') throw new PageRefusal(messagePage(ctx, 400, 'error.trap'));
  const typed = typedIn(visit);
  const parsed = parseDetails(ctx, ctx.language, typed);
  const repeat = seriesFieldsIn(visit);
  const kept = keptIn(visit);
  if (!parsed.ok) throw new PageRefusal(detailsPage(ctx, typed, { ...parsed, repeat, kept }));
  const term = await termFor(ctx, parsed.details, repeat);
  if (term === null) {
    const page = detailsPage(ctx, typed, {
      message: ctx.language.say('form.repeat_unavailable'),
      kept,
    });
    throw new PageRefusal({ ...page, status: 422 });
  }
  return { ...parsed.details, term, ...(kept.exact && { twin: null }) };
}

export function signatureIn(
  { language: { say } }: PageContext,
  { field }: Visit,
): { ok: true; value: string } | { ok: false; errors: SignatureErrors } {
  const signature = parseName(field('signature'));
  const accepted = /^(yes|on|1|true)$/i.test(field('accept'));
  if (signature.ok && accepted) return signature;
  const errors = {
    signature: signature.ok ? undefined : say(`name.${signature.reason}`),
    accept: accepted ? undefined : say('sign.accept_missing'),
  };
  return { ok: false, errors };
}

async function sign(ctx: PageContext, visit: Visit): Promise<Reply> {
  const terms = await signingTexts(ctx, ctx.language);
  const { say, tag } = ctx.language;
  const { field } = visit;
  const details = await readDetails(ctx, visit);
  const submission = field('submission');
  if (!/^[0-9a-f]{32}$/.test(submission)) return messagePage(ctx, 400, 'error.bad_request');

  const signing = {
    details,
    repeat: seriesFieldsIn(visit),
    submission,
    signature: field('signature'),
  };
  if (terms === null) return { ...(await secondStep(ctx, signing)), status: 409 };
  const signature = signatureIn(ctx, visit);
  if (!signature.ok) return signingPage(ctx, terms, { ...signing, errors: signature.errors });

  const statement = say('sign.statement');
  if (!wasShown(visit, statement)) return signingPage(ctx, terms, { ...signing, changed: true });
  const summaryText = targetSummary(details, ctx.config.profile, terms.summaryForm);
  const intake = await acceptRequest(
    ctx,
    {
      ...details,
      profile: ctx.config.profile,
      submission,
      termsVersion: field('terms_version'),
      termsSha256: terms.sha256,
      language: tag,
      termsLanguage: terms.language,
      summaryForm: terms.summaryForm,
      binding: {
        termsText: terms.text,
        termsShownDigest: field('terms_digest'),
        summaryText,
        summarySha256: sha256(summaryText),
        summaryShownDigest: field('summary_digest'),
      },
      signature: signature.value,
      statement,
    },
    visit.spend,
    visit.standing(),
  );
  if (intake.ok) return { redirect: `/sent/${intake.sentToken}` };
  return intake.reason === 'disabled' || intake.reason === 'window_closed'
    ? messagePage(ctx, 503, 'error.closed')
    : signingPage(ctx, terms, { ...signing, changed: true });
}
