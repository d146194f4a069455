import { isoTime } from '../../../runtime/time';
import { adminUrl } from '../../platform/context/admin-url';
import type { AlertNotice } from '../../platform/webhooks/body';
import { lastWords, siteUrl, subjectOf } from './letter';
import { siteAlertsIn, sitesOf } from './read';

/** Discord takes 2,000 characters, and a name can have 253. */
const NAMES_IN_TEXT = 5;
const ALERTS_A_CALL = 1000;

export const alertNotice: AlertNotice = async (ctx, { event_id, created_at }) => {
  if (!ctx.config.webhook_names_sites) return null;
  const all = await siteAlertsIn(ctx, { batch: event_id });
  const { raised, over } = lastWords(all);
  const [first, second] = sitesOf(all);
  if (first === undefined) return null;
  const { say } = ctx.languages.operator;
  const url = second === undefined ? siteUrl(ctx, first) : adminUrl(ctx);
  const hosts = sitesOf(raised.length > 0 ? raised : over);
  const lines = [
    subjectOf(say, all),
    hosts.length > 1 &&
      say('alert.sites', { count: hosts.length, hosts: hosts.slice(0, NAMES_IN_TEXT) }),
    hosts.length > NAMES_IN_TEXT &&
      say('alert.more_sites', { count: hosts.length - NAMES_IN_TEXT }),
    raised.length > 0 && over.length > 0 && subjectOf(say, over),
    url,
  ];
  return {
    id: event_id,
    event: 'sites.alert',
    at: isoTime(created_at),
    request: null,
    url,
    text: lines.filter(Boolean).join('\n'),
    alerts: [...raised, ...over].slice(0, ALERTS_A_CALL).map(({ site, kind, found, severity }) => ({
      site,
      state: kind === 'over' ? 'over' : 'open',
      finding: found.id,
      severity,
      url: siteUrl(ctx, site),
    })),
  };
};
