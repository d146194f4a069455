import { randomHex } from '../../../plugin/contract/hashing';
import { OperatorError } from '../../../runtime/errors';
import { output, type OutputOptions, print } from '../../../runtime/terminal';
import { type ActorOptions, operatorName, withContext } from './context';
import { transact } from '../../platform/context/transaction';
import { discardDrafts } from '../../results/drafts/discard';
import { drafts } from '../../platform/tables/drafts';
import { sendAndTell } from './report';
import { findingsChanged, noteOwnSave, notePreview } from '../../results/review/previews';
import { release } from '../../results/review/release';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { withRequest } from '../../authorization/requests/with-request';
import { hashOfList } from '../../results/review/decisions';
import { fillDraft, readReviewFile, toFile } from '../../results/review/from-file';
import {
  cancelCorrection,
  demandVersion,
  saveReview,
  startCorrection,
} from '../../results/review/save';
import { lookUpForReport } from '../../results/advisories/lookups/service';
import { viewReview } from '../../results/review/view';

interface ReviewOptions extends OutputOptions, ActorOptions {
  send?: boolean;
  correct?: boolean;
  cancelCorrection?: boolean;
}

export function review(
  id: number,
  path: string | undefined,
  options: ReviewOptions,
): Promise<void> {
  return withContext(async (ctx) => {
    if (options.cancelCorrection) {
      if (path !== undefined) throw new OperatorError('--cancel-correction takes no review file.');
      await withRequest(ctx, id, (request) => cancelCorrection(request, operatorName(options)));
      output(
        options,
        { id, frozen: true },
        () => `The correction of request ${id} is cancelled. The customer keeps their report.`,
      );
      return;
    }
    await lookUpForReport(ctx, id);
    const saved = await withRequest(ctx, id, async (request) => {
      const shown = await viewReview(request);
      if (path === undefined && !shown.frozen) await notePreview(request, operatorName({}));
      return shown;
    });
    if (path === undefined) {
      if (options.send ?? options.correct)
        throw new OperatorError('--send and --correct need a review file.');
      print(JSON.stringify(toFile(saved), null, 2));
      return;
    }
    const file = readReviewFile(path);
    const ref = { key: randomHex(64), admin: operatorName(options) };
    // A draft of its own, apart from any that the same person has open on screen.
    await drafts(ctx.db).insert({
      ...ref,
      form: 'review',
      parent_id: id,
      slot: ref.key,
      touched_at: await ctx.clock.shared(ctx.db),
    });
    try {
      const values = await fillDraft(ctx, ref, saved, file, path);
      const mail = await withRequest(ctx, id, async (request) => {
        await demandVersion(request, file.version ?? saved.version);
        if (options.send) await demandListed(request, file.listed ?? hashOfList(saved.automated));
        if (options.correct) await startCorrection(request, ref.admin);
        await saveReview(request, ref, values);
        if (options.send) return release(request, { reviewer: ref.admin });
        await noteOwnSave(request, operatorName({}));
        return undefined;
      });
      if (mail !== undefined) await sendAndTell(ctx, id, mail, options);
      else
        output(
          options,
          await withRequest(ctx, id, viewReview),
          () => `The review of request ${id} is saved. "report send ${id}" mails it.`,
        );
    } finally {
      await transact(ctx, (tx) => discardDrafts(tx, [ref.key]));
    }
  });
}

async function demandListed(request: LockedRequest, listed: string): Promise<void> {
  if (hashOfList((await viewReview(request)).automated) !== listed) throw findingsChanged();
}
