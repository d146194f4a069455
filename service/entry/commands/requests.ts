import { type RequestDetail, type State, STATES } from '../../../plugin/contract/requests';
import { OperatorError } from '../../../runtime/errors';
import { output, type OutputOptions, table } from '../../../runtime/terminal';
import { type ActorOptions, operatorName, withContext } from './context';
import { reviewAuthority } from '../../results/review/authority-review';
import { revokeRequest } from '../../authorization/requests/cancel';
import { requests } from '../../platform/tables/requests';
import { sweepAllTimers } from '../../authorization/requests/timers';
import { currentDetail } from '../views/request';
import { SUMMARY_COLUMNS, summaryOf } from '../../authorization/requests/summary';
import { withRequest } from '../../authorization/requests/with-request';
import { withNews } from '../../authorization/requests/list';
import { catchUp, catchUpBriefly } from '../../results/sites/catch-up';
import { withWorstFindings, worstCells } from '../../results/sites/worst';
import { recordsOf } from '../../../core/advisories/attribution';
import { recordSections } from './feed-records';

const TABLE_ROWS = 50;

export interface ListOptions extends OutputOptions {
  state?: string;
  needsPerson?: boolean;
  limit?: number;
}

export function list(options: ListOptions): Promise<void> {
  return withContext(async (ctx) => {
    const query = requests(ctx.db).orderBy('id', 'desc');
    if (options.state !== undefined) void query.where({ state: parseState(options.state) });
    if (options.needsPerson) {
      const news = withNews(ctx.db).select('id');
      void query.where((any) => void any.where({ stage: 'review' }).orWhereIn('id', news));
    }
    // A script gets everything unless it asks otherwise. One more row shows whether there are more.
    const limit = options.limit ?? (options.json ? undefined : TABLE_ROWS);
    if (limit !== undefined) void query.limit(limit + 1);
    await sweepAllTimers(ctx);
    await (options.needsPerson ? catchUp(ctx) : catchUpBriefly(ctx));
    const rows = await query.select(...SUMMARY_COLUMNS);
    const shown = await withWorstFindings(ctx, rows.slice(0, limit).map(summaryOf));
    output(options, shown, () => {
      if (shown.length === 0) return 'No requests.';
      const lines = table([
        ['ID', 'STATE', 'TARGET', 'CONTACT', 'CREATED', 'WORST FINDING', 'REASON'],
        ...shown.map((row) => [
          row.id,
          row.state,
          row.target,
          row.contact_email,
          row.created_at,
          Object.values(worstCells(row)).filter(Boolean).join(' ') || null,
          row.error_code,
        ]),
      ]);
      return rows.length > shown.length
        ? `${lines}\nThere are older ones: raise --limit to see them.`
        : lines;
    });
  });
}

export function show(id: number, options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    const request = await currentDetail(ctx, id);
    output(options, request, () => describe(request));
  });
}

export function authorize(
  id: number,
  options: OutputOptions & ActorOptions & { evidence: string },
): Promise<void> {
  return withContext(async (ctx) => {
    const review = { evidence: options.evidence, reviewer: operatorName(options) };
    await withRequest(ctx, id, (locked) => reviewAuthority(locked, review));
    const request = await currentDetail(ctx, id);
    output(
      options,
      request,
      () => `Request ${id} is authorized: ${request.target} will be scanned.`,
    );
  });
}

export function revoke(id: number, options: OutputOptions & ActorOptions): Promise<void> {
  return withContext(async (ctx) => {
    await revokeRequest(ctx, id, operatorName(options));
    const request = await currentDetail(ctx, id);
    output(
      options,
      request,
      () => `Request ${id} is revoked: it gets no further traffic and no further report.`,
    );
  });
}

function parseState(text: string): State {
  const state = STATES.find((known) => known === text.trim().toLowerCase().replace(/[ -]/g, '_'));
  if (state === undefined) throw new OperatorError(`--state must be one of: ${STATES.join(', ')}.`);
  return state;
}

function describe(request: RequestDetail): string {
  const { acceptance, control, result, obstacle, report, retention } = request;
  const joined = (...parts: (string | null | undefined)[]): string | null =>
    parts.filter(Boolean).join(', ') || null;
  const unproven = control.required
    ? `not proven, ${control.attempts} checks used`
    : 'not required';
  const overview = table([
    ['Request', request.id],
    ['State', joined(request.state, request.error_code)],
    ['Target', request.target],
    ['Contact', `${request.contact_name} <${request.contact_email}>`],
    [
      'Signed',
      joined(
        acceptance.accepted_at,
        acceptance.signature,
        `terms ${acceptance.terms_version}`,
        acceptance.language,
      ),
    ],
    ['Confirmed', request.confirmed_at],
    [
      'Control',
      control.verified_at
        ? joined(control.verified_at, control.method)
        : joined(unproven, control.last_miss?.reason),
    ],
    ['Expires', request.expires_at],
    ['Revoked', request.revoked_at],
    ['Profile', request.profile],
    ['PHP2Shell', request.verdict],
    ['Server', joined(result?.server, result?.powered_by)],
    ['Obstacle', joined(obstacle?.reason, obstacle?.detail)],
    ['Reviewed', joined(report?.reviewed_at, report?.reviewer)],
    ['Delivered', report?.delivered_at],
    ['Held until', request.hold?.status === 'active' ? request.hold.expires_at : null],
    ['Retention', retention.explanation],
    ['Findings go', retention.findings_until],
    ['Findings went', retention.findings_cleared_at],
    ['Evidence goes', retention.evidence_until],
  ]);
  const mail = table([
    ['MAIL', 'STATE', 'HANDED OVER', 'FAULT'],
    ...request.mail.map((row) => [row.kind, row.state, row.handed_at, row.fault]),
  ]);
  const events = table([
    ['TIME', 'EVENT', 'DETAIL'],
    ...request.events.map(({ at, kind, detail }) => [
      at,
      kind,
      Object.entries(detail)
        .map(([name, value]) => `${name}=${String(value)}`)
        .join(' '),
    ]),
  ]);
  const findings = request.findings.map(({ severity, id, evidence }) => [severity, id, evidence]);
  const found =
    findings.length > 0 ? [table([['SEVERITY', 'FINDING', 'EVIDENCE'], ...findings])] : [];
  const records = recordSections(recordsOf(request.findings), request.attribution);
  return [overview, ...found, ...records, mail, events].join('\n\n');
}
