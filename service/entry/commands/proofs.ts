import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type {
  LeftOut,
  PendingProof,
  ProofChoice,
  ProofFilter,
  ProofFormat,
} from '../../../plugin/contract/admin/proofs';
import { writeDurably } from '../../../runtime/durable-file';
import { errorMessage, OperatorError } from '../../../runtime/errors';
import { EXIT, output, type OutputOptions, printable, table } from '../../../runtime/terminal';
import { SECOND } from '../../../runtime/time';
import { exportProofs } from '../../authorization/control/export';
import { sayHint, saySuspension } from '../../authorization/control/obstacles';
import {
  allPending,
  countPending,
  provenAmong,
  shownPending,
} from '../../authorization/control/pending';
import { lookForProofs } from '../../authorization/control/staff-looks';
import { sitePrefix } from '../../authorization/requests/search';
import type { Context } from '../../platform/context';
import type { StoredHint } from '../../platform/tables/requests';
import { reviewSites } from '../../results/review/authority-review';
import { type ActorOptions, operatorName, withContext } from './context';

type Options = OutputOptions & ProofChoice;

const filterIn = ({ search, source }: Options): ProofFilter => ({ search, source });

/** For a person, beside output that may go to a file. */
function remark(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

async function pending(ctx: Context, filter: ProofFilter): Promise<PendingProof[]> {
  return (await allPending(ctx, filter)).map((row) => shownPending(ctx, row));
}

async function choiceIn(ctx: Context, options: Options): Promise<ProofChoice> {
  const { also = [] } = options;
  const matching = also.length > 0 ? await pending(ctx, filterIn(options)) : [];
  const unknown = also.find((named) => !matching.some(({ id }) => id === named));
  if (unknown !== undefined)
    throw new OperatorError(
      `Request ${unknown} is not among these pending proofs. See "ct-scan proofs list".`,
    );
  return { ...filterIn(options), also };
}

function reasonOf(ctx: Context, proof: PendingProof): string | null {
  const { say } = ctx.languages.operator;
  const { suspension, changed_name_servers, miss, looking } = proof;
  if (looking) return 'It is being looked for.';
  const reasons = [
    suspension && saySuspension(say, suspension, changed_name_servers.join(' ')),
    miss && sayHint(say, miss as StoredHint),
  ];
  return reasons.filter(Boolean).join(' ') || null;
}

function linesOf(heading: string, sites: Pick<LeftOut, 'id' | 'site' | 'message'>[]): string[] {
  const rows = sites.map(({ id, site, message }) => [`  ${id}`, site, message]);
  return rows.length === 0 ? [] : [heading, table(rows)];
}

export function list(options: Options): Promise<void> {
  return withContext(async (ctx) => {
    const proofs = await pending(ctx, filterIn(options));
    output(options, proofs, () =>
      proofs.length === 0
        ? 'No proof is pending.'
        : table([
            ['ID', 'SITE', 'SIGNER', 'SIGNED BY', 'PROOF', 'REASON'],
            ...proofs.map((proof) => {
              const { id, site, contact_email, source, kind } = proof;
              return [id, site, contact_email, source, kind, reasonOf(ctx, proof)];
            }),
          ]),
    );
  });
}

export function save(
  options: Options & { format: ProofFormat; out?: string; force?: boolean },
): Promise<void> {
  return withContext(async (ctx) => {
    const { format } = options;
    const { say } = ctx.languages.operator;
    const exported = await exportProofs(ctx, { ...(await choiceIn(ctx, options)), format }, say);
    const { name, content, proofs, left_out } = exported;
    const file = options.out ?? (typeof content === 'string' || options.json ? null : name);
    if (file !== null) await saveAs(file, content, options);
    if (options.json) {
      const text = typeof content === 'string' ? content : null;
      output(options, { format, file, text, proofs, left_out }, String);
      return;
    }
    if (file === null) process.stdout.write(content);
    remark(
      [
        file === null
          ? `Pending proofs: ${proofs.length}.`
          : `Proofs saved in ${file}: ${proofs.length}.`,
        ...linesOf('Left out:', left_out),
        ...(left_out.some(({ code }) => code === 'not_invited')
          ? ['To vouch for such a signer, find them in "ct-scan proofs list" and add --also ID.']
          : []),
      ].join('\n'),
    );
  });
}

async function saveAs(
  file: string,
  content: string | Buffer,
  { force }: { force?: boolean },
): Promise<void> {
  // It may be the zone itself.
  if (!force && existsSync(file))
    throw new OperatorError(`${file} exists. Name another file with --out, or add --force.`);
  await writeDurably(file, content).catch((error: unknown) => {
    throw new OperatorError(`Cannot save the proofs as ${file}: ${errorMessage(error)}`);
  });
}

export function look(
  options: Options & ActorOptions & { files?: boolean; wait: number },
): Promise<void> {
  return withContext(async (ctx) => {
    const filter = await choiceIn(ctx, options);
    const method = options.files ? 'https_file' : 'dns_txt';
    const before = await pending(ctx, filter);
    const asked = new Set<number>();
    const left_out: LeftOut[] = [];
    let cursor: string | undefined;
    do {
      const input = { ...filter, method, cursor } as const;
      const some = await lookForProofs(
        ctx,
        input,
        operatorName(options),
        ctx.languages.operator.say,
      );
      for (const id of some.asked) asked.add(id);
      left_out.push(...some.left_out);
      cursor = some.next_cursor ?? undefined;
    } while (cursor !== undefined);

    await waitForLooks(ctx, options);
    const still = (await pending(ctx, filter)).filter(({ id }) => asked.has(id));
    const proven = await provenAmong(ctx.db, [...asked]);
    const found = before.filter(({ id }) => proven.has(id)).map(({ id, site }) => ({ id, site }));
    const told = (looking: boolean): LeftOut[] =>
      still
        .filter((proof) => proof.looking === looking)
        .map((proof) => ({
          id: proof.id,
          site: proof.site,
          code: looking ? 'looking' : (proof.miss?.reason ?? 'check_failed'),
          message: reasonOf(ctx, proof) ?? '',
        }));
    const [not_found, waiting] = [told(false), told(true)];
    output(options, { found, not_found, waiting, left_out }, () =>
      [
        before.length === 0 ? 'No proof is pending.' : `Found ${found.length} of ${before.length}.`,
        ...linesOf('Not found:', not_found),
        ...linesOf('Not looked for:', left_out),
        ...(waiting.length > 0
          ? [
              `Waiting for a worker: ${waiting.length}. "ct-scan proofs list" shows what comes of them.`,
            ]
          : []),
      ].join('\n'),
    );
    if (found.length < before.length) process.exitCode = EXIT.needsAttention;
  });
}

/** Gives up once no look has ended for `wait` seconds. */
async function waitForLooks(ctx: Context, options: Options & { wait: number }): Promise<void> {
  let [last, giveUpAt] = [Infinity, 0];
  for (;;) {
    const { looking } = await countPending(ctx, filterIn(options));
    if (looking === 0) return;
    if (looking < last) {
      [last, giveUpAt] = [looking, performance.now() + options.wait * SECOND];
      if (!options.json) remark(`Still to look for: ${looking}`);
    }
    if (performance.now() >= giveUpAt) return;
    await sleep(SECOND);
  }
}

export function review(
  typed: string[],
  options: Options & ActorOptions & { evidence: string; invited?: boolean },
): Promise<void> {
  return withContext(async (ctx) => {
    if (typed.length === 0 && !options.invited)
      throw new OperatorError('Name the sites, or add --invited for all that you invited.');
    const proofs = await pending(ctx, filterIn(options));
    const named = typed.map((each) => oneProof(proofs, each));
    const swept = proofs.filter(
      (proof) => options.invited && proof.source === 'invitation' && !named.includes(proof),
    );
    const { reviewed, left_out } = await reviewSites(
      ctx,
      [...named, ...swept.filter(({ suspension }) => !suspension)].map(({ id }) => id),
      { evidence: options.evidence, reviewer: operatorName(options) },
    );
    // Such a site may have changed hands.
    for (const proof of swept) {
      const { id, site, suspension: code } = proof;
      const message = `${reasonOf(ctx, proof) ?? ''} Name it to review it again.`;
      if (code) left_out.push({ id, site, code, message });
    }
    output(options, { reviewed, left_out }, () =>
      [`Sites authorized: ${reviewed.length}.`, ...linesOf('Not authorized:', left_out)].join('\n'),
    );
    if (left_out.length > 0) process.exitCode = EXIT.needsAttention;
  });
}

/** A review vouches for a signer, so a site's name does not stand for one that the agency never chose. */
function oneProof(proofs: PendingProof[], typed: string): PendingProof {
  const name = typed.trim().toLowerCase();
  const byId = proofs.find(({ id }) => [`${id}`, `#${id}`].includes(name));
  if (byId) return byId;
  const site = sitePrefix(name);
  const fitting = proofs.filter((proof) => proof.site === site);
  const [first] = fitting;
  if (first === undefined)
    throw new OperatorError(
      `No proof of “${typed}” is pending, so nothing was recorded. See "ct-scan proofs list".`,
    );
  if (fitting.length === 1 && first.source === 'invitation') return first;
  const signers = fitting.map(({ id, contact_email }) => `${id} for ${contact_email}`).join(', ');
  throw new OperatorError(
    `${site} was signed for on the public form or more than once, so nothing was recorded. Give the ID of the signer whom you vouch for: ${signers}.`,
  );
}
