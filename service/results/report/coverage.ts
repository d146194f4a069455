import { type Assessment } from '../../../core/assessment';
import type { SiteResult } from '../../../plugin/contract/site-result';
import type { Say } from '../../platform/language/wording';
import type { Reading } from './reading';

type Coverage = Pick<Reading, 'intro' | 'caveats'> & Required<Pick<Reading, 'coverage'>>;

/** What was read beyond the homepage, and what was not and why. Null if only the homepage was. */
export function sayCoverage(
  say: Say,
  { unread = [] }: SiteResult,
  { sample }: Assessment,
): Coverage | null {
  if (sample === undefined) return null;
  const { pages, scripts, partial, unjudged } = sample;
  const gaps = [
    ...unread.map(({ kind, reason, count }) => ({
      label: say(`report.unread_${kind}`),
      text: say(`report.unread_by_${reason}`, { count }),
      count,
    })),
    {
      label: say('report.unread_partial'),
      text: say('report.unread_by_limit', { count: partial }),
      count: partial,
    },
    {
      label: say('report.unread_unjudged'),
      text: say('report.unread_by_answer', { count: unjudged }),
      count: unjudged,
    },
  ].filter(({ count }) => count > 0);
  const count = gaps.reduce((sum, gap) => sum + gap.count, 0);
  const read = say('report.read', { pages: pages + 1, scripts });
  return {
    intro: [read],
    caveats: count > 0 ? [say('report.caveat_unread', { count })] : [],
    coverage: { read, unread: gaps.map(({ label, text }) => ({ label, text })) },
  };
}
