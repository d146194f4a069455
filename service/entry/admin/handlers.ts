import { z } from 'zod';
import type { AdminAnswer } from '../../../plugin/contract/admin-routes';
import type { RequestDetail, State } from '../../../plugin/contract/requests';
import { scrub } from '../../../runtime/log';
import type { Context } from '../../platform/context';
import { reviewAuthority } from '../../results/review/authority-review';
import { evidenceHandlers } from './evidence-handlers';
import { findHolds, placeHold, releaseHold } from '../../compliance/holds/holds';
import { resendByAdmin } from '../../authorization/intake/resend';
import { addTranslation, publishAndServe, switchProfile } from '../../authorization/intake/offer';
import { textWith } from '../../authorization/intake/signing-texts';
import { assignLanguage } from '../../authorization/clients/language';
import { invitationHandlers } from './invitations-handlers';
import { privacyHandlers } from './privacy-handlers';
import { proofHandlers } from './proofs-handlers';
import { setPaused } from '../../authorization/queue/kill-switch';
import { decodeCursor, encodeCursor } from '../../platform/db/cursor';
import { ActionRefusal } from '../../platform/refusal';
import { recordDelivery, releaseSaved } from '../../results/review/release';
import { revoke } from '../../authorization/requests/cancel';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import type { RequestRow } from '../../platform/tables/requests';
import { currentDetail } from '../views/request';
import { withRequest } from '../../authorization/requests/with-request';
import { demandVersion } from '../../results/review/save';
import { lookUpForReport } from '../../results/advisories/lookups/service';
import { saveWordfenceKey, showWordfence } from '../../results/advisories/wordfence-key';
import { saveSettings, showSettings } from './settings';
import { policyHandlers } from './policy-handlers';
import { listLanguages, listTerms, showProfile } from './terms';
import { siteHandlers } from './sites-handlers';
import { draftOf, type Handlers } from './call';
import { exportRequests } from './export';
import { addTestMail, testResult } from '../../ops/monitoring/mail';
import { demandMayAct } from '../../platform/journal/guard';
import { transportKind } from '../../platform/outbox/deliver';
import { waitForHandOff } from '../../platform/outbox/hand-over';
import { overview } from '../../ops/monitoring/overview';
import { catchUpBriefly } from '../../results/sites/catch-up';
import { withWorstFindings } from '../../results/sites/worst';
import { countStages, listRequests } from '../../authorization/requests/list';
import { reviewHandlers } from './review-handlers';
import { careHandlers } from './care-handlers';
import { listClients, showClient } from '../../authorization/clients/list';
import { phrased } from '../../platform/language/phrased';

interface Seen {
  expected_state?: State | undefined;
}

/** Refuses an action that was chosen on a screen which no longer shows the truth. */
function unlessStale({ expected_state }: Seen): (row: RequestRow) => void {
  return ({ id, state }) => {
    if (expected_state === undefined || expected_state === state) return;
    throw new ActionRefusal(
      'stale',
      phrased('refusal.request_moved_from', {
        id,
        expected_state: expected_state.replace('_', ' '),
        state: state.replace('_', ' '),
      }),
    );
  };
}

