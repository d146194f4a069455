import { resolveReference } from '../page-outline';
import type { Reading } from '../troubles/reading';
import { isScriptAddress, type Lead, type Scope } from './addresses';

/** The site's own scripts that these pages load, those that are most often tampered with first. */
export function scriptsOf(pages: readonly Reading[], scope: Scope): Lead[] {
  const leads = new Map<string, Lead>();
  const seen = new Set<string>();
  for (const { outline, page } of pages) {
    const pageUrl = new URL(page.url);
    for (const resource of outline.resources) {
      const { kind, inert, address } = resource;
      const isScript =
        kind === 'script' ? !inert : kind === 'deferred-code' && /\.m?js(\?|$)/.test(address);
      if (!isScript || seen.has(address)) continue;
      if (/^(https?:)?\//.test(address)) seen.add(address);
      const url = scope.own(resolveReference(resource, pageUrl));
      if (url === null) continue;
      // A file is the same under every `?ver=`, but a program gives what its query asks for.
      const key = url.pathname + (isScriptAddress(url) ? '' : url.search);
      if (!leads.has(key)) leads.set(key, { url, foundOn: page.url });
    }
  }
  return [...leads.values()].sort((a, b) => rankOf(a.url) - rankOf(b.url));
}

/** An update replaces the files of WordPress and its plugins, so injected code lasts longest elsewhere. */
function rankOf({ pathname }: URL): number {
  if (pathname.includes('/wp-includes/'))
    return /\/jquery(-migrate)?\.(min\.)?js$/.test(pathname) ? 0 : 2;
  return pathname.includes('/plugins/') ? 1 : 0;
}
