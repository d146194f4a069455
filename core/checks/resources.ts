import type { Finding } from '../assessment';
import { fixedForm } from '../findings/first-format';
import { type Reference, resolveReference } from '../page-outline';
import { registeredDomain } from '../target';
import { examples, type CheckOutcome, passedIfWhole, type SitePage } from './check';
import { canCarryHash } from './pinnable';
import { upgradesRequests } from './policies';

const INTEGRITY = /(^|\s)sha(256|384|512)-[\w+/-]/i;
// Browsers trust a visitor's own machine even over plain HTTP.
const LOOPBACK = /(^|\.)localhost\.?$|^127\.\d+\.\d+\.\d+$|^\[::1\]$/;

export function checkIntegrity(page: SitePage): CheckOutcome {
  const site = registeredDomain(page.url.hostname);
  const foreign = page.outline.resources
    .filter(
      ({ kind, inert, integrity }) => kind === 'script' && !inert && !INTEGRITY.test(integrity),
    )
    .flatMap((script) => {
      const url = resolveReference(script, page.url);
      const isForeign =
        url && /^https?:$/.test(url.protocol) && registeredDomain(url.hostname) !== site;
      return isForeign ? { url, loadsLater: script.loadsLater } : [];
    });
  const unpinned = foreign.filter(({ url, loadsLater }) => canCarryHash(url, loadsLater));
  const shown = (scripts: typeof foreign): string[] => scripts.map(({ url }) => show(url));
  if (unpinned.length === 0) return passedIfWhole(page);
  const among = fixedForm({ code: 'list', ...examples(shown(foreign)) });
  return { severity: 'low', evidence: { code: 'unpinned', ...examples(shown(unpinned)), among } };
}

/** Release 0.2.0 also named scripts that cannot carry a hash, and did not keep how each was loaded. */
export function namesNoPinnable({ evidence: { code, items } }: Finding): boolean {
  const named = Array.isArray(items) ? items.flatMap((item) => URL.parse(item) ?? []) : [];
  return code === 'no_integrity' && !named.some((url) => canCarryHash(url, true));
}

export function checkMixedContent(page: SitePage): CheckOutcome {
  if (!page.isHttps) return { reason: 'no_https' };
  if (upgradesRequests(page.policies)) return 'passed';
  const loaded = page.outline.resources.filter(({ inert }) => !inert);
  const isPassive = (kind: string): boolean => kind === 'image' || kind === 'media';
  const blocked = insecureAddresses(
    loaded.filter(({ kind }) => !isPassive(kind)),
    page,
  );
  const passive = insecureAddresses(
    loaded.filter(({ kind }) => isPassive(kind)),
    page,
  );
  if (blocked.length + passive.length === 0) return passedIfWhole(page);
  return {
    severity: blocked.length > 0 ? 'medium' : 'low',
    evidence: { code: 'loaded_plain', ...examples(blocked, passive) },
  };
}

export function checkForms(page: SitePage): CheckOutcome {
  const { forms } = page.outline;
  // On a plain page, a search box adds nothing to the finding that the page itself is plain.
  const judged = page.isHttps ? forms : forms.filter((form) => form.posts || form.hasPassword);
  const actions = upgradesRequests(page.policies) ? [] : insecureAddresses(judged, page);
  if (actions.length === 0)
    return page.isHttps || forms.length === 0 ? passedIfWhole(page) : { reason: 'no_https' };
  const logins = insecureAddresses(
    judged.filter(({ hasPassword }) => hasPassword),
    page,
  );
  return logins.length > 0
    ? { severity: 'high', evidence: { code: 'password_sent_plain', ...examples(logins) } }
    : { severity: 'medium', evidence: { code: 'form_sent_plain', ...examples(actions) } };
}

function insecureAddresses(references: Reference[], page: SitePage): string[] {
  return references
    .filter(({ address }) => !address.startsWith('https://'))
    .flatMap((reference) => resolveReference(reference, page.url) ?? [])
    .filter(({ protocol, hostname }) => protocol === 'http:' && !LOOPBACK.test(hostname))
    .map(show);
}

// A query may hold a key or a visitor's token.
function show({ origin, pathname }: URL): string {
  return `${origin}${pathname}`;
}
