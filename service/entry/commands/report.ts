import { createInterface } from 'node:readline/promises';
import { OperatorError } from '../../../runtime/errors';
import { EXIT, output, type OutputOptions, print } from '../../../runtime/terminal';
import { readTextFile } from '../../../runtime/text-file';
import { type ActorOptions, operatorName, withContext } from './context';
import { MAIL } from '../letters/registry';
import type { Context } from '../../platform/context';
import { handOver } from '../../platform/outbox/hand-over';
import type { MailState } from '../../platform/tables/mail';
import { hashOfReport } from '../../results/report/document';
import { saveReportFile } from '../../results/report/files';
import {
  previewReport,
  recordDelivery,
  releaseReport,
  type Review,
} from '../../results/review/release';
import { reportText } from '../../results/report/text';

export interface NotesOptions extends OutputOptions {
  notes?: string;
  notesFile?: string;
}

export interface PreviewOptions extends NotesOptions {
  html?: string;
  pdf?: string;
}

export interface SendOptions extends NotesOptions, ActorOptions {
  again?: boolean;
  yes?: boolean;
}

const OUTCOMES: Record<MailState, string> = {
  accepted: 'was accepted for delivery',
  pending: 'has not been sent yet; the running service keeps trying',
  unknown:
    'may have been sent, but the mail server did not say. It will not be sent again by itself',
  failed: 'was refused by the mail server',
  skipped: 'was withheld, because the request was revoked',
};

export function preview(id: number, options: PreviewOptions): Promise<void> {
  return withContext(async (ctx) => {
    const document = await previewReport(ctx, id, {
      notes: notesOf(options),
      viewer: operatorName({}),
    });
    const saved: string[] = [];
    for (const format of ['html', 'pdf'] as const) {
      const path = options[format];
      if (path === undefined) continue;
      await saveReportFile(document, format, path);
      saved.push(`Saved ${path}`);
    }
    output(options, document, () => saved.join('\n') || reportText(document).trimEnd());
  });
}

export function send(id: number, options: SendOptions): Promise<void> {
  return withContext(async (ctx) => {
    const review: Review = {
      reviewer: operatorName(options),
      notes: notesOf(options),
      again: options.again,
      account: operatorName({}),
    };
    if (process.stdin.isTTY && process.stdout.isTTY && !options.yes && !options.json) {
      const document = await previewReport(ctx, id, {
        notes: review.notes,
        sender: review.reviewer,
      });
      review.previewed = hashOfReport(document);
      print(reportText(document));
      if (!(await agrees('Send this report? [y/N] '))) throw new OperatorError('Nothing was sent.');
    }
    await sendAndTell(ctx, id, await releaseReport(ctx, id, review), options);
  });
}

export async function sendAndTell(
  ctx: Context,
  id: number,
  mailId: number,
  options: OutputOptions,
): Promise<void> {
  const { state, fault, isLocal } = await handOver(ctx, MAIL, mailId);
  const outcome =
    isLocal && state === 'accepted'
      ? 'is in the local mailbox, because no mail server is set'
      : OUTCOMES[state];
  output(options, { id, mail: state, fault }, () =>
    [`The report of request ${id} ${outcome}.`, fault].filter(Boolean).join('\n'),
  );
  if (state === 'pending' || state === 'unknown') process.exitCode = EXIT.needsAttention;
  else if (state !== 'accepted') process.exitCode = EXIT.failed;
}

export function delivered(id: number, options: OutputOptions & ActorOptions): Promise<void> {
  return withContext(async (ctx) => {
    await recordDelivery(ctx, id, operatorName(options));
    output(
      options,
      { id, delivered: true },
      () => `The report of request ${id} is recorded as delivered.`,
    );
  });
}

function notesOf({ notes, notesFile }: NotesOptions): string | undefined {
  return notesFile === undefined ? notes : readTextFile(notesFile, '--notes-file');
}

async function agrees(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(question).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
