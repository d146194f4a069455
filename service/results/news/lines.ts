import { SEVERITIES } from '../../../core/assessment';
import { isTrouble, titleOf } from '../../../core/checks/explain';
import type { EndReason } from '../../../plugin/contract/series';
import { type Block, fact, foreignText } from '../../platform/language/blocks';
import type { Say } from '../../platform/language/wording';
import type { FindingNews, News } from '../../platform/tables/digest';
import { adviceOn } from '../sites/troubles';

const FINDING_LABELS: Record<FindingNews['kind'], string> = {
  new: 'New',
  advisory: 'New in the advisories',
  reopened: 'No longer dismissed',
  worse: 'Worse',
  further: 'A further advisory',
  still_open: 'Still open',
  not_assessed: 'Could not be assessed',
  no_longer_seen: 'No longer seen',
  seen_again: 'Seen again',
  withdrawn: 'Withdrawn',
  came_and_went: 'Came and went',
  fixed: 'Fixed',
};

const IN_PLACE_OF_EVIDENCE: Partial<Record<FindingNews['kind'], string>> = {
  fixed: '',
  withdrawn:
    'The site is the same, but the advisories or our checks no longer count this against it.',
  not_assessed: 'It stays open: the last check could not tell.',
};

const ENDS: Partial<Record<EndReason, string>> = {
  expired: 'It ran out, and was not renewed.',
  customer_stopped: 'The client stopped it.',
  operator_revoked: 'It was revoked.',
};

/** By a trouble's id: the site under which a digest has already said what to do about it. */
export type Advised = Map<string, string>;

/** One piece of news in words. A trouble says what to do, too. */
export function linesOf(say: Say, site: string, news: News, advised: Advised): Block[] {
  if (!('trouble' in news) || !news.trouble) return [lineOf(say, news), ...recordLinks(news)];
  const { kind, id, severity, evidence, trouble } = news;
  const seen = [
    `${titleOfNews(say, news)}.`,
    foreignText(evidence),
    ...(kind === 'still_open' ? [`First seen on ${trouble.since.slice(0, 10)}.`] : []),
    ...(trouble.carried ? ['The last check could not tell whether that is over.'] : []),
  ];
  const earlier = advised.get(id);
  if (earlier === undefined) advised.set(id, site);
  return [
    fact(`${FINDING_LABELS[kind]} (${severity})`, seen.join(' ')),
    fact('What to do', earlier ? `As for ${earlier} above.` : adviceOn(id, site, say)),
  ];
}

function recordLinks(news: News): Block[] {
  if (!('id' in news) || news.kind in IN_PLACE_OF_EVIDENCE || news.kind === 'no_longer_seen')
    return [];
  return (news.references ?? []).map(({ label, url }) => ({
    kind: 'link',
    label: `Advisory: ${foreignText(label)}`,
    url,
  }));
}

export function titleOfNews(say: Say, { id, subject }: FindingNews): string {
  return foreignText(titleOf({ id, ...(subject !== null && { subject }) }, say));
}

function lineOf(say: Say, news: News): Block {
  switch (news.kind) {
    case 'first': {
      const counts = SEVERITIES.flatMap((each) =>
        news.open[each] > 0 ? `${news.open[each]} ${each}` : [],
      );
      const open = counts.length > 0 ? `${counts.join(', ')}.` : 'No finding in what was checked.';
      return fact('First result', news.isBasic ? `${open} Only versions were looked at.` : open);
    }
    case 'unassessed': {
      const why =
        news.reason === 'proof_unchecked'
          ? 'The look for its proof got no answer, so the check was left out.'
          : `The last check did not get its homepage (${news.reason.replaceAll('_', ' ')}).`;
      return fact('Cannot be assessed', `${why} Open findings stay open.`);
    }
    case 'assessed':
      return fact('Assessed again', 'The last check got its homepage.');
    case 'proof_lost':
      return news.withSite
        ? fact(
            'Checks are paused',
            'The proof of control went with the site, which gets no request until that is back. We find a DNS record by ourselves; for a file, the client must ask on their status page.',
          )
        : fact('Proof is gone', 'The site gets no request until its proof of control is back.');
    case 'proof_back':
      return fact('Proof is back', 'Checks go on.');
    case 'ending':
      return fact('Authorization ends', `Its last day is ${news.ends_on}, unless it is renewed.`);
    case 'ended':
      return fact(
        'Authorization has ended',
        `${ENDS[news.reason] ?? 'What was signed no longer holds.'} The site is no longer checked.`,
      );
    case 'no_longer_seen':
      return fact(
        FINDING_LABELS[news.kind],
        news.wasOnPages
          ? `What was read no longer links to or loads the pages and scripts that had “${titleOfNews(say, news)}”, so they were not read again. If they were deleted, close the finding on the site’s screen.`
          : isTrouble(news)
            ? `“${titleOfNews(say, news)}” no longer shows. Whether the site works is unknown until a check has read its page, which needs its proof of control.`
            : `The homepage no longer shows ${foreignText(news.subject ?? '')}, which had a known vulnerability. If it was removed, close the finding on the site’s screen.`,
      );
    default: {
      const { kind, severity, evidence } = news;
      const title = titleOfNews(say, news);
      if (kind === 'fixed' && isTrouble(news))
        return fact(
          'Mended',
          `The last check read the site’s own page, and this is over: “${title}”.`,
        );
      const text = `${title}. ${IN_PLACE_OF_EVIDENCE[kind] ?? foreignText(evidence)}`.trim();
      return fact(FINDING_LABELS[kind] + (kind === 'withdrawn' ? '' : ` (${severity})`), text);
    }
  }
}
