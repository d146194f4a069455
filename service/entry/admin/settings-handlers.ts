import type { SETTINGS_ROUTES } from '../../../plugin/contract/admin/settings';
import { assignLanguage } from '../../authorization/clients/language';
import { addTranslation, publishAndServe, switchProfile } from '../../authorization/intake/offer';
import { textWith } from '../../authorization/intake/signing-texts';
import type { Context } from '../../platform/context';
import { phrased } from '../../platform/language/phrased';
import { ActionRefusal } from '../../platform/refusal';
import { saveWordfenceKey, showWordfence } from '../../results/advisories/wordfence-key';
import { draftOf, type Handlers } from './call';
import { saveSettings, showSettings } from './settings';
import { listLanguages, listTerms, showProfile } from './terms';

export function settingsHandlers(ctx: Context): Pick<Handlers, keyof typeof SETTINGS_ROUTES> {
  return {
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

    publishTerms: ({ input }) => publishAndServe(ctx, input).then(() => listTerms(ctx)),

    addTermsText: ({ input }) => addTranslation(ctx, input).then(() => listTerms(ctx)),

    listLanguages: () => listLanguages(ctx),

    setClientLanguage: ({ input }) => assignLanguage(ctx, input.email, input.language),

    showProfile: () => showProfile(ctx),

    switchProfile: ({ input }) =>
      switchProfile(ctx, input.profile, input.terms).then(() => showProfile(ctx)),
  };
}
