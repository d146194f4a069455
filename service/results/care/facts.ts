import { type Finding, type Severity, UNKNOWN_PLATFORM } from '../../../core/assessment';
import { isTrouble, sortFindings } from '../../../core/checks/explain';
import { checkOf } from '../../../core/checks/registry';
import { dayOf } from '../../../core/day';
import type { Config } from '../../../runtime/config';
import { DAY } from '../../../runtime/time';
import { DAY_MARKS, type DayMark, type SiteFacts } from '../../platform/tables/care-document';
import type { CheckedScan } from '../report/checked';
import type { Check } from '../review/dismissals';
import type { Judge, Judgement } from '../review/judge';
import { isOfStandIn } from '../review/stand-ins';
import { storable } from '../sites/runs';
import { actorOf, actorOfManual } from './actor';
import { gapsOf, periodsOf } from './gaps';
import type { Bounds } from './month';
import { entryOf, type SiteRecord } from './records';
import { type Episode, type OwnCheck, wasRead } from './story';
import { versionChanges } from './versions';

/** A site's facts, and what else its words need. */
export interface SiteMonth {
  facts: SiteFacts;
  /** The latest check that read the client's own site. */
  latest: CheckedScan | null;
  /** The findings that are listed as open or closed. */
  listed: Finding[];
  /** How many findings a reviewer left out. */
  dismissed: number;
  /** The checks whose findings the policy rates otherwise. */
  rated: string[];
  isSeriousNow: boolean;
}

interface Rated extends Episode {
  id: string;
  severity: Severity;
  since: number;
}

/** `month` ends no later than today. */
export function siteMonthOf(
  record: SiteRecord,
  month: Bounds,
  judge: Judge,
  config: Config,
): SiteMonth {
  const { checks, strangers } = record.story;
  const inMonth = checks.filter(({ at }) => at >= month.from);
  const own = checks.filter(
    (check) => wasRead(check) && !strangers.has(check.id) && !check.seen?.checked?.unverified,
  );
  const latest = own.at(-1)?.seen;

  const all = episodesIn(record, month).map((episode) => ({
    episode,
    ...judged(record, episode, judge),
  }));
  const standing = all.filter(({ state }) => state === 'open');
  const rated = sortFindings(
    standing.flatMap(({ episode, severity }) => dated(record, episode, severity) ?? []),
  );
  const troubles = rated.filter(isTrouble).sort((a, b) => a.since - b.since);
  const others = rated.filter((episode) => !isTrouble(episode));
  const open = rated.filter(isOpen);
  // That a plugin is no longer behind is told as its update.
  const closed = others.filter(({ state, id }) => state === 'fixed' && id !== 'component-outdated');

  const inTrouble = new Set(troubles.flatMap(({ seenIn }) => seenIn));
  const sound = checks.filter((check) => !inTrouble.has(check) && !strangers.has(check.id));
  const certificate = sound.findLast(({ seen }) => seen?.certificateExpiresAt)?.seen;
  const domain = checks.findLast(({ seen }) => seen?.checked?.domain?.expiresAt)?.seen;
  const periods = periodsOf(record, month);
  const [began, ended] = [periods[0]?.from ?? 0, periods.at(-1)?.to ?? Infinity];
  const platform = latest?.checked?.platform ?? UNKNOWN_PLATFORM;

  return {
    latest: latest?.checked ?? null,
    listed: [...open, ...closed].map(({ finding }) => finding),
    dismissed: all.filter(({ state }) => state === 'dismissed').length,
    rated: standing.flatMap(({ episode, rule, decision }) =>
      rule && decision?.action !== 'rerate' && episode.state !== 'withdrawn'
        ? episode.finding.id
        : [],
    ),
    isSeriousNow: record.isSeriousNow,
    facts: {
      site: record.site,
      began: began >= month.from ? dayOf(began) : null,
      ended: ended < month.to ? dayOf(ended - 1) : null,
      checks: inMonth.length,
      read: inMonth.filter(wasRead).length,
      cleared: inMonth.filter(({ seen }) => seen === null).length,
      blips: inMonth.filter(wasBlip).length,
      endsRead: checks.slice(-1).some(wasRead),
      days: marksOf(inMonth, inTrouble, month),
      gaps: gapsOf(record, month, inTrouble).map(({ from, to }) => ({
        from: dayOf(from),
        to: dayOf(to),
      })),
      troubles: troubles.map((each) =>
        each.state === 'fixed'
          ? { ...named(each), end: 'fixed', on: dayOf(each.changedAt) }
          : { ...named(each), end: isOpen(each) ? 'open' : 'unconfirmed', on: null },
      ),
      versions: versionChanges(own, month),
      closed: closed.map((each) => ({
        ...named(each),
        on: dayOf(each.changedAt),
        days: Math.floor(each.changedAt / DAY) - Math.floor(each.since / DAY),
      })),
      open: [
        ...open.map((each) => ({
          ...named(each),
          actor: actorOf(each.finding, platform, config.care_covers),
          isCarried: each.state === 'notAssessed',
        })),
        ...record.manual.map(({ title, severity, since, fixer }) => ({
          ...{ id: 'manual', subject: null, title, severity, since: dayOf(since) },
          actor: actorOfManual(fixer, config.care_covers),
          isCarried: false,
        })),
      ],
      noLongerSeen: others.filter(({ state }) => state === 'noLongerSeen').map(named),
      certificateEnds: certificate ? dayOf(certificate.certificateExpiresAt ?? 0) : null,
      domainEnds: domain?.checked?.domain?.expiresAt?.slice(0, 10) ?? null,
    },
  };
}

