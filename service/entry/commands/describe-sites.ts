import { recordsOf } from '../../../core/advisories/attribution';
import { SEVERITIES } from '../../../core/assessment';
import { SITE_CHANGED } from '../../../core/changes';
import type { Exposure, SiteDetail, SiteSummary } from '../../../plugin/contract/sites';
import { table } from '../../../runtime/terminal';
import type { Counts } from '../../platform/tables/sites';
import type { Affected } from '../../results/sites/affected';
import { recordSections } from './feed-records';

const ADVISORIES_A_ROW = 3;

export function day(time: string | null): string | null {
  return time?.slice(0, 10) ?? null;
}

export function authorizationOf({ authorization, series }: SiteSummary): string {
  if (series === null) return authorization;
  if (authorization === 'active') return `${series.frequency} until ${series.ends_on}`;
  return authorization === 'paused'
    ? `paused: no proof since ${day(series.proof_lost_at) ?? ''}`
    : `ended: ${series.end_reason ?? 'expired'}`;
}

type Outcome = Pick<SiteSummary, 'result' | 'reason' | 'trouble' | 'open'> & {
  no_longer_seen?: number;
};

export function outcomeOf({ result, reason, trouble, open, no_longer_seen }: Outcome): string {
  const counts = [countsText(open), no_longer_seen ? `${no_longer_seen} no longer seen` : ''];
  const counted = (trouble ? `${trouble.id}: ` : '') + counts.filter(Boolean).join(', ');
  if (result === 'assessed') return counted || 'none found';
  const doubt = {
    none: 'not checked yet',
    basic: 'only versions were checked',
    unassessed: `not assessed: ${reason ?? ''}`,
  }[result];
  return counted ? `${counted} (${doubt})` : doubt;
}

function countsText(open: Counts): string {
  return SEVERITIES.flatMap((severity) =>
    open[severity] > 0 ? `${open[severity]} ${severity}` : [],
  ).join(', ');
}

function section(title: string, rows: Parameters<typeof table>[0]): string[] {
  return rows.length === 0 ? [] : [`${title}\n${table(rows.map((row) => ['', ...row]))}`];
}

export function describeSite(site: SiteDetail): string {
  const findings = (state: string): SiteDetail['findings'] =>
    site.findings.filter((finding) => finding.state === state);
  return [
    table([
      ['Site', site.site],
      ['Contact', `${site.contact_name} <${site.contact_email}>`],
      ['Authorization', authorizationOf(site)],
      ['Next check', site.series?.next_run_at],
      ['Last check', site.checked_at && `${site.checked_at} (request ${site.last_run_id ?? ''})`],
      ['Open findings', outcomeOf(site)],
      ['Certificate ends', site.certificate_expires_at],
      ['Domain', site.domain?.name],
      ['Registered until', site.domain && (day(site.domain.expires_at) ?? 'unknown')],
      ['Name servers', site.domain && (site.domain.name_servers.join(', ') || 'unknown')],
      ['New site accepted', site.accepted && `${site.accepted.at} by ${site.accepted.by}`],
    ]),
    ...findings('open').flatMap(({ id, title, evidence, advice }) =>
      advice === null
        ? []
        : table([
            ['Trouble', title],
            ['Seen', evidence],
            ['What to do', advice],
            ...(id === SITE_CHANGED ? [['To accept it', `ct-scan sites accept ${site.site}`]] : []),
          ]),
    ),
    ...section(
      'Open',
      findings('open').map(({ severity, id, title, since, seen_at, carried }) => [
        severity,
        id,
        `since ${day(since) ?? ''}`,
        carried ? `${title} (not assessed since ${day(seen_at) ?? ''})` : title,
      ]),
    ),
    ...section(
      'No longer seen (once you know that it is gone: ct-scan sites close SITE FINDING)',
      findings('no_longer_seen').map(({ key, seen_at }) => [
        key,
        `last seen ${day(seen_at) ?? ''}`,
      ]),
    ),
    ...section(
      'Dismissed',
      findings('dismissed').map(({ id, title, closed }) => [
        id,
        closed ? `${title} (closed by ${closed.by} on ${day(closed.at) ?? ''})` : title,
      ]),
    ),
    ...section(
      'Turned off by the policy',
      findings('off').map(({ id, title }) => [id, title]),
    ),
    ...section(
      'Withdrawn',
      findings('withdrawn').map(({ key }) => [key]),
    ),
    ...section(
      'Fixed',
      findings('fixed').map(({ id, fixed_at, title }) => [id, day(fixed_at), title]),
    ),
    ...section(
      'Not checked',
      site.not_checked.map(({ id, why }) => [id, why]),
    ),
    ...section(
      'Software',
      site.software.map(({ kind, name, version, seen_at }) => [
        kind,
        name,
        version ?? 'unknown',
        `seen ${day(seen_at) ?? ''}`,
      ]),
    ),
    ...section(
      'History',
      site.history.map((run) => [day(run.at), `request ${run.request_id}`, outcomeOf(run)]),
    ),
    ...recordSections(recordsOf(site.findings), site.attribution),
  ].join('\n\n');
}

export function describeAffected(found: Affected): string {
  const rowOf = ({ site, name, version, severity, seen_at, advisories }: Exposure): string[] => {
    const labels = advisories.slice(0, ADVISORIES_A_ROW).map(({ label }) => label);
    const more = advisories.length - labels.length;
    return [
      site,
      `${name} ${version ?? ''}`,
      severity,
      `seen ${day(seen_at) ?? ''}`,
      labels.join(', ') + (more > 0 ? ` and ${more} more` : ''),
    ];
  };
  const unseen = found.without_inventory;
  const named = [...found.affected.items, ...found.unknown.items].flatMap(({ advisories }) =>
    advisories.slice(0, ADVISORIES_A_ROW),
  );
  return [
    ...(found.affected.count === 0 ? ['No site was seen with an affected version.'] : []),
    ...section('Seen with an affected version', found.affected.items.map(rowOf)),
    ...section('Possibly affected: the version does not tell', found.unknown.items.map(rowOf)),
    ...(unseen > 0 ? [`Sites whose plugins and themes have never been seen: ${unseen}.`] : []),
    ...(found.has_feed ? [] : ['Plugins and themes were not matched: there is no feed for them.']),
    ...recordSections(named, found.attribution),
  ].join('\n\n');
}
