import { canonicalHash, randomHex } from '../../../plugin/contract/hashing';
import type { ImportPreview, ImportRow, ImportTerms } from '../../../plugin/contract/invitations';
import { PROFILES } from '../../../plugin/contract/profiles';
import { DAY } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { exclusively } from '../../platform/db/exclusive';
import { readFacts } from '../../platform/db/installation';
import { transact, type Transaction } from '../../platform/context/transaction';
import { mailboxOf } from '../../../core/mailbox';
import { demandCurrent } from '../../platform/journal/guard';
import { transportKind } from '../../platform/outbox/deliver';
import { addEachMail } from '../../platform/outbox/outbox';
import { inChunks } from '../../../runtime/lists';
import { paced } from '../../../runtime/paced';
import { isEnabled } from '../queue/kill-switch';
import { ActionRefusal } from '../../platform/refusal';
import { type ClientList, readClientList } from './client-list';
import { changeLanguages } from './languages';
import { type Client, type Plan, planInvitations } from './plan';
import { invitations, invitedSites } from '../../platform/tables/invitations';
import { journalNow } from '../../platform/journal/record';
import { noteClients } from '../clients/record';
import { phrased } from '../../platform/language/phrased';

const ROWS_AT_ONCE = 200;
/** For one whose mail never leaves. */
const UNSENT_KEPT_MS = 365 * DAY;

/** Writes nothing, and contacts no site. */
export async function previewInvitations(ctx: Context, list: ClientList): Promise<ImportPreview> {
  await demandInvitable(ctx);
  return shown(ctx, await planInvitations({ ctx, db: ctx.db }, list), list);
}

/** Invites all the ready rows or none. With a `plan`, only if they are the ones that were previewed. */
export async function inviteListed(
  ctx: Context,
  list: ClientList,
  plan: string | undefined,
  by: string,
): Promise<ImportPreview> {
  await demandInvitable(ctx);
  let planned: Plan | undefined;
  // Two imports at once would each find the other's clients uninvited.
  await exclusively(ctx.db, { name: 'invitations', waitSeconds: 30 }, async () => {
    planned = await transact(ctx, async (tx) => {
      const fresh = await planInvitations(tx, list);
      if (plan !== undefined && plan !== planOf(fresh)) {
        throw new ActionRefusal('stale', phrased('list.invitations_no_longer'));
      }
      for await (const some of paced(inChunks(fresh.clients, ROWS_AT_ONCE)))
        await invite(tx, some, by);
      await changeLanguages(tx, fresh.languages);
      return fresh;
    });
  });
  if (planned === undefined) throw new ActionRefusal('stale', phrased('list.another_import_under'));
  ctx.log.info({ invitations: planned.clients.length }, 'clients imported');
  return shown(ctx, planned, list);
}

export async function previewImport(
  ctx: Context,
  file: Uint8Array,
  terms: ImportTerms,
): Promise<ImportPreview> {
  return previewInvitations(ctx, await readClientList(file, terms, ctx.languages.operator.say));
}

export async function sendInvitations(
  ctx: Context,
  file: Uint8Array,
  { plan, ...terms }: ImportTerms & { plan?: string | undefined },
  by: string,
): Promise<ImportPreview> {
  return inviteListed(ctx, await readClientList(file, terms, ctx.languages.operator.say), plan, by);
}

async function demandInvitable(ctx: Context): Promise<void> {
  // A restored database may lack a refusal.
  await demandCurrent(ctx);
  if (PROFILES[ctx.config.profile].allowsSeries) return;
  throw new ActionRefusal(
    'profile_unsuitable',
    phrased('list.invitations_regular_checks', { profile: ctx.config.profile }),
  );
}

async function invite(tx: Transaction, some: Client[], by: string): Promise<void> {
  const { ctx, db } = tx;
  const now = await ctx.clock.shared(db);
  await noteClients(db, some, now);
  const fresh = new Map(some.filter(isMailed).map((client) => [randomHex(32), client]));
  const ids = new Map(some.map((client) => [client, client.joins ?? 0]));
  if (fresh.size > 0) {
    await invitations(db).insert(
      [...fresh].map(([identity, { key, email, name }]) => ({
        identity,
        state: 'open' as const,
        contact_name: name,
        contact_email: email,
        mailbox: mailboxOf(email),
        contact_key: key,
        invited_by: by,
        created_at: now,
        kept_until: now + UNSENT_KEPT_MS,
      })),
    );
    const stored = await invitations(db)
      .whereIn('identity', [...fresh.keys()])
      .orderBy('id')
      .select('id', 'identity');
    for (const { id, identity } of stored) ids.set(fresh.get(identity) as Client, id);
    const mail = stored.map(({ id }) => ({ invitation_id: id, kind: 'invitation' as const }));
    await addEachMail(tx, mail, now);
  }
  const sites = [...ids].flatMap(([client, id]) =>
    client.sites.map((site) => ({ ...site, invitation_id: id })),
  );
  for (const rows of inChunks(sites, ROWS_AT_ONCE)) await invitedSites(db).insert(rows);
  await journalNow(tx, 'made', null, { what: 'invitations' });
}

function isMailed({ joins }: Client): boolean {
  return joins === null;
}

function planOf({ clients, languages }: Plan): string {
  return canonicalHash([...clients, ...languages].map((each) => JSON.stringify(each)));
}

async function shown(
  ctx: Context,
  plan: Plan,
  { notes, sheets }: ClientList,
): Promise<ImportPreview> {
  const { rows, clients, languages, notes: remarks } = plan;
  const count = (verdict: ImportRow['verdict']): number =>
    rows.filter((row) => row.verdict === verdict).length;
  const mails = clients.filter(isMailed).length;
  return {
    rows,
    counts: {
      ready: count('ready'),
      skipped: count('skipped'),
      invalid: count('invalid'),
      clients: mails,
      joining: clients.flatMap((client) => (isMailed(client) ? [] : client.sites)).length,
      languages: languages.length,
    },
    notes: [...notes, ...remarks, ...(mails > 0 ? await mailNotes(ctx, mails) : [])],
    plan: planOf(plan),
    sheets,
  };
}

async function mailNotes(ctx: Context, mails: number): Promise<string[]> {
  const { say } = ctx.languages.operator;
  const limit = ctx.config.invitation_hourly_limit;
  const isLocal =
    transportKind(ctx) === 'local' && (await readFacts(ctx.db)).mail_transport !== 'smtp';
  return [
    mails > limit &&
      say('list.at_most_invitations', { limit, hours: Math.ceil(mails / limit) - 1 }),
    isLocal && say('list.no_mail_server'),
    !(await isEnabled(ctx)) && say('list.service_paused_invitations'),
  ].filter((note) => note !== false);
}
