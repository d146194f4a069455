import { isIP } from 'node:net';
import { connect } from 'node:tls';
import { Agent, type Dispatcher, request } from 'undici';
import { BRIDGE_HEADER, bridgeSignature, signSiteCall } from '../../plugin/contract/bridge';
import { randomHex, sha256 } from '../../plugin/contract/hashing';
import { API_PREFIX, HEADER } from '../../plugin/contract/signing';
import { errorCode, errorMessage } from '../../runtime/errors';
import { SECOND } from '../../runtime/time';
import type { Context } from '../../service/platform/context';
import { hasPublicAddress } from '../../service/authorization/intake/activation';
import type { Network } from '../../worker/supervisor/network/network';
import { failed, type Finding, ok, skipped, warning } from './finding';
import type { ClockLeads } from './installation';

const PATIENCE_MS = 15 * SECOND;
const MAX_ANSWER_BYTES = 1024 * 1024;

interface Answer {
  status: number;
  date: number;
  json: { code?: unknown; server_time?: unknown } | null;
}

/** A POST if there is a body. It follows no redirect, as neither the plugin nor the service does. */
async function ask(
  network: Network,
  url: string,
  post?: { headers: Record<string, string>; body: string },
): Promise<Answer> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const dispatcher: Dispatcher = new Agent({
    maxResponseSize: MAX_ANSWER_BYTES,
    connect({ hostname, port, protocol }, done) {
      const host = hostname.replace(/^\[|\]$/g, '');
      const isTls = protocol === 'https:';
      const plain = network.dial(host, Number(port) || (isTls ? 443 : 80));
      const socket = isTls
        ? connect({ socket: plain, host, servername: isIP(host) ? '' : host })
        : plain;
      const fail = (error: Error): void => done(error, null);
      signal.addEventListener('abort', () => socket.destroy(new Error('no answer')));
      socket.once('error', fail).once(isTls ? 'secureConnect' : 'connect', () => {
        done(null, socket.off('error', fail));
      });
    },
  });
  try {
    const answer = await request(url, {
      dispatcher,
      signal,
      method: post ? 'POST' : 'GET',
      ...post,
    });
    const json = (await answer.body.json().catch(() => null)) as Answer['json'];
    return { status: answer.statusCode, date: Date.parse(String(answer.headers.date)), json };
  } catch (error) {
    throw new Error(`${new URL(url).origin}: ${errorMessage(error) || String(errorCode(error))}`, {
      cause: error,
    });
  } finally {
    await dispatcher.destroy();
  }
}

/** Signs a call that is long out of date. Only a holder of our key says so, and it changes nothing. */
export async function checkUrl(
  ctx: Context,
  network: Network,
  leads: ClockLeads,
): Promise<Finding> {
  const path = `${API_PREFIX}/bridge/hello`;
  const call = {
    timestamp: '1000000000',
    nonce: randomHex(32),
    method: 'POST',
    path,
    context: '',
    bodyDigest: sha256('{}'),
  };
  const headers = {
    'content-type': 'application/json',
    [HEADER.timestamp]: call.timestamp,
    [HEADER.nonce]: call.nonce,
    [BRIDGE_HEADER.context]: call.context,
    [HEADER.signature]: bridgeSignature(await ctx.keys.current('bridge'), call),
  };
  const { status, json } = await ask(network, ctx.url + path, { headers, body: '{}' });
  if (json?.code !== 'clock_skew' || typeof json.server_time !== 'number') {
    const who =
      json?.code === 'auth_invalid'
        ? 'another installation of ct-scan'
        : `something else (HTTP ${status})`;
    return failed(
      `${ctx.url} is answered by ${who}.`,
      `Correct the setting url, or have the proxy pass ${API_PREFIX}/ to this service.`,
    );
  }
  leads.set('the service', json.server_time * SECOND - ctx.clock.local());
  if (hasPublicAddress(ctx) && ctx.url.startsWith('http:'))
    return warning(
      `${ctx.url} is not HTTPS.`,
      'Unless that network is private, put a proxy that ends TLS in front.',
    );
  if (hasPublicAddress(ctx) && ctx.config.trusted_proxies.length === 0)
    return warning(
      'No proxy is trusted, so all visitors share one quota.',
      'Name the proxy in trusted_proxies.',
    );
  return ok(`${ctx.url} leads to this installation.`);
}

export async function checkWordPress(
  ctx: Context,
  network: Network,
  leads: ClockLeads,
): Promise<Finding> {
  if (ctx.current.wordpress === null) return skipped('No site is connected.');
  const { pagesUrl, mailUrl } = ctx.current.wordpress;
  const { origin } = new URL(pagesUrl);
  // The site can show this page only by calling the service with a valid key.
  const page = await ask(network, `${pagesUrl}/scanner`);
  if (!Number.isNaN(page.date)) leads.set('WordPress', page.date - ctx.clock.local());
  if (page.status !== 200) {
    return failed(
      `${origin} answers HTTP ${page.status} for a customer’s page.`,
      'See that the plugin is active, and open its Connection page, which names the cause. "ct-scan connect wordpress" prints the current key.',
    );
  }
  const refusal = mailUrl === null ? null : await mailRefusal(ctx, network, mailUrl);
  return refusal === null
    ? ok(`${origin} reaches the service${mailUrl === null ? '' : ', and takes its mail'}.`)
    : failed(
        `${origin} refuses the service’s mail: ${refusal}.`,
        'Allow mail on the plugin’s Connection page, and let the REST route ct-scan/v1/mail through any firewall plugin.',
      );
}

/** Posts an empty mail. A site that would send a real one calls it invalid. */
async function mailRefusal(ctx: Context, network: Network, url: string): Promise<string | null> {
  let refusal = 'there is no valid bridge key';
  await ctx.keys.refresh();
  for (const key of [...ctx.keys.valid.bridge]) {
    const body = '{}';
    const headers = signSiteCall(key, 'mail', body, ctx.clock.local());
    const { status, json } = await ask(network, url, { headers, body });
    if (json?.code === 'mail_invalid') return null;
    refusal = typeof json?.code === 'string' ? json.code.slice(0, 100) : `HTTP ${status}`;
    if (json?.code !== 'auth_invalid') break;
  }
  return refusal;
}
