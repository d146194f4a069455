import type { Capability } from '../../../plugin/contract/bridge';
import { output, type OutputOptions, table } from '../../../runtime/terminal';
import { isoTime } from '../../../runtime/time';
import { checkedName, withContext } from './context';
import { addOperator, findOperator, removeOperator } from '../../ops/operators/operators';
import { operators } from '../../platform/tables/operators';
import { signInUrl } from '../../ops/operators/passes';

export function add(typed: string, options: OutputOptions & { role: Capability }): Promise<void> {
  return withContext(async (ctx) => {
    const { role } = options;
    const name = checkedName(typed);
    const token = await addOperator(ctx, name, role);
    output(
      options,
      { name, role, token },
      () =>
        `${name} may ${role}. Their Bearer token is shown only now:\n\n${token}\n\nFor the admin screens, use "operators link".`,
    );
  });
}

export function link(name: string, options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    const url = await signInUrl(ctx, await findOperator(ctx.db, name));
    output(
      options,
      { url },
      () => `This link signs ${name} in. It works once, within an hour:\n\n${url}`,
    );
  });
}

export function list(options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    const rows = (await operators(ctx.db).orderBy('name')).map(({ name, role, created_at }) => ({
      name,
      role,
      created_at: isoTime(created_at),
    }));
    output(options, rows, () =>
      rows.length === 0
        ? 'No operators.'
        : table([['NAME', 'ROLE', 'ADDED'], ...rows.map((row) => Object.values(row))]),
    );
  });
}

export function remove(name: string, options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    await removeOperator(ctx, name);
    output(
      options,
      { name, removed: true },
      () => `${name} is removed, with their token and sessions.`,
    );
  });
}
