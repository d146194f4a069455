import type { CallingSite } from '../../../plugin/contract/bridge';
import type { Context } from '../context';
import { transact } from '../context/transaction';
import { jsonFact, readFacts, writeFact, writeFactOnce } from '../db/installation';
import { writeLastingFact } from '../journal/lasting-facts';
import { ActionRefusal } from '../refusal';
import { refresh } from '../settings/refresh';
import { installation } from '../tables/db';
import { phrased } from '../language/phrased';

// A staging copy has the key, so only its address tells it from the live site.
// This guards against a mistake, and not against whoever holds the key.

/** What stays the same when a site moves to https, or to or from www. */
export function siteName(url: string): string {
  const { hostname, port, pathname } = new URL(url);
  const folder = pathname.replace(/\/wp-admin\/admin-post\.php$/, '').replace(/\/+$/, '');
  const oddPort = /^(|80|443)$/.test(port) ? '' : `:${port}`;
  return hostname.replace(/^www\./, '') + oddPort + folder;
}

/** The site to which customers' links lead. */
function linkedSite({ current: { wordpress } }: Context): string | null {
  return wordpress && siteName(wordpress.pagesUrl);
}

/** Whether that site's plugin has named its address, which the one of 0.2.0 does not. */
export function hasRecentPlugin(ctx: Context): boolean {
  return ctx.current.wordpressSites?.includes(linkedSite(ctx) ?? '') === true;
}

/** Refuses a site that nobody has connected at its address. */
export async function demandConnected(ctx: Context, site: CallingSite | undefined): Promise<void> {
  await refresh(ctx);
  if (site === undefined) {
    if (!hasRecentPlugin(ctx)) return;
    throw new ActionRefusal('other_site', phrased('refusal.site_plugin_older'));
  }
  const [name, linked] = [siteName(site.address), linkedSite(ctx)];
  if (linked === null && ctx.current.wordpressSites === undefined) {
    // A site that is set up in wp-config.php has pressed no button. The first to call is the live one.
    await writeFactOnce(ctx.db, 'wordpress_sites', JSON.stringify([name]));
    await refresh(ctx);
  } else if (linked !== null && !hasRecentPlugin(ctx)) {
    // It was connected under 0.2.0, by an address that a plugin may have filtered.
    if ([name, siteName(site.pages_url)].includes(linked))
      await setConnected(ctx, [name, linked], true);
  }
  const connected = ctx.current.wordpressSites ?? [];
  if (connected.includes(name)) return noteLocale(ctx, site);
  throw new ActionRefusal(
    'other_site',
    phrased('refusal.site_at_service', {
      name,
      linked: linked ?? connected[0] ?? phrased('refusal.no_site'),
    }),
  );
}

/** Every call names it, so a change in WordPress's settings needs no step of its own. */
async function noteLocale(ctx: Context, { pages_url, locale }: CallingSite): Promise<void> {
  if (locale === undefined || locale === ctx.current.wordpressLocale) return;
  if (siteName(pages_url) !== (linkedSite(ctx) ?? siteName(pages_url))) return;
  await writeFact(ctx.db, 'wordpress_locale', locale);
  await refresh(ctx);
}

/**
 * The caller may be a copy under the live site's own address. With both names gone, the site that
 * links lead to is known again at its next call, which only one that kept its key can make.
 */
export async function disconnect(ctx: Context, site: CallingSite): Promise<void> {
  await refresh(ctx);
  const name = siteName(site.address);
  if (ctx.current.wordpressSites?.includes(name))
    await setConnected(ctx, [name, siteName(site.pages_url)], false);
}

export async function setConnected(
  ctx: Context,
  names: string[],
  isConnected: boolean,
): Promise<void> {
  await transact(ctx, async (tx) => {
    const { db } = tx;
    await installation(db).where({ name: 'wordpress_sites' }).forUpdate();
    const sites = new Set(jsonFact(await readFacts(db), 'wordpress_sites'));
    for (const name of names) sites[isConnected ? 'add' : 'delete'](name);
    await writeLastingFact(tx, 'wordpress_sites', JSON.stringify([...sites]));
  });
  await refresh(ctx);
}
