import type { Manifest } from '../../../plugin/contract/privacy';
import { groupBy } from '../../../runtime/lists';
import type { PageContext, PageRoutes } from './visit';
import { type Html, html } from '../../platform/language/html';
import { manifest } from '../../compliance/privacy/manifest';

type ManifestTable = Manifest['tables'][number] | Manifest['unreachable'][number];

/** The manifest for a site's owner, by what erasure does. */
export function privacyPages({ language: { say, sayDeclared }, config }: PageContext): PageRoutes {
  function section(heading: string, entries: ManifestTable[]): Html {
    // Those that share their reason and their period say so once.
    const groups = groupBy(entries, ({ kept, reason = '' }) => `${kept}|${reason}`);
    return html`<h2>${heading}</h2>${[...groups.values()].map(card)}`;
  }

  function card(entries: ManifestTable[]): Html {
    const { kept = '', reason } = entries[0] ?? {};
    return html`<section class="card">
${entries.map(({ title, description }) => html`<p><strong>${sayDeclared(title)}.</strong> ${sayDeclared(description)}</p>`)}
${reason !== undefined && html`<p class="muted">${say('privacy.why', { reason: sayDeclared(reason) })}</p>`}
<p class="muted">${say('privacy.kept', { period: sayDeclared(kept) })}</p>
</section>`;
  }

  return {
    '/privacy': {
      get() {
        const { tables, unreachable } = manifest();
        const { organization, reply_to: email, privacy_providers } = config;
        const doing = (action: string): ManifestTable[] =>
          tables.filter((each) => each.action === action);
        return {
          title: say('privacy.title'),
          body: html`<p>${say('privacy.intro', { organization })}</p>
<p>${email ? say('privacy.ask_at', { email }) : say('privacy.ask', { organization })} ${say('privacy.effect')}</p>
${privacy_providers.length > 0 && html`<p>${say('privacy.providers')}</p>`}
${section(say('privacy.erased'), doing('erase'))}
${section(say('privacy.anonymised'), doing('anonymise'))}
${section(say('privacy.retained'), doing('retain'))}
${section(say('privacy.unreachable'), unreachable)}`,
        };
      },
    },
  };
}
