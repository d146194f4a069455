import { OperatorError } from '../../../runtime/errors';
import { withProgress } from '../../../runtime/progress';
import { EXIT, output, type OutputOptions, table } from '../../../runtime/terminal';
import { isoTime } from '../../../runtime/time';
import { withContext } from './context';
import type { Context } from '../../platform/context';
import { demandMayAct } from '../../platform/journal/guard';
import { transportKind } from '../../platform/outbox/deliver';
import { refresh } from '../../platform/settings/refresh';
import { operatorAddress } from '../../authorization/intake/activation';
import { handOver } from '../../platform/outbox/hand-over';
import { MAIL } from '../letters/registry';
import { blocksToText, paragraph } from '../../platform/language/blocks';
import { allBlocks, attributionOf, type Digest } from '../../results/news/letter';
import { digests, type DigestState, latestDigest, type DigestRow } from '../../results/news/rows';
import { previewDigest, makeDigest, storedNews } from '../../results/news/send';

type News = Pick<Digest, 'items' | 'outage'>;

const LISTED = 50;

const OUTCOMES: Record<DigestState, string> = {
  quiet: 'There is no news, so nothing was mailed.',
  sending: 'It is being sent.',
  accepted: 'The mail server has taken the digest.',
  unknown: 'It is not known whether the digest left. It is not sent again; the next points to it.',
  deferred: 'The digest could not be sent for now. Its news is kept for the next.',
  refused: 'The digest was refused. Its news is kept for the next.',
};

export function preview(options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    await refresh(ctx);
    const digest = await withProgress((progress) => previewDigest(ctx, progress));
    const { doubtful } = digest;
    const attribution = await attributionOf(ctx, digest.items);
    output(options, { ...shownNews(digest), attribution, doubtful: idsOf(doubtful) }, () =>
      [
        ...doubtful.map(({ id }) => `Digest ${id} may not have arrived.`),
        describe(ctx, digest, attribution, 'There is no news.'),
      ].join('\n'),
    );
  });
}

export function send(options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    await demandRecipient(ctx);
    await demandMayAct(ctx);
    const last = await latestDigest(ctx.db);
    const made = await withProgress((progress) => makeDigest(ctx, last, progress));
    if (made === null)
      throw new OperatorError('Another digest is being sent. See "ct-scan digest list".');
    const { id, mail_id, items, doubtful } = made;
    if (mail_id !== null) await handOver(ctx, MAIL, mail_id);
    const { state, fault } = (await digests(ctx.db).where({ id }).first()) as DigestRow;
    const attribution = await attributionOf(ctx, items);
    const isLocal = state === 'accepted' && transportKind(ctx) === 'local';
    output(
      options,
      { id, state, fault, ...shownNews(made), attribution, doubtful: idsOf(doubtful) },
      () =>
        [
          isLocal ? 'No mail transport is set, so it is in the local mailbox.' : OUTCOMES[state],
          ...(fault === null ? [] : [fault]),
          ...(state === 'quiet' ? [] : [`Digest ${id}; sites with news: ${items.length}.`]),
        ].join('\n'),
    );
    if (fault !== null) process.exitCode = EXIT.failed;
  });
}

export function list(options: OutputOptions): Promise<void> {
  return withContext(async ({ db }) => {
    const rows = await digests(db).orderBy('id', 'desc').limit(LISTED);
    const shown = rows.map((row) => ({ ...row, made_at: isoTime(row.made_at) }));
    output(options, shown, () =>
      shown.length === 0
        ? 'No digest has been made yet.'
        : table([
            ['ID', 'MADE', 'STATE', 'SITES', 'FAULT'],
            ...shown.map((row) => [row.id, row.made_at, row.state, row.items, row.fault]),
          ]),
    );
  });
}

export function show(id: number, options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    await refresh(ctx);
    const row = await digests(ctx.db).where({ id }).first();
    if (row === undefined)
      throw new OperatorError(`There is no digest ${id}. See "ct-scan digest list".`);
    const news = await storedNews(ctx, id);
    const attribution = await attributionOf(ctx, news.items);
    const none = row.state === 'accepted' ? 'None of its items is kept.' : OUTCOMES[row.state];
    output(
      options,
      { ...row, made_at: isoTime(row.made_at), ...shownNews(news), attribution },
      () => describe(ctx, news, attribution, none),
    );
  });
}

/** The local mailbox must not swallow news that is then never told again. */
async function demandRecipient(ctx: Context): Promise<void> {
  const facts = await refresh(ctx);
  if (ctx.config.operator_email === undefined)
    throw new OperatorError('Set operator_email to the address that is to get the digest.');
  if (facts.mail_transport === 'smtp' && ctx.config.smtp_url === undefined) {
    throw new OperatorError(
      'The service was started with CT_SCAN_SMTP_URL, which is not set here. Set it to the same value.',
    );
  }
  if (operatorAddress(ctx) === undefined)
    throw new OperatorError('There is no way to send mail. Set smtp_url, or connect WordPress.');
}

function shownNews({ items, outage }: News): object {
  const times = outage && { since: isoTime(outage.since), until: isoTime(outage.until) };
  return { items, outage: outage && { ...outage, ...times } };
}

function describe(ctx: Context, news: News, attribution: string | null, ifNone: string): string {
  const notice = attribution === null ? [] : [paragraph(attribution)];
  return (
    blocksToText(ctx.languages.operator, [...allBlocks(ctx, news), ...notice]).trimEnd() || ifNone
  );
}

function idsOf(doubtful: Digest['doubtful']): number[] {
  return doubtful.map(({ id }) => id);
}
