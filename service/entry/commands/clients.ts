import { readableHost } from '../../../core/readable-host';
import type { Client, ClientFilter, ClientSite } from '../../../plugin/contract/clients';
import { output, type OutputOptions, table } from '../../../runtime/terminal';
import { listClients } from '../../authorization/clients/list';
import { withContext } from './context';
import { assignLanguage } from '../../authorization/clients/language';

const SITES_NAMED = 3;

export function list(options: OutputOptions & ClientFilter): Promise<void> {
  return withContext(async (ctx) => {
    const { state, search, limit = options.json ? Infinity : 50 } = options;
    const { items, next_cursor } = await listClients(ctx, { state, search, limit });
    const more = next_cursor === null ? '' : '\nThere are more. Raise --limit, or use --json.';
    output(options, items, () => (items.length === 0 ? 'No clients.' : describeAll(items) + more));
  });
}

function describeAll(all: Client[]): string {
  return table([
    ['EMAIL', 'NAME', 'LANGUAGE', 'LAST REPORT', 'WEBSITES'],
    ...all.map(({ email, name, language, last_report_at, sites, mail_failed }) => [
      mail_failed ? `${email} (mail failed)` : email,
      name || null,
      language,
      last_report_at?.slice(0, 10),
      describeSites(sites),
    ]),
  ]);
}

/** A few sites by name, and more by their number in each state. */
export function describeSites(sites: Pick<ClientSite, 'site' | 'state'>[]): string {
  if (sites.length <= SITES_NAMED)
    return sites.map(({ site, state }) => `${readableHost(site)}: ${state}`).join(', ');
  const states = [...new Set(sites.map(({ state }) => state))];
  return states
    .map((state) => `${sites.filter((site) => site.state === state).length} ${state}`)
    .join(', ');
}

export function setLanguage(email: string, typed: string, options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    const set = await assignLanguage(ctx, email, typed);
    output(
      options,
      set,
      () => `Mail and reports to ${set.contact_email} are now in ${set.language}.`,
    );
  });
}
