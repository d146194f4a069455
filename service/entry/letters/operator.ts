import { COUNT_CAP } from '../../../plugin/contract/admin-routes';
import { failingWorkers } from '../../authorization/queue/outages';
import { knownWorkers, WORKER_SILENCE_MS } from '../../authorization/queue/roster';
import { cappedCount } from '../../platform/db/count';
import { requests } from '../../platform/tables/requests';
import { adminUrl } from '../../platform/context/admin-url';
import type { Context } from '../../platform/context';
import type { Transaction } from '../../platform/context/transaction';
import { type Block, fact, paragraph } from '../../platform/language/blocks';
import { type Phrase, type Say, sayTime } from '../../platform/language/wording';
import { transportKind } from '../../platform/outbox/deliver';
import type { MailKind } from '../../platform/outbox/kinds';
import type { Letter } from '../../platform/outbox/message';
import { hurryDeferred } from '../../platform/outbox/outbox';
import { operatorAddress } from '../../authorization/intake/activation';
import { attributionOf, digestLetter } from '../../results/news/letter';
import { digestInMail, settleDigest } from '../../results/news/send';
import { toAgency } from './to-agency';

declare module '../../platform/outbox/kinds' {
  interface KindNames {
    operator: keyof typeof KINDS;
  }
}

// A warning names no site and no person, since an operator's mailbox is beyond the reach of an
// erasure. It is urgent, so that a flood of other mail cannot hide the trouble.
const KINDS = {
  test: {
    priority: 'urgent',
    // The local mailbox would prove nothing.
    room: (ctx) => (transportKind(ctx) === 'local' ? 0 : Infinity),
    write: ({ ctx }, { say }) => ({
      subject: say('operator.test_subject'),
      blocks: [
        paragraph(say('operator.test')),
        paragraph(say('operator.test_spam')),
        fact(say('operator.service'), ctx.url),
      ],
    }),
    // Whoever sends a test has often just mended something.
    async handedOver(tx, { state }, now) {
      if (state === 'accepted') await hurryDeferred(tx, now);
    },
  },

  flood: {
    priority: 'urgent',
    write: ({ ctx }, { say }) => ({
      subject: say('operator.flood_subject'),
      blocks: [
        paragraph(say('operator.flood', { count: ctx.config.unconfirmed_daily_limit })),
        paragraph(say('operator.flood_advice')),
        overviewButton(ctx, say),
      ],
    }),
  },

  worker_silent: {
    priority: 'urgent',
    async write({ ctx, db }, { say }, mail) {
      const seenAt = (await knownWorkers(db))[0]?.last_seen_at ?? null;
      if ((seenAt ?? 0) > mail.created_at) return null;
      return {
        subject: say('operator.silent_subject'),
        blocks: [
          paragraph(say('operator.silent')),
          fact(
            say('operator.last_seen'),
            seenAt === null ? say('operator.not_seen') : sayTime(say, seenAt),
          ),
          overviewButton(ctx, say),
        ],
      };
    },
  },

  worker_back: {
    priority: 'urgent',
    async write({ ctx, db }, { say }) {
      const seenAt = (await knownWorkers(db))[0]?.last_seen_at ?? 0;
      if ((await ctx.clock.shared(db)) - seenAt >= WORKER_SILENCE_MS) return null;
      return allClear(ctx, say, 'operator.worker_back_subject');
    },
  },

  network_failing: {
    priority: 'urgent',
    async write({ ctx, db }, { say }) {
      const [worker] = await failingWorkers(db);
      if (worker === undefined) return null;
      const { fault } = worker;
      return {
        subject: say('outage.subject', { fault }),
        blocks: [
          paragraph(say('operator.network')),
          paragraph(say(`outage.fix_${fault}`)),
          fact(say('operator.worker'), worker.name),
          fact(say('operator.since'), sayTime(say, worker.fault_since)),
          overviewButton(ctx, say),
        ],
      };
    },
  },

  network_back: {
    priority: 'urgent',
    async write({ ctx, db }, { say }) {
      if ((await failingWorkers(db)).length > 0) return null;
      return allClear(ctx, say, 'operator.network_back_subject');
    },
  },

  disk_low: {
    priority: 'urgent',
    // It gives no figure, since another node than the one that noticed may send it.
    write: ({ ctx }, { say }) => ({
      subject: say('operator.disk_subject'),
      blocks: [paragraph(say('operator.disk')), overviewButton(ctx, say)],
    }),
  },

  reviews_waiting: {
    priority: 'urgent',
    async write({ ctx, db }, { say }) {
      const count = await cappedCount(db, requests(db).where({ stage: 'review' }));
      if (count === 0) return null;
      return {
        subject:
          count > COUNT_CAP
            ? say('operator.many_reviews_subject', { count: COUNT_CAP })
            : say('operator.reviews_subject', { count }),
        blocks: [paragraph(say('operator.reviews')), overviewButton(ctx, say)],
      };
    },
  },

  digest: {
    // News that did not leave is gathered afresh for the next digest.
    triedOnce: true,
    async write({ ctx, db }, _language, mail) {
      const digest = await digestInMail({ db, log: ctx.log }, mail.id);
      return (
        digest &&
        digestLetter(ctx, digest, await attributionOf({ config: ctx.config, db }, digest.items))
      );
    },
    handedOver: (tx, mail) => settleDigest(tx.db, mail),
  },
} satisfies Record<string, MailKind<Transaction>>;

export const TO_OPERATOR = toAgency(operatorAddress, KINDS);

function allClear(ctx: Context, say: Say, subject: Phrase): Letter {
  const blocks = [paragraph(say('operator.all_clear')), overviewButton(ctx, say)];
  return { subject: say(subject), blocks };
}

function overviewButton(ctx: Context, say: Say): Block {
  return { kind: 'button', label: say('operator.open'), url: adminUrl(ctx) };
}
