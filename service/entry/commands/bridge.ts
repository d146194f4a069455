import { connectionString } from '../../../plugin/contract/bridge';
import { isLoopbackUrl } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { settingsSchema } from '../../../runtime/settings';
import { output, type OutputOptions } from '../../../runtime/terminal';
import { withContext } from './context';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { writeLastingFact } from '../../platform/journal/lasting-facts';

/** The connection string, and what a person is told with it. */
export async function connectionOf(
  ctx: Context,
  url: string,
): Promise<{ connection: string; text: string }> {
  const connection = connectionString(url, await ctx.keys.current('bridge'));
  const caveat = isLoopbackUrl(url)
    ? 'Only a WordPress on this machine can reach that address. For another, add --url.'
    : url.startsWith('http:') && 'That address is not HTTPS, so use it only on a private network.';
  const lines = [
    `The line below holds the bridge key and the address ${url}. Treat it as a password.`,
    caveat,
    'Paste it into the Connection page of ct-scan in WordPress:',
  ];
  return { connection, text: [...lines.filter(Boolean), '', connection].join('\n') };
}

export function connect(options: OutputOptions & { url?: string }): Promise<void> {
  return withContext(async (ctx) => {
    const { data: url } = settingsSchema.shape.url.safeParse(options.url ?? ctx.url);
    if (url === undefined)
      throw new OperatorError('--url: expected an address like https://checks.example.com');
    const { connection, text } = await connectionOf(ctx, url);
    output(options, { connection, url }, () => text);
  });
}

export function disconnect(options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    await transact(ctx, async (tx) => {
      await writeLastingFact(tx, 'wordpress', 'null');
      await writeLastingFact(tx, 'wordpress_sites', '[]');
    });
    output(
      options,
      { connected: false },
      () => `New links lead to ${ctx.url} again, until a site is connected.`,
    );
  });
}
