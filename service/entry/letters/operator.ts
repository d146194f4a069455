import { COUNT_CAP } from '../../../plugin/contract/admin-routes';
import { isoTime } from '../../../runtime/time';
import { failingWorkers } from '../../authorization/queue/outages';
import { knownWorkers, WORKER_SILENCE_MS } from '../../authorization/queue/roster';
import { cappedCount } from '../../platform/db/count';
import { requests } from '../../platform/tables/requests';
import { adminUrl } from '../../platform/context/admin-url';
import type { Context } from '../../platform/context';
import type { Transaction } from '../../platform/context/transaction';
import { type Block, fact, paragraph } from '../../platform/language/blocks';
import { OUTAGE_WORDS } from '../../platform/language/outage-words';
import { transportKind } from '../../platform/outbox/deliver';
import type { Correspondence, MailKind } from '../../platform/outbox/kinds';
import type { Letter } from '../../platform/outbox/message';
import { hurryDeferred } from '../../platform/outbox/outbox';
import { operatorAddress } from '../../authorization/intake/activation';
import { attributionOf, digestLetter } from '../../results/news/letter';
import { digestInMail, settleDigest } from '../../results/news/send';
import { REVIEWS_SUSPENDED } from './suspensions';

declare module '../../platform/outbox/kinds' {
  interface KindNames {
    operator: keyof typeof KINDS;
  }
}

// An alert names no site and no person, since an operator's mailbox is beyond the reach of an
// erasure. It is urgent, so that a flood of other mail cannot hide the trouble.
const KINDS = {
  test: {
    priority: 'urgent',
    // The local mailbox would prove nothing.
    room: (ctx) => (transportKind(ctx) === 'local' ? 0 : Infinity),
    write: ({ ctx }) => ({
      subject: 'ct-scan can send mail',
      blocks: [
        paragraph('This test took the same way as your customers’ mail will.'),
        paragraph(
          'If you found it among your spam, so will they. Run “ct-scan doctor”, which looks at the sender’s SPF and DMARC records.',
        ),
        fact('Service', ctx.url),
      ],
    }),
    // Whoever sends a test has often just mended something.
    async handedOver(tx, { state }, now) {
      if (state === 'accepted') await hurryDeferred(tx, now);
    },
  },

  flood: {
    priority: 'urgent',
    write: ({ ctx }) => ({
      subject: 'ct-scan: the form is being flooded',
      blocks: [
        paragraph(
          `${ctx.config.unconfirmed_daily_limit} confirmation mails of the last 24 hours are unanswered, so most further ones are held back. A reserve is kept for real visitors, and your customers’ mail goes first.`,
        ),
        paragraph(
          'If someone tells you that no mail came, find their request in the queue and send its link again. If all these requests are real, raise the limit in the settings. Pausing closes the form, and holds every confirmation mail that has not left.',
        ),
        overviewButton(ctx),
      ],
    }),
  },

  worker_silent: {
    priority: 'urgent',
    async write({ ctx, db }, _language, mail) {
      const seenAt = (await knownWorkers(db))[0]?.last_seen_at ?? null;
      if ((seenAt ?? 0) > mail.created_at) return null;
      return {
        subject: 'ct-scan: no worker has been seen for ten minutes',
        blocks: [
          paragraph(
            'No proof is checked and no site is scanned until one calls. Requests wait meanwhile. Run “ct-scan doctor” where the worker should be running.',
          ),
          fact('Last seen', isoTime(seenAt) ?? 'not in the last week'),
          overviewButton(ctx),
        ],
      };
    },
  },

  worker_back: {
    priority: 'urgent',
    async write({ ctx, db }) {
      const seenAt = (await knownWorkers(db))[0]?.last_seen_at ?? 0;
      if ((await ctx.clock.shared(db)) - seenAt >= WORKER_SILENCE_MS) return null;
      return allClear(ctx, 'ct-scan: a worker is back');
    },
  },

  network_failing: {
    priority: 'urgent',
    async write({ ctx, db }) {
      const [worker] = await failingWorkers(db);
      if (worker === undefined) return null;
      const { problem, fix } = OUTAGE_WORDS[worker.fault];
      return {
        subject: `ct-scan: ${problem}`,
        blocks: [
          paragraph(
            'This worker cannot check any site meanwhile. No site is marked for it, no client is told, and checks go on by themselves once it is mended.',
          ),
          paragraph(fix),
          fact('Worker', worker.name),
          fact('Since', isoTime(worker.fault_since)),
          overviewButton(ctx),
        ],
      };
    },
  },

  network_back: {
    priority: 'urgent',
    async write({ ctx, db }) {
      if ((await failingWorkers(db)).length > 0) return null;
      return allClear(ctx, 'ct-scan: no worker reports a fault of its network any more');
    },
  },

  disk_low: {
    priority: 'urgent',
    // It gives no figure, since another node than the one that noticed may send it.
    write: ({ ctx }) => ({
      subject: 'ct-scan: a disk is nearly full',
      blocks: [
        paragraph(
          'Once it is full, no request can be taken and no site is checked. Stop goes on working. Run “ct-scan doctor” where the service runs, which names the disk, and make room there.',
        ),
        overviewButton(ctx),
      ],
    }),
  },

  reviews_waiting: {
    priority: 'urgent',
    async write({ ctx, db }) {
      const count = await cappedCount(db, requests(db).where({ stage: 'review' }));
      if (count === 0) return null;
      const number = count > COUNT_CAP ? `over ${COUNT_CAP}` : count;
      return {
        subject: `ct-scan: ${number} ${count === 1 ? 'review is' : 'reviews are'} waiting`,
        blocks: [
          paragraph('A customer gets no report until somebody has reviewed the scan and sent it.'),
          overviewButton(ctx),
        ],
      };
    },
  },

  reviews_suspended: REVIEWS_SUSPENDED,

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

/** There is nothing to lock: the claim alone settles who sends. */
export const TO_OPERATOR: Correspondence<Transaction> = {
  kinds: KINDS,
  room: (ctx) => (operatorAddress(ctx) === undefined ? 0 : Infinity),
  lock(tx) {
    const address = operatorAddress(tx.ctx);
    const language = tx.ctx.languages.operator;
    return Promise.resolve(
      address === undefined ? undefined : { locked: tx, to: { address, language } },
    );
  },
};

function allClear(ctx: Context, subject: string): Letter {
  const blocks = [paragraph('Checks and scans go on by themselves.'), overviewButton(ctx)];
  return { subject, blocks };
}

function overviewButton(ctx: Context): Block {
  return { kind: 'button', label: 'Open the overview', url: adminUrl(ctx) };
}