function isOpen({ state }: Episode): boolean {
  return state === 'present' || state === 'notAssessed';
}

function wasBlip({ seen }: OwnCheck): boolean {
  return seen?.checked?.findings.some(({ id }) => id === 'site-blip') === true;
}

function episodesIn({ story }: SiteRecord, { from }: Bounds): Episode[] {
  return story.episodes.filter((episode) => isOpen(episode) || episode.changedAt >= from);
}

/** The checks that `siteMonthOf` will ask its judge about. */
export function checksToJudge(record: SiteRecord, month: Bounds): Check[] {
  const { mailbox, site } = record;
  const ids = episodesIn(record, month).flatMap((episode) => idsToJudge(record, episode));
  return Array.from(new Set(ids), (id) => ({ id, mailbox, site }));
}

/**
 * The check that last saw it, and that whose decision counts. This can be one after the month's
 * end, which is how a draft that was held back is put right. But a later outage is another one.
 */
function idsToJudge({ decidedIn }: SiteRecord, { finding, seenIn }: Episode): [number, number] {
  const { id } = seenIn.at(-1) ?? seenIn[0];
  return [id, isOfStandIn(finding.id) ? id : Math.max(id, decidedIn)];
}

function judged(record: SiteRecord, episode: Episode, judge: Judge): Judgement {
  const [seenIn, decidedIn] = idsToJudge(record, episode);
  const then = judge.of(seenIn, episode.finding);
  if (then.isClosed && episode.state !== 'fixed') return { ...then, state: 'dismissed' };
  return seenIn === decidedIn ? then : judge.of(decidedIn, episode.finding);
}

/** Null for what the report does not tell of. */
function dated(record: SiteRecord, episode: Episode, severity: Severity): Rated | null {
  const { finding, identity, state, seenIn } = episode;
  const { entries } = record;
  if (severity === 'info' || state === 'withdrawn') return null;
  // Today's advisories also know flaws in versions that had gone before anyone heard of them.
  const isHindsight =
    checkOf(finding.id)?.needs === 'advisories' && entries?.has(storable(identity)) === false;
  if (isHindsight && !isOpen(episode)) return null;
  const { at } = seenIn[0];
  const known = entryOf(record, episode)?.since ?? at;
  // The entry may date from a later return of the finding. Only an advisory can come after its check.
  const since = checkOf(finding.id)?.needs === 'advisories' ? known : Math.min(known, at);
  return { ...episode, id: finding.id, severity, since };
}

function named({ id, finding, severity, since }: Rated): SiteFacts['noLongerSeen'][number] {
  return { id, subject: finding.subject ?? null, severity, since: dayOf(since) };
}

function marksOf(checks: OwnCheck[], inTrouble: Set<OwnCheck>, { from, to }: Bounds): DayMark[] {
  const days = Array<DayMark>(Math.max(0, Math.ceil((to - from) / DAY))).fill('none');
  for (const check of checks) {
    const day = Math.floor((check.at - from) / DAY);
    const mark = inTrouble.has(check) ? 'trouble' : wasRead(check) ? 'read' : 'unread';
    if (DAY_MARKS.indexOf(mark) > DAY_MARKS.indexOf(days[day] ?? 'none')) days[day] = mark;
  }
  return days;
}
