import { open } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import {
  decision as decisionShape,
  type Decision,
  type Review,
  type ReviewFile,
  reviewFile,
  type ReviewValues,
} from '../../../plugin/contract/review';
import { errorMessage, OperatorError } from '../../../runtime/errors';
import { readJsonObject } from '../../../runtime/text-file';
import type { Context } from '../../platform/context';
import { addFinding, editFinding, unbind } from '../drafts/bindings';
import { type DraftRef, withDraft } from '../drafts/drafts';
import { uploadTo } from '../drafts/upload';
import { hashOfList } from './decisions';

// A review as a JSON file. It fills a draft as the screen would, and is saved the same way.

/** Drops what a printed file says only for its reader. */
const decisionAlone = decisionShape.strip();

export function toFile({ version, summary, automated, changes, findings }: Review): ReviewFile {
  return {
    version,
    listed: hashOfList(automated),
    summary,
    ...(changes && { changes }),
    decisions: automated.map(
      ({ key, id, subject, severity, mark, decision, dismissed_earlier }) => ({
        key,
        id,
        subject,
        action: 'confirm',
        severity,
        ...decision,
        ...(mark && { mark }),
        ...(dismissed_earlier && { dismissed_earlier }),
      }),
    ),
    findings: findings.map(({ images, ...finding }) => ({
      ...finding,
      images: images.map(({ id }) => id),
    })),
  };
}

export function readReviewFile(path: string): ReviewFile {
  const parsed = reviewFile.safeParse(readJsonObject(path, 'Review'));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(
    (issue) => `${issue.path.join('.') || 'the file'}: ${issue.message}`,
  );
  throw new OperatorError([`${path} is not a valid review.`, ...faults].join('\n  '));
}

export async function fillDraft(
  ctx: Context,
  ref: DraftRef,
  saved: Review,
  file: ReviewFile,
  path: string,
): Promise<ReviewValues> {
  const decisions = decisionsOf(saved, file);
  const wanted = {
    findings: file.findings.map(({ id }) => id),
    images: file.findings.flatMap(({ images }) => images),
  };
  await withDraft(ctx, ref, async (draft) => {
    for (const { id, images } of saved.findings) {
      if (!wanted.findings.includes(id)) await unbind(draft, { type: 'finding', id });
      for (const image of images)
        if (!wanted.images.includes(image.id)) await unbind(draft, { type: 'file', id: image.id });
    }
  });

  const order: number[] = [];
  for (const [index, { id, images, ...fields }] of file.findings.entries()) {
    const before = saved.findings.find((finding) => finding.id === id);
    if (id !== undefined && (before === undefined || order.includes(id))) {
      throw new OperatorError(
        `findings.${index}.id: ${id} is not a saved finding of this review, or is listed twice. Leave it out for a new one.`,
      );
    }
    const finding = id ?? (await withDraft(ctx, ref, (draft) => addFinding(draft, fields)));
    const isEdited =
      before &&
      Object.entries(fields).some(([name, value]) => before[name as keyof typeof fields] !== value);
    if (isEdited) await withDraft(ctx, ref, (draft) => editFinding(draft, finding, fields));
    order.push(finding);
    for (const image of images) {
      try {
        if (typeof image === 'string')
          await attach(ctx, ref, finding, resolve(dirname(path), image));
        else if (!before?.images.some((kept) => kept.id === image))
          throw new Error('this finding has no such image');
      } catch (error) {
        throw new OperatorError(`findings.${index}.images: ${image}: ${errorMessage(error)}`);
      }
    }
  }
  return { summary: file.summary, decisions, order };
}

async function attach(ctx: Context, ref: DraftRef, finding: number, path: string): Promise<void> {
  const body = (await open(path)).createReadStream();
  try {
    await uploadTo(ctx, ref, { name: basename(path), body, finding });
  } finally {
    body.destroy();
  }
}

function decisionsOf(saved: Review, file: ReviewFile): ReviewValues['decisions'] {
  const entries = file.decisions.map(({ key, id, subject, ...entry }, index) => {
    const matches = saved.automated.filter((finding) =>
      key === undefined
        ? finding.id === id && (subject ?? finding.subject) === finding.subject
        : finding.key === key,
    );
    if (matches[0] === undefined || matches.length > 1) {
      const fault =
        matches.length > 1
          ? 'fits several findings: add its subject or key'
          : 'is not one of this scan’s findings';
      throw new OperatorError(
        `decisions.${index}: ${key ?? id ?? 'a decision without an id'} ${fault}.`,
      );
    }
    return [matches[0].key, decisionAlone.parse(entry)] as const;
  });
  const closed = [...(file.changes?.not_assessed ?? []), ...(file.changes?.no_longer_seen ?? [])]
    .filter(({ dismissed }) => dismissed)
    .map(({ key }) => [key, { action: 'dismiss' }] as const);
  return Object.fromEntries<Decision>([...entries, ...closed]);
}
