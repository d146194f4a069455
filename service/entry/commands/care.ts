import { type CareMonth, careMonthName, type CareReport } from '../../../plugin/contract/care';
import { OperatorError } from '../../../runtime/errors';
import { EXIT, output, type OutputOptions, table } from '../../../runtime/terminal';
import { readTextFile } from '../../../runtime/text-file';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { ActionRefusal } from '../../platform/refusal';
import { type CareMonthRow, careMonths } from '../../platform/tables/care';
import { monthBefore, monthOf } from '../../results/care/month';
import { careFile, careText } from '../../results/care/render';
import { noteMonth, noteReport, skipReport } from '../../results/month/edit';
import { listMonth, viewsOf } from '../../results/month/list';
import { findMonth, noSuchMonth, revisionShown, shownToken } from '../../results/month/months';
import { openReport, releaseOne, releaseReady } from '../../results/month/release';
import { careReportById } from '../../results/month/reports';
import { resendCopy, resendUnsent } from '../../results/month/resend';
import { beginMonth, draftMonth } from '../../results/month/schedule';
import { saveFile } from '../../results/report/files';
import { type ActorOptions, operatorName, withContext } from './context';

interface Which extends OutputOptions, ActorOptions {
  month?: string;
  report?: number;
}

export function preview(options: Which & { html?: string; pdf?: string }): Promise<void> {
  return withContext(async (ctx) => {
    if (options.report !== undefined) return previewOne(ctx, options.report, options);
    if (options.html ?? options.pdf)
      throw new OperatorError('Name the report to save, as in "--report 12".');
    const month = await monthIn(ctx, options);
    await beginMonth(ctx, month);
    await draftMonth(ctx, month);
    const row = await drafted(ctx, month);
    const first = await listMonth(ctx, row, {});
    const reports = [...first.items];
    for (let cursor = first.next_cursor; cursor !== null;) {
      const page = await listMonth(ctx, row, { cursor });
      reports.push(...page.items);
      cursor = page.next_cursor;
    }
    await transact(ctx, async ({ db }) => {
      await careMonths(db).where({ month }).update({ previewed_revision: row.revision });
    });
    const { shown, note, counts } = first;
    output(options, { month, shown, note, counts, reports }, () => describeMonth(first, reports));
  });
}

async function previewOne(
  ctx: Context,
  id: number,
  options: Parameters<typeof preview>[0],
): Promise<void> {
  const { row, document, shown } = await openReport(ctx, id, operatorName(options));
  const saved: string[] = [];
  for (const format of ['html', 'pdf'] as const) {
    const path = options[format];
    if (path === undefined) continue;
    await saveFile(await careFile(format, document), path);
    saved.push(`Saved ${path}`);
  }
  const [report] = await viewsOf(ctx, [row]);
  const value = { ...report, shown: await shownToken(ctx, row.month, shown), document };
  output(options, value, () =>
    [
      `Care report ${id} for ${row.mailbox}: ${row.status}`,
      ...(report ? remarksOn(report) : []),
      '',
      saved.join('\n') || careText(document).trimEnd(),
    ].join('\n'),
  );
}

export function send(options: Which & { shown?: string; again?: boolean }): Promise<void> {
  return withContext(async (ctx) => {
    const { report: id, again } = options;
    if (again) return id === undefined ? sendUnsent(ctx, options) : sendAgain(ctx, id, options);

    const by = operatorName(options);
    const report = id === undefined ? undefined : await careReportById(ctx.db, id);
    const month = report?.month ?? (await monthIn(ctx, options));
    const opened = report?.reviewer === by ? report.opened_revision : null;
    const previewed = (await findMonth(ctx.db, month))?.previewed_revision;
    const shown =
      options.shown === undefined
        ? Math.max(opened ?? -1, previewed ?? -1)
        : await revisionShown(ctx, month, options.shown);
    if (shown < 0) {
      throw new ActionRefusal(
        'not_previewed',
        `Nothing was released. Look at the drafts first, with "ct-scan care preview --month ${month}".`,
      );
    }
    const { released, changed } =
      id === undefined
        ? await releaseReady(ctx, month, { by, shown })
        : await releaseOne(ctx, id, { by, shown }).then(() => ({ released: [id], changed: [] }));
    const { counts } = await listMonth(ctx, await drafted(ctx, month), { limit: 1 });
    output(options, { month, released, changed, counts }, () =>
      [
        `Released for ${month}: ${released.length}. The running service mails them.`,
        ...(changed.length > 0
          ? [`Not released, because they have changed since the preview: ${changed.join(', ')}.`]
          : []),
        ...nextSteps({ month, counts }),
      ].join('\n'),
    );
    if (changed.length > 0) process.exitCode = EXIT.needsAttention;
  });
}

