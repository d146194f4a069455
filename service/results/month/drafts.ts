import { setImmediate as giveWay } from 'node:timers/promises';
import type { Knex } from 'knex';
import { unicodeHost } from '../../../core/readable-host';
import type { CareGlance, CareHold, CareStatus } from '../../../plugin/contract/care';
import { sha256 } from '../../../plugin/contract/hashing';
import { inChunks } from '../../../runtime/lists';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import type { Language } from '../../platform/language/languages';
import {
  careLogos,
  type CareReportRow,
  careReports,
  careReportSites,
} from '../../platform/tables/care';
import type { CareDocument } from '../../platform/tables/care-document';
import { clients } from '../../platform/tables/clients';
import { toJson } from '../../platform/tables/columns';
import { holds } from '../../platform/tables/holds';
import { requests } from '../../platform/tables/requests';
import { composeCare } from '../care/compose';
import { totalsOf } from '../care/totals';
import { doubtsOf } from './doubts';
import { currentLogo, type StoredLogo } from './keeping';
import { findMonth, lockMonth, nextRevision } from './months';
import { type Covered, mailboxesIn, type Scope, scopesOf } from './scopes';

/** Few enough that neither composing nor storing them keeps a Stop waiting. */
export const CLIENTS_AT_ONCE = 25;

type Known = Pick<CareReportRow, 'id' | 'identity' | 'status' | 'hash'>;
type Content = Pick<
  CareReportRow,
  'status' | 'hash' | 'logo_hash' | 'words' | 'series' | 'holds' | 'glance' | 'body'
>;
type Draft = Scope & { content: Content };

export function statusOf(isJoint: boolean, isHeld: boolean): CareStatus {
  if (!isJoint) return 'review';
  return isHeld ? 'held' : 'ready';
}

/** Gives every client of the month a draft that is up to date. False if it was `stopped` before the last. */
export async function refreshMonth(
  ctx: Context,
  month: string,
  stopped?: AbortSignal,
): Promise<boolean> {
  const drafted = await careReports(ctx.db)
    .where({ month })
    .whereIn('status', ['held', 'review', 'ready', 'skipped'])
    .pluck('mailbox');
  const mailboxes = [...new Set([...drafted, ...(await mailboxesIn(ctx.db, month))])].sort();
  // It needs no rests: composing, which is most of it, holds no lock and lets other requests in.
  for (const [turn, some] of inChunks(mailboxes, CLIENTS_AT_ONCE).entries()) {
    if (turn > 0 && stopped?.aborted) return false;
    await giveWay();
    await refreshDrafts(ctx, month, some);
  }
  return true;
}

/** Composes these clients' unreleased reports afresh. Only one that differs gets a new revision. */
export async function refreshDrafts(
  ctx: Context,
  month: string,
  mailboxes: string[],
): Promise<void> {
  const { db } = ctx;
  const known = await knownOf(db, month, mailboxes);
  const scopes = await scopesOf(ctx, month, mailboxes);
  // In an earlier month, a report that is missing has had its time.
  const mayAdd =
    (await findMonth(db))?.month === month || (await findMonth(db, month))?.drafted_at === null;
  const open = scopes.filter(({ identity }) =>
    known.has(identity) ? known.get(identity)?.status !== 'released' : mayAdd,
  );
  const logo = await currentLogo(ctx);
  const changed = (await compose(ctx, month, open, logo)).filter(
    ({ identity, content }) => known.get(identity)?.hash !== content.hash,
  );
  const wanted = new Set(scopes.map(({ identity }) => identity));
  const needless = [...known.values()].filter(
    ({ identity, status }) => status !== 'released' && !wanted.has(identity),
  );
  if (changed.length + needless.length === 0) return;
  await transact(ctx, async (tx) => {
    if (logo) await careLogos(tx.db).insert(logo).onConflict('hash').ignore();
    await store(tx.db, month, changed, needless);
  });
}

async function knownOf(db: Knex, month: string, mailboxes: string[]): Promise<Map<string, Known>> {
  const rows = await careReports(db)
    .where({ month })
    .whereIn('mailbox', mailboxes)
    .select('id', 'identity', 'status', 'hash');
  return new Map(rows.map((row) => [row.identity, row]));
}

