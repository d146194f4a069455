import { SHIPPED_RULES } from '../../../core/policy';
import type { AdminAnswer, AdminInput } from '../../../plugin/contract/admin-routes';
import { OperatorError } from '../../../runtime/errors';
import { output, type OutputOptions, table } from '../../../runtime/terminal';
import type { Context } from '../../platform/context';
import { currentPolicy } from '../../results/policy/current';
import { changePolicy, showPolicy } from '../../results/policy/manage';
import { type ActorOptions, operatorName, withContext } from './context';

type Policy = AdminAnswer<'showPolicy'>;
type Change = AdminInput<'changePolicy'>;
type ChangeOptions = OutputOptions & ActorOptions & Pick<Change, 'reason' | 'revision'>;

export function list(options: OutputOptions & { all?: boolean }): Promise<void> {
  return withContext(async (ctx) => {
    const policy = await showPolicy(ctx);
    output(options, policy, () => describe(policy, options.all));
  });
}

export function history(options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    const changes = (await showPolicy(ctx)).history;
    output(options, changes, () =>
      changes.length === 0
        ? 'Nobody has changed the policy.'
        : table([
            ['WHEN', 'BY', 'CHECK', 'RATING', 'REASON'],
            ...changes.map(({ at, by, check, rating, reason }) => [at, by, check, rating, reason]),
          ]),
    );
  });
}

export function set(
  checks: string[],
  options: ChangeOptions & Pick<Change, 'rating'>,
): Promise<void> {
  return withContext((ctx) => change(ctx, checks, options.rating, options));
}

export function reset(
  checks: string[],
  options: ChangeOptions & { all?: boolean; own?: boolean },
): Promise<void> {
  if (checks.length > 0 === Boolean(options.all))
    throw new OperatorError('Name the checks to reset, or add --all.');
  return withContext(async (ctx) => {
    const { changes } = await currentPolicy(ctx.db);
    const named = options.all ? [...SHIPPED_RULES.keys(), ...changes.keys()] : checks;
    await change(ctx, named, options.own ? 'own' : 'shipped', options);
  });
}

async function change(
  ctx: Context,
  checks: string[],
  rating: Change['rating'],
  options: ChangeOptions,
): Promise<void> {
  const { reason, revision } = options;
  await changePolicy(ctx, { checks, rating, reason, revision }, operatorName(options));
  const policy = await showPolicy(ctx);
  output(options, policy, () => describe(policy));
}

function describe({ checks, revision }: Policy, all = false): string {
  const shown = checks.filter(({ rating, changed }) => all || rating !== null || changed !== null);
  const rows = shown.map(({ id, locked, rating, up_to, changed, reason }) => [
    id,
    locked ? 'locked' : (rating ?? 'own') + (up_to ? ` (if ${up_to} or less)` : ''),
    changed ? `${changed.by}, ${changed.at.slice(0, 10)}` : 'as shipped',
    reason,
  ]);
  return [
    table([['CHECK', 'RATING', 'CHANGED', 'REASON'], ...rows]),
    `Revision ${revision}. What a check rates critical stays critical.`,
  ].join('\n');
}
