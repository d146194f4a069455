import { once } from 'node:events';
import SMTPConnection from 'nodemailer/lib/smtp-connection';
import { getDomain } from 'tldts';
import { errorCode, errorMessage } from '../../runtime/errors';
import { SECOND } from '../../runtime/time';
import type { Context } from '../../service/platform/context';
import { isPublic } from '../../service/authorization/intake/activation';
import { transportKind } from '../../service/platform/outbox/deliver';
import { converse, smtpSettings } from '../../service/platform/outbox/smtp';
import type { Network } from '../../worker/supervisor/network/network';
import { failed, type Finding, ok, skipped, warning } from './finding';

const PATIENCE_MS = 10 * SECOND;
const MAX_ALIASES = 8;

/** Logs in to the mail server, and sends nothing. */
export async function checkMail(ctx: Context, network: Network): Promise<Finding> {
  const url = ctx.config.smtp_url;
  if (transportKind(ctx) === 'wordpress')
    return ok('WordPress sends it. "ct-scan mail test" tries that.');
  if (url === undefined) {
    return isPublic(ctx)
      ? failed(
          'It only reaches the local mailbox.',
          'Let WordPress send it (on the plugin’s Connection page), or set smtp_url.',
        )
      : ok('It stays in the local mailbox, which is enough for a trial.');
  }
  const { auth, options } = smtpSettings(ctx, url);
  const { host, port } = new SMTPConnection(options);
  const socket = network.dial(host, port);
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(PATIENCE_MS) });
    const connection = new SMTPConnection({ ...options, connection: socket });
    await converse(connection, auth).finally(() => connection.close());
    return ok(`${host}:${port} answers${auth ? ', and takes the password' : ''}.`);
  } catch (error) {
    const code = errorCode(error);
    return failed(
      `${host}:${port}: ${code === 'ABORT_ERR' ? 'no answer' : errorMessage(error) || String(code)}`,
      code === 'EAUTH'
        ? 'Correct the user and password in smtp_url.'
        : 'Check the host, port and scheme in smtp_url. If this host blocks SMTP, run "ct-scan init --mail wordpress".',
    );
  } finally {
    socket.destroy();
  }
}

/** WordPress chooses its own sender, so there the domain is a guess and a lack only a warning. */
function senderOf(ctx: Context): { domain: string; lacking: typeof failed } | null {
  const { config, url } = ctx;
  const { wordpress } = ctx.current;
  if (!isPublic(ctx) || transportKind(ctx) === 'local') return null;
  if (config.smtp_url === undefined && wordpress)
    return { domain: new URL(wordpress.pagesUrl).hostname.replace(/^www\./, ''), lacking: warning };
  return { domain: config.mail_from?.split('@')[1] ?? new URL(url).hostname, lacking: failed };
}

/** Mail providers often have these records be aliases of their own. */
async function recordsAt({ resolver }: Network, name: string, kind: RegExp): Promise<string[]> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  for (let at = name, aliases = 0; aliases <= MAX_ALIASES; aliases += 1) {
    const { records, cname } = await resolver.txt(at, signal);
    if (cname === null) return records.filter((record) => kind.test(record));
    at = cname;
  }
  throw new Error(`${name} has too many aliases.`);
}

const NO_SENDER = skipped('No mail goes to the public.');

export async function checkSpf(ctx: Context, network: Network): Promise<Finding> {
  const sender = senderOf(ctx);
  if (sender === null) return NO_SENDER;
  const { domain, lacking } = sender;
  const [record, second] = await recordsAt(network, domain, /^v=spf1( |$)/i);
  const fix = `Publish one TXT record at ${domain} that names your mail provider, like "v=spf1 include:PROVIDER ~all".`;
  if (record === undefined) return lacking(`${domain} has no SPF record.`, fix);
  if (second !== undefined)
    return lacking(`${domain} has several SPF records, which voids them all.`, fix);
  if (/^v=spf1 +[-~]all *$/i.test(record))
    return lacking(`The SPF record of ${domain} lets nobody send.`, fix);
  if (/ \+?all( |$)/i.test(record))
    return lacking(`The SPF record of ${domain} lets anybody send.`, fix);
  return ok(`${domain}: ${record}`);
}

export async function checkDmarc(ctx: Context, network: Network): Promise<Finding> {
  const sender = senderOf(ctx);
  if (sender === null) return NO_SENDER;
  const { domain, lacking } = sender;
  const fix = `Publish one TXT record at _dmarc.${domain}, like "v=DMARC1; p=none".`;
  for (const name of new Set([domain, getDomain(domain) ?? domain])) {
    const [record, second] = await recordsAt(network, `_dmarc.${name}`, /^v *= *DMARC1 *(;|$)/);
    if (record === undefined) continue;
    return second === undefined && /; *p *= *(none|quarantine|reject) *(;|$)/i.test(record)
      ? ok(`${name}: ${record}`)
      : lacking(`${name} has several DMARC records, or one without a policy.`, fix);
  }
  return lacking(`${domain} has no DMARC record.`, fix);
}
