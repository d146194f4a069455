import { createReadStream } from 'node:fs';
import { readableHost } from '../../../core/readable-host';
import { hostOf } from '../../../core/target';
import type {
  ImportPreview,
  ImportTerms,
  Invitation,
  InvitationFilter,
} from '../../../plugin/contract/invitations';
import { errorMessage, OperatorError } from '../../../runtime/errors';
import { EXIT, output, type OutputOptions, table } from '../../../runtime/terminal';
import { type ActorOptions, operatorName, withContext } from './context';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { subjectOf } from '../../compliance/privacy/subject';
import { receiveClientList } from '../../authorization/invitations/list-file';
import { setOptOut } from '../../authorization/invitations/end';
import {
  inviteListed,
  previewImport,
  previewInvitations,
  sendInvitations,
} from '../../authorization/invitations/import';
import { listToMove } from '../../authorization/invitations/move';
import {
  listInvitations,
  resendInvitation,
  withdrawInvitation,
} from '../../authorization/invitations/manage';
import { contactKey } from '../../platform/tables/invitations';
import { offerAgain } from '../../authorization/invitations/offer-again';
import { describeSites } from './clients';

const count = (n: number, thing: string): string => `${n} ${thing}${n === 1 ? '' : 's'}`;

export async function importSites(
  path: string,
  options: OutputOptions & ActorOptions & ImportTerms & { send?: boolean; plan?: string },
): Promise<void> {
  const { frequency, months, sheet, plan, send = false } = options;
  const file = await receiveClientList(path === '-' ? process.stdin : createReadStream(path)).catch(
    (error: unknown) => {
      throw error instanceof OperatorError
        ? error
        : new OperatorError(`The file cannot be read: ${errorMessage(error)}`);
    },
  );
  return withContext(async (ctx) => {
    const result = send
      ? await sendInvitations(ctx, file, { frequency, months, sheet, plan }, operatorName(options))
      : await previewImport(ctx, file, { frequency, months, sheet });
    output(options, { ...result, sent: send }, () => describeImport(result, send));
    if (result.counts.invalid > 0) process.exitCode = EXIT.needsAttention;
  });
}

export function inviteToMove(
  options: OutputOptions & ActorOptions & { send?: boolean; plan?: string },
): Promise<void> {
  const { plan, send = false } = options;
  return withContext(async (ctx) => {
    const list = await listToMove(ctx);
    const result = send
      ? await inviteListed(ctx, list, plan, operatorName(options))
      : await previewInvitations(ctx, list);
    output(options, { ...result, sent: send }, () => describeImport(result, send));
  });
}

function describeImport({ rows, counts, notes }: ImportPreview, sent: boolean): string {
  const ready = rows.filter(({ verdict }) => verdict === 'ready');
  const others = rows.filter(({ verdict }) => verdict !== 'ready');
  const mails = `${count(counts.clients, 'invitation')} for ${count(counts.ready - counts.joining, 'website')}`;
  const added = `${count(counts.joining, 'website')} to invitations that are open`;
  const languages = `the language of ${count(counts.languages, 'client')}`;
  const outcome = (
    sent
      ? [
          counts.clients > 0 &&
            `Queued ${mails}. The running service sends them; see "ct-scan clients list".`,
          counts.joining > 0 && `Added ${added}.`,
          counts.languages > 0 && `Changed ${languages}.`,
        ]
      : [
          'Nothing was sent.',
          counts.clients > 0 && `Add --send to mail ${mails}.`,
          counts.joining > 0 && `With --send, this adds ${added}.`,
          counts.languages > 0 && `With --send, this changes ${languages}.`,
        ]
  )
    .filter(Boolean)
    .join(' ');
  return [
    ready.length > 0 &&
      table([
        ['LINE', 'WEBSITE', 'EMAIL', 'NAME', 'FREQUENCY', 'MONTHS', 'LANGUAGE', 'NOTE'],
        ...ready.map((row) => [
          row.line,
          readableHost(hostOf(row.website)),
          row.email,
          row.name || null,
          row.frequency,
          row.months,
          row.language,
          row.message,
        ]),
      ]),
    others.length > 0 &&
      table([
        ['LINE', 'LEFT OUT', 'WEBSITE', 'EMAIL', 'WHY'],
        ...others.map((row) => [
          row.line,
          row.verdict,
          row.website.slice(0, 60) || null,
          row.email.slice(0, 60) || null,
          row.message,
        ]),
      ]),
    notes.join('\n'),
    `${counts.ready} ready, ${counts.skipped} skipped, ${counts.invalid} invalid. ${counts.ready + counts.languages > 0 ? outcome : 'There is nobody to invite.'}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function list(options: OutputOptions & InvitationFilter): Promise<void> {
  return withContext(async (ctx) => {
    const { state, search, limit = options.json ? Infinity : 50 } = options;
    const all: Invitation[] = [];
    let cursor: number | undefined;
    do {
      const page = await listInvitations(ctx, {
        state,
        search,
        cursor,
        limit: Math.min(limit - all.length, 500),
      });
      all.push(...page.items);
      cursor = page.next_cursor ?? undefined;
    } while (cursor !== undefined && all.length < limit);
    const more = cursor === undefined ? '' : '\nThere are more. Raise --limit, or use --json.';
    output(options, all, () => (all.length === 0 ? 'No invitations.' : describeAll(all) + more));
  });
}

function describeAll(all: Invitation[]): string {
  return table([
    ['ID', 'STATE', 'EMAIL', 'WEBSITES', 'EXPIRES', 'MAIL'],
    ...all.map(({ id, state, email, sites, expires_at, mail }) => [
      id,
      state,
      email,
      describeSites(sites.map(({ target, state }) => ({ site: hostOf(target), state }))),
      state === 'open' || state === 'expired' ? expires_at?.slice(0, 10) : null,
      [mail.state, mail.fault].filter(Boolean).join(': '),
    ]),
  ]);
}

function forEach(
  action: (ctx: Context, id: number) => Promise<Invitation>,
): (ids: number[], options: OutputOptions) => Promise<void> {
  return (ids, options) =>
    withContext(async (ctx) => {
      const done: Invitation[] = [];
      try {
        for (const id of ids) done.push(await action(ctx, id));
      } finally {
        if (done.length > 0) output(options, done, () => describeAll(done));
      }
    });
}

export const resend = forEach(resendInvitation);
export const withdraw = forEach(withdrawInvitation);

export function offer(
  id: number,
  site: string | undefined,
  options: OutputOptions & ActorOptions,
): Promise<void> {
  return withContext(async (ctx) => {
    const result = await offerAgain(ctx, id, site, operatorName(options));
    output(options, { ...result, sent: true }, () => describeImport(result, true));
  });
}

export function allow(email: string, options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    const key = contactKey(ctx, subjectOf(email));
    const lifted = await transact(ctx, (tx) => setOptOut(tx, key, false));
    output(options, { lifted }, () =>
      lifted
        ? 'The refusal is lifted. Preview the file to see what an import would now send.'
        : 'This address has not declined invitations.',
    );
  });
}
