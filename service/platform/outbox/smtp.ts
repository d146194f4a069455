import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { parseConnectionUrl } from 'nodemailer/lib/shared';
import SMTPConnection from 'nodemailer/lib/smtp-connection';
import { parse } from 'tldts';
import { isLoopbackUrl } from '../../../runtime/config';
import { errorMessage } from '../../../runtime/errors';
import { SECOND } from '../../../runtime/time';
import type { Context } from '../context';
import { classify } from './classify';
import { toMime, type Transport } from './transport';

type Auth = ReturnType<typeof parseConnectionUrl>['auth'];

/** Left alone, nodemailer greets as [127.0.0.1] on a host whose name has no dot. Google's relay refuses that. */
export function greetingName({ config, url, current }: Context, machine = hostname()): string {
  const hosts = [url, current.wordpress?.pagesUrl].map((each) => each && new URL(each).hostname);
  const names = [machine, hosts[0], config.mail_from?.split('@')[1], hosts[1]].filter(
    (name): name is string => /^[a-z\d-]+(\.[a-z\d-]+)+$/i.test(name ?? '') && !isIP(name ?? ''),
  );
  return names.find((name) => parse(name).isIcann) ?? names[0] ?? 'ct-scan.localdomain';
}

export function smtpSettings(
  ctx: Context,
  url: string,
): {
  auth: Auth;
  options: SMTPConnection.Options;
} {
  const { auth, ...given } = parseConnectionUrl(url);
  const isLocal = isLoopbackUrl(url);
  const options = {
    name: greetingName(ctx),
    connectionTimeout: 15 * SECOND,
    greetingTimeout: 15 * SECOND,
    socketTimeout: 60 * SECOND,
    // A password never crosses a network in the clear. A relay on this machine needs no certificate.
    requireTLS: auth !== undefined && !isLocal,
    ...(isLocal && { tls: { rejectUnauthorized: false } }),
    ...given,
  };
  return { auth, options };
}

/** Greets the server, logs in, and then runs `send`. Rejects as soon as the connection breaks. */
export async function converse(
  connection: SMTPConnection,
  auth: Auth,
  send?: () => Promise<unknown>,
): Promise<void> {
  const broken = new Promise<never>((_resolve, reject) => {
    // What it said before hanging up arrives a moment later, and is the better reason.
    const hungUp = (): void => void setImmediate(reject, new Error('The mail server hung up.'));
    connection.on('error', reject).on('end', hungUp);
  });
  const talk = async (): Promise<void> => {
    await promisify(connection.connect.bind(connection))();
    if (auth) await promisify(connection.login.bind(connection))(auth);
    await send?.();
  };
  await Promise.race([talk(), broken]);
}

/** Drives the connection itself, because only that shows whether a failure came before or after DATA. */
export function smtpTransport(ctx: Context, url: string): Transport {
  const { auth, options } = smtpSettings(ctx, url);
  return async (message) => {
    const raw = await toMime(message);
    const connection = new SMTPConnection(options);
    const data = Readable.from([raw], { objectMode: false });
    const envelope = { from: message.from.address, to: message.to };
    try {
      await converse(connection, auth, () =>
        promisify(connection.send.bind(connection))(envelope, data),
      );
      connection.quit();
      return { outcome: 'accepted' };
    } catch (error) {
      connection.close();
      const { responseCode = 0, command = null, response = null } = error as SmtpError;
      // After a refusal nodemailer reads the message too, only to drain it.
      const mayHaveLeft = responseCode < 400 && data.readableDidRead;
      return classify({ command, reply: response, mayHaveLeft, fault: errorMessage(error) });
    }
  };
}

interface SmtpError {
  responseCode?: number;
  command?: string;
  response?: string;
}
