import { monthBounds } from '../../../../service/results/care/month';
import { withLogo, withNote } from '../../../../service/results/care/document';
import { wordCare } from '../../../../service/results/care/words';
import type { Language } from '../../../../service/platform/language/languages';
import type { SiteFacts } from '../../../../service/platform/tables/care-document';
import { pngLogo } from '../report/samples';

const MONTH = '2027-03';
const on = (day: number) => `${MONTH}-${String(day).padStart(2, '0')}`;
const found = (id: string, severity, day: number, subject: string = null) => ({
  id,
  subject,
  severity,
  since: on(day),
});
const update = (kind, name: string, from: string, to: string) => ({
  ...{ kind, name, from, to },
  isBack: false,
});

export const PLUGINS = `akismet contact-form-7 elementor jetpack litespeed-cache redirection
  updraftplus woocommerce wordfence wordpress-seo wpforms-lite wp-rocket`.split(/\s+/);

export function quietSite(site: string, changes: Partial<SiteFacts> = {}): SiteFacts {
  return {
    site,
    ...{ began: null, ended: null, checks: 31, read: 31, cleared: 0, blips: 0, endsRead: true },
    days: Array(31).fill('read'),
    ...{ gaps: [], troubles: [], closed: [], open: [], noLongerSeen: [] },
    versions: [update('core', 'wordpress', '7.1.4', '7.1.5')],
    ...{ certificateEnds: '2027-05-28', domainEnds: '2028-01-14' },
    ...changes,
  };
}

/** More of everything than a page has rows for. */
export function busySite(site: string): SiteFacts {
  const marks = { 3: 'trouble', 9: 'trouble', 10: 'unread', 11: 'none', 17: 'trouble' };
  const over = (id: string, day: number) =>
    ({ ...found(id, 'critical', day), end: 'fixed', on: on(day + 1) }) as const;
  return quietSite(site, {
    ...{ checks: 30, read: 25, blips: 1 },
    days: Array.from({ length: 31 }, (_, day) => marks[day] ?? 'read'),
    gaps: [{ from: on(9), to: on(13) }],
    troubles: [2, 4, 10].map((day) => over('site-down', day)).concat(over('hidden-links', 18)),
    versions: [
      update('core', 'wordpress', '7.1.4', '7.1.5'),
      update('server', 'php', '8.2.37', '8.4.29'),
      ...PLUGINS.map((name, n) => update('plugin', name, `${n}.1.0`, `${n}.2.3`)),
      { ...update('theme', 'astra', '4.9.0', '4.8.2'), isBack: true },
    ],
    closed: PLUGINS.slice(0, 6).map((name, n) => ({
      ...found('component-vulnerable', 'high', 2, name),
      ...{ on: on(2 + n), days: n },
    })),
    open: [
      { ...found('domain-expiring', 'high', 20), actor: 'you', isCarried: false },
      { ...found('answer-slow', 'low', 5), actor: 'host', isCarried: true },
      ...PLUGINS.slice(6).map((name) => ({
        ...found('component-outdated', 'low', 25, name),
        ...({ actor: 'we', isCarried: false } as const),
      })),
    ],
    noLongerSeen: [found('component-closed', 'medium', 1, 'old-slider')],
    domainEnds: '2027-04-09',
  });
}

export function sampleCare(language: Language, sites: SiteFacts[], client = 'Pat Doe') {
  const document = wordCare(language, {
    agency: { organization: 'Example Agency', reply_to: 'hello@agency.example.com' },
    ...{ client, sites, month: MONTH, covered: monthBounds(MONTH) },
    smallPrint: [{ text: language.say('care.limits'), links: [] }],
  });
  return withLogo(withNote(document, null), pngLogo());
}
