import { SEVERITIES } from '../../../core/assessment';
import { isTrouble, titleOf } from '../../../core/checks/explain';
import { type Block, fact, foreignText } from '../../platform/language/blocks';
import { isPhrase, type Phrase, type Say, sayDate } from '../../platform/language/wording';
import type { FindingNews, News } from '../../platform/tables/digest';
import { adviceOn } from '../sites/troubles';

const IN_PLACE_OF_EVIDENCE: Partial<Record<FindingNews['kind'], Phrase | null>> = {
  fixed: null,
  withdrawn: 'news.withdrawn_text',
  not_assessed: 'news.not_assessed_text',
};

/** By a trouble's id: the site under which a digest has already said what to do about it. */
export type Advised = Map<string, string>;

/** One piece of news in words. A trouble says what to do, too. */
export function linesOf(say: Say, site: string, news: News, advised: Advised): Block[] {
  if (!('trouble' in news) || !news.trouble) return [lineOf(say, news), ...recordLinks(say, news)];
  const { kind, id, evidence, trouble } = news;
  const seen = [
    `${titleOfNews(say, news)}.`,
    foreignText(evidence),
    ...(kind === 'still_open'
      ? [say('news.first_seen', { date: sayDate(say, trouble.since) })]
      : []),
    ...(trouble.carried ? [say('news.carried')] : []),
  ];
  const earlier = advised.get(id);
  if (earlier === undefined) advised.set(id, site);
  return [
    fact(labelOf(say, news), seen.join(' ')),
    fact(
      say('news.to_do'),
      earlier ? say('news.as_above', { site: earlier }) : adviceOn(id, site, say),
    ),
  ];
}

function recordLinks(say: Say, news: News): Block[] {
  if (!('id' in news) || news.kind in IN_PLACE_OF_EVIDENCE || news.kind === 'no_longer_seen')
    return [];
  return (news.references ?? []).map(({ label, url }) => ({
    kind: 'link',
    label: say('news.record', { name: foreignText(label) }),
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
        news.open[each] > 0 ? say(`severity.count_${each}`, { count: news.open[each] }) : [],
      );
      const open = counts.length > 0 ? `${counts.join(', ')}.` : say('news.first_nothing');
      return fact(say('news.first'), news.isBasic ? `${open} ${say('news.first_basic')}` : open);
    }
    case 'unassessed': {
      if (news.reason === 'proof_unchecked')
        return fact(say('news.unassessed'), say('news.unassessed_proof'));
      const problem = `problem.${news.reason}`;
      const reason = isPhrase(problem) ? say(problem) : news.reason;
      return fact(say('news.unassessed'), say('news.unassessed_text', { reason }));
    }
    case 'assessed':
      return fact(say('news.assessed'), say('news.assessed_text'));
    case 'proof_lost':
      return news.withSite
        ? fact(say('news.paused'), say('news.paused_text'))
        : fact(say('news.proof_lost'), say('news.proof_lost_text'));
    case 'proof_back':
      return fact(say('news.proof_back'), say('news.proof_back_text'));
    case 'ending':
      return fact(
        say('news.ending'),
        say('news.ending_text', { date: sayDate(say, news.ends_on) }),
      );
    case 'ended':
      return fact(say('news.ended'), say('news.ended_text', { reason: news.reason }));
    case 'no_longer_seen':
      return fact(
        say('news.no_longer_seen'),
        news.wasOnPages
          ? say('news.gone_pages', { title: titleOfNews(say, news) })
          : isTrouble(news)
            ? say('news.gone_trouble', { title: titleOfNews(say, news) })
            : say('news.gone_software', { subject: foreignText(news.subject ?? '') }),
      );
    default: {
      const { kind, evidence } = news;
      const title = titleOfNews(say, news);
      if (kind === 'fixed' && isTrouble(news))
        return fact(say('news.mended'), say('news.mended_text', { title }));
      const instead = IN_PLACE_OF_EVIDENCE[kind];
      const seen = instead === undefined ? foreignText(evidence) : instead && say(instead);
      return fact(labelOf(say, news), `${title}. ${seen ?? ''}`.trim());
    }
  }
}

function labelOf(say: Say, { kind, severity }: FindingNews): string {
  const label = say(`news.${kind}`);
  return kind === 'withdrawn' ? label : `${label} (${say(`severity.${severity}`)})`;
}