async function sendUnsent(ctx: Context, options: Which): Promise<void> {
  const { month } = await drafted(ctx, await monthIn(ctx, options));
  const count = await resendUnsent(ctx, month);
  output(
    options,
    { month, count },
    () => `Queued again: ${count}. Mail that may have left goes again only with --report ID.`,
  );
}

/** Each copy that failed or is in doubt or, if none is, the signer's. */
async function sendAgain(ctx: Context, id: number, options: OutputOptions): Promise<void> {
  const [{ copies } = { copies: [] }] = await viewsOf(ctx, [await careReportById(ctx.db, id)]);
  const troubled = copies.filter(({ state }) => state === 'failed' || state === 'unknown');
  const chosen = troubled.length > 0 ? troubled : copies.filter(({ is_signer }) => is_signer);
  if (chosen.length === 0)
    throw new ActionRefusal('not_resent', `Care report ${id} has not been released.`);
  for (const { mail_id } of chosen) await resendCopy(ctx, id, mail_id);
  const to = chosen.map((copy) => copy.to);
  output(options, { id, to }, () => `The running service mails it again to ${to.join(', ')}.`);
}

export function note(text: string | undefined, options: Which & { file?: string }): Promise<void> {
  return withContext(async (ctx) => {
    if ((text === undefined) === (options.file === undefined))
      throw new OperatorError('Give the note either as text or with --file. "" takes it away.');
    const change = { note: text ?? readTextFile(options.file ?? '', '--file') };
    if (options.report === undefined) await noteMonth(ctx, await monthIn(ctx, options), change);
    else await noteReport(ctx, options.report, change);
    output(options, { saved: true }, () => 'The note is saved. Preview again before you send.');
  });
}

export function skip(id: number, options: OutputOptions & { undo?: boolean }): Promise<void> {
  return withContext(async (ctx) => {
    await skipReport(ctx, id, !options.undo);
    const { status } = await careReportById(ctx.db, id);
    output(options, { id, status }, () => `Care report ${id} is now: ${status}.`);
  });
}

/** By default the last month that is over. */
async function monthIn(ctx: Context, { month }: Which): Promise<string> {
  if (month === undefined) return monthBefore(monthOf(await ctx.clock.shared(ctx.db)));
  const named = careMonthName.safeParse(month.trim().replace(/-(\d)$/, '-0$1')).data;
  if (named === undefined) throw new ActionRefusal('month_invalid', 'Write a month like 2027-03.');
  return named;
}

async function drafted({ db }: Context, month: string): Promise<CareMonthRow> {
  const row = await findMonth(db, month);
  if (row === undefined) throw noSuchMonth(month);
  return row;
}

function describeMonth(month: CareMonth, reports: CareReport[]): string {
  if (reports.length === 0) return `No client had regular checks in ${month.month}.`;
  const [heading = '', ...lines] = table([
    ['ID', 'STATUS', 'CLIENT', 'CHECKS', 'READ', 'UPDATES', 'CLOSED', 'OPEN', 'SITES'],
    ...reports.map(({ id, status, mailbox, checks, read, updates, closed, open, sites }) => [
      ...[id, status, mailbox, checks, read, updates, closed, open],
      sites.join(' '),
    ]),
  ]).split('\n');
  return [
    `Care reports for ${month.month}`,
    ...(month.note === null ? [] : [`Note to all: ${month.note}`]),
    '',
    heading,
    ...reports.flatMap((report, index) => [lines[index], ...remarksOn(report)]),
    '',
    ...nextSteps(month),
  ].join('\n');
}

function remarksOn({ status, holds, note: own, copies }: CareReport): string[] {
  return [
    ...(status === 'released' ? [] : holds).map(({ site, text }) =>
      [site, text].filter(Boolean).join(': '),
    ),
    ...(own === null ? [] : [`Note: ${own}`]),
    ...copies
      .filter(({ state }) => state !== 'accepted')
      .map(({ to, state, fault }) => `The mail to ${to} is ${state}. ${fault ?? ''}`),
  ].map((line) => `    ${line.replace(/\s+/g, ' ').trim()}`);
}

function nextSteps({ month, counts }: Pick<CareMonth, 'month' | 'counts'>): string[] {
  const steps = {
    ready: `Ready: ${counts.ready}. After a preview, "ct-scan care send --month ${month}" releases them.`,
    held: `Held back: ${counts.held}. Use "care send --report ID" or "care skip ID".`,
    review: `Under older terms: ${counts.review}. Read each with "care preview --report ID", and then send it.`,
    failed: `With mail that failed: ${counts.failed}. Use "care send --again".`,
  };
  return (['ready', 'held', 'review', 'failed'] as const)
    .filter((name) => counts[name] > 0)
    .map((name) => steps[name]);
}