async function compose(
  ctx: Context,
  month: string,
  scopes: Scope[],
  logo: StoredLogo | undefined,
): Promise<Draft[]> {
  if (scopes.length === 0) return [];
  const { db, languages } = ctx;
  const mailboxes = scopes.map(({ mailbox }) => mailbox);
  const rows = await clients(db).whereIn('mailbox', mailboxes);
  const byMailbox = new Map(rows.map((row) => [row.mailbox, row]));
  const asked = scopes.map((scope) => ({
    ...scope,
    name: byMailbox.get(scope.mailbox)?.contact_name ?? '',
    language: languages.match(byMailbox.get(scope.mailbox)?.language) ?? languages.unstated,
    sites: [...new Set(scope.covered.map(({ site }) => site))],
  }));
  const doubtOf = await doubtsOf(db, month, scopes);
  return (await composeCare(ctx, month, asked)).map(({ client, document, holds: own }) => {
    const doubt = doubtOf(client);
    const holdsIn = ({ say }: Language): CareHold[] => [
      ...(doubt ? [{ site: null, reason: doubt, text: say(`month.${doubt}`) }] : []),
      ...own(say),
    ];
    const reasons = holdsIn(languages.english);
    const worded = reasons.length === 0 ? [] : languages.all;
    const series = toJson(client.covered.map(({ series_id }) => series_id));
    const body = toJson(document);
    const content = {
      status: statusOf(client.isJoint, reasons.length > 0),
      hash: sha256(JSON.stringify([series, reasons, logo?.hash, client.name]) + body),
      logo_hash: logo?.hash ?? null,
      words: [client.name, client.mailbox, ...client.sites, ...client.sites.map(unicodeHost)]
        .join(' ')
        .toLowerCase(),
      series,
      holds: toJson(Object.fromEntries(worded.map((each) => [each.tag, holdsIn(each)]))),
      glance: toJson(glanceOf(client.name, document)),
      body,
    };
    return { ...client, content };
  });
}

function glanceOf(name: string, { language, sites }: CareDocument): CareGlance {
  return { name, language, sites: sites.map(({ site }) => site), ...totalsOf(sites) };
}

async function store(db: Knex, month: string, drafts: Draft[], needless: Known[]): Promise<void> {
  const covered = drafts.flatMap((draft) => draft.covered);
  // Locked first, as an erasure does: it then either finds these drafts, or has been seen here.
  const checks = await requests(db)
    .whereIn(
      'id',
      covered.map(({ request_id }) => request_id),
    )
    .forShare()
    .select('id', 'erased_at', 'findings_cleared_at');
  const usable = new Set(
    checks
      .filter((row) => row.erased_at === null && row.findings_cleared_at === null)
      .map(({ id }) => id),
  );
  const erased = checks.filter((row) => row.erased_at !== null).map(({ id }) => id);
  const revision = await nextRevision(db, await lockMonth(db, month));
  const mailboxes = drafts.map(({ mailbox }) => mailbox);
  const known = await knownOf(db, month, mailboxes);
  const held = await heldSeries(db, covered);

  const sites = [];
  for (const { identity, mailbox, isJoint, content, ...draft } of drafts) {
    const earlier = known.get(identity);
    if (earlier?.status === 'released' || earlier?.hash === content.hash) continue;
    const own = draft.covered.filter(({ request_id }) => usable.has(request_id));
    const owner = own.find(({ series_id }) => held.includes(series_id)) ?? own[0];
    if (!owner || draft.covered.some(({ request_id }) => erased.includes(request_id))) {
      if (earlier) needless.push(earlier);
      continue;
    }
    const row = { ...content, revision, request_id: owner.request_id };
    let id = earlier?.id;
    if (id === undefined) {
      const is_joint = isJoint ? 1 : 0;
      [id = 0] = await careReports(db).insert({ ...row, identity, month, mailbox, is_joint });
    } else {
      const status = earlier?.status === 'skipped' ? 'skipped' : row.status;
      await careReports(db)
        .where({ id })
        .update({ ...row, status });
      await careReportSites(db).where({ care_report_id: id }).delete();
    }
    sites.push(...own.map((each) => ({ ...each, care_report_id: id })));
  }
  for (const some of inChunks(sites, 200)) await careReportSites(db).insert(some);
  const gone = needless.map(({ id }) => id);
  await careReports(db).whereIn('id', gone).whereNot({ status: 'released' }).delete();
}

async function heldSeries(db: Knex, covered: Covered[]): Promise<number[]> {
  const ids = covered.map(({ series_id }) => series_id);
  return holds(db)
    .join(requests.table, 'requests.id', 'holds.request_id')
    .whereIn('series_id', ids)
    .whereNull('released_at')
    .pluck<number[]>('series_id');
}