export function adminHandlers(ctx: Context): Handlers {
  function change(
    id: number,
    seen: Seen,
    work: (request: LockedRequest) => Promise<void>,
  ): Promise<void> {
    return withRequest(ctx, id, (request) => {
      unlessStale(seen)(request.row);
      return work(request);
    });
  }

  async function thenShow(id: number, action: Promise<unknown>): Promise<RequestDetail> {
    await action;
    return currentDetail(ctx, id);
  }

  return {
    ...reviewHandlers(ctx),
    ...privacyHandlers(ctx),
    ...proofHandlers(ctx),
    ...siteHandlers(ctx),
    ...policyHandlers(ctx),
    ...careHandlers(ctx),
    session: ({ actor }) => Promise.resolve({ ...actor, organization: ctx.config.organization }),
    openApi: async () => ({
      ...(await import('../../../plugin/contract/openapi')).openApiDocument(ctx.url),
    }),
    overview: () => overview(ctx),
    async testMail() {
      await demandMayAct(ctx);
      const { id, to } = await addTestMail(ctx, transportKind(ctx) !== 'local');
      return testResult(to, await waitForHandOff(ctx, id));
    },
    async pause({ input, actor }) {
      await setPaused(ctx, input.paused);
      ctx.log.warn({ paused: input.paused, by: scrub(actor.name) }, 'the kill switch was moved');
      return { ok: true };
    },

    async listRequests({ input }) {
      await catchUpBriefly(ctx);
      const page = await listRequests(ctx, input);
      return { ...page, items: await withWorstFindings(ctx, page.items) };
    },
    countRequests: () => catchUpBriefly(ctx).then(() => countStages(ctx.db)),
    async exportRequests({ input }) {
      await catchUpBriefly(ctx);
      return { name: 'requests.csv', body: await exportRequests(ctx, input) };
    },
    ...evidenceHandlers(ctx),
    listClients: ({ input }) => listClients(ctx, input),
    showClient: ({ id }) => showClient(ctx, id),
    ...invitationHandlers(ctx),
    showRequest: ({ id }) => currentDetail(ctx, id),
    authorizeRequest: ({ id, input, actor }) =>
      thenShow(
        id,
        change(id, input, (request) =>
          reviewAuthority(request, {
            evidence: input.evidence,
            reviewer: actor.name,
            draft: draftOf(actor, input.draft),
          }),
        ),
      ),
    resendLink: ({ id, input, actor }) =>
      thenShow(
        id,
        change(id, input, (request) => resendByAdmin(request, actor.name)),
      ),
    revokeRequest: ({ id, input, actor }) =>
      thenShow(
        id,
        change(id, input, (request) => revoke(request, actor.name)),
      ),
    async revokeRequests({ input, actor }) {
      const outcome: AdminAnswer<'revokeRequests'> = { revoked: [], refused: [] };
      for (const { id, ...seen } of input.requests) {
        try {
          await change(id, seen, (request) => revoke(request, actor.name));
          outcome.revoked.push(id);
        } catch (error) {
          if (!(error instanceof ActionRefusal)) throw error;
          outcome.refused.push({
            id,
            code: error.reason,
            message: error.said(ctx.languages.operator.say),
          });
        }
      }
      return outcome;
    },

    sendReport: async ({ id, input, actor }) => {
      await lookUpForReport(ctx, id);
      return thenShow(
        id,
        change(id, input, async (request) => {
          await demandVersion(request, input.review_version);
          await releaseSaved(request, {
            reviewer: actor.name,
            notes: input.notes || undefined,
            again: input.again,
            previewed: input.previewed,
          });
        }),
      );
    },
    recordDelivery: ({ id, input, actor }) =>
      thenShow(id, recordDelivery(ctx, id, actor.name, unlessStale(input))),

    async listHolds({ input: { show, cursor, limit = 50 } }) {
      const filter = {
        protecting: show !== 'all',
        before: cursor ? decodeCursor(z.tuple([z.int()]), cursor)[0] : undefined,
        limit: limit + 1,
      };
      const holds = await findHolds(ctx.db, await ctx.clock.shared(ctx.db), filter);
      const items = holds.slice(0, limit);
      return {
        items,
        next_cursor: holds.length > limit ? encodeCursor([items.at(-1)?.hold_id]) : null,
      };
    },
    placeHold: ({ id, input, actor }) =>
      withRequest(ctx, id, (request) =>
        placeHold(request, input, actor.name, draftOf(actor, input.draft)),
      ),
    releaseHold: ({ id, input, actor }) =>
      withRequest(ctx, id, (request) => releaseHold(request, input.hold_id, actor.name)),

    showSettings: () => showSettings(ctx),
    saveSettings: ({ input, actor }) =>
      saveSettings(ctx, input, draftOf(actor, input.draft)).then(() => showSettings(ctx)),
    showWordfence: () => showWordfence(ctx),
    saveWordfenceKey: ({ input }) =>
      saveWordfenceKey(ctx, input.key).then(() => showWordfence(ctx)),
    listTerms: () => listTerms(ctx),
    async showTerms({ sha256 }) {
      const text = await textWith(ctx, sha256);
      if (text === undefined)
        throw new ActionRefusal('terms_not_found', phrased('refusal.no_terms_digest'));
      return { text };
    },
    addTermsText: ({ input }) => addTranslation(ctx, input).then(() => listTerms(ctx)),
    listLanguages: () => listLanguages(ctx),
    setClientLanguage: ({ input }) => assignLanguage(ctx, input.email, input.language),
    showProfile: () => showProfile(ctx),
    switchProfile: ({ input }) =>
      switchProfile(ctx, input.profile, input.terms).then(() => showProfile(ctx)),
    publishTerms: ({ input }) => publishAndServe(ctx, input).then(() => listTerms(ctx)),
  };
}
