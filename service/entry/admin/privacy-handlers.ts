import type { PRIVACY_ROUTES } from '../../../plugin/contract/privacy';
import type { Handlers } from './call';
import type { Context } from '../../platform/context';
import { confirmErasure, previewErasure } from '../../compliance/privacy/erasure';
import { exportSubject } from '../../compliance/privacy/export';
import { manifest } from '../../compliance/privacy/manifest';
import { listPending } from '../../compliance/privacy/pending';
import { asReadable } from '../../compliance/privacy/readable';
import { mailboxOf } from '../../../core/mailbox';
import { languageOfClient } from '../../authorization/clients/language';

export function privacyHandlers(ctx: Context): Pick<Handlers, keyof typeof PRIVACY_ROUTES> {
  return {
    privacyManifest: () => Promise.resolve(manifest()),
    exportSubject: ({ input }) => exportSubject(ctx, input.subject),
    async exportReadable({ input }) {
      const data = await exportSubject(ctx, input.subject);
      return asReadable(await languageOfClient(ctx, ctx.db, mailboxOf(data.subject)), data);
    },
    previewErasure: ({ input }) => previewErasure(ctx, input.subject),
    confirmErasure: ({ input }) => confirmErasure(ctx, input.confirm_token),
    pendingErasures: async () => ({ items: await listPending(ctx.db) }),
  };
}
