import { readableHost } from '../../../core/readable-host';
import { adminUrl } from '../../platform/context/admin-url';
import type { Transaction } from '../../platform/context/transaction';
import { countOf } from '../../platform/db/count';
import { fact, paragraph } from '../../platform/language/blocks';
import type { MailKind } from '../../platform/outbox/kinds';
import { seriesRows } from '../../platform/tables/series';
import type { Suspension } from '../../../plugin/contract/series';
import { saySuspension } from '../../authorization/control/obstacles';

const MAX_NAMED = 25;

/** Tells the agency of every review that is suspended when it leaves, the newest first. */
export const REVIEWS_SUSPENDED: MailKind<Transaction> = {
  async write({ ctx, db }, { say }) {
    const now = await ctx.clock.shared(db);
    const suspended = (): ReturnType<typeof seriesRows> =>
      seriesRows(db)
        .where('proof_lost_at', '>', 0)
        .whereNotNull('suspension')
        .whereNull('ended_at')
        .where('ends_at', '>', now);
    const count = await countOf(suspended());
    if (count === 0) return null;
    const named = await suspended()
      .join('requests', 'requests.id', 'series.request_id')
      .orderBy('proof_lost_at', 'desc')
      .limit(MAX_NAMED)
      .select<{ site: string; suspension: Suspension; changed_servers: string | null }[]>(
        'site',
        'suspension',
        'changed_servers',
      );
    const more = count - named.length;
    return {
      subject: say('proofs.suspended_subject', { count }),
      blocks: [
        ...named.map(({ site, suspension, changed_servers }) =>
          fact(readableHost(site), saySuspension(say, suspension, changed_servers)),
        ),
        ...(more > 0 ? [paragraph(say('proofs.suspended_more', { count: more }))] : []),
        paragraph(say('proofs.suspended_mail')),
        { kind: 'button', label: say('proofs.open'), url: adminUrl(ctx, { view: 'proofs' }) },
      ],
    };
  },
};
