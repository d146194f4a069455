import { Agent, EnvHttpProxyAgent, fetch } from 'undici';
import { version } from '../../../package.json';
import { waitAskedBy } from '../../../runtime/back-off';
import { isLoopbackUrl } from '../../../runtime/config';
import { errorMessage } from '../../../runtime/errors';
import { readUpTo } from '../../../runtime/read-up-to';
import { MINUTE } from '../../../runtime/time';

const SILENCE = { headersTimeout: 2 * MINUTE, bodyTimeout: MINUTE };
const DEADLINE = 20 * MINUTE;

/** The source sent no document. */
export class NotServed extends Error {
  constructor(
    message: string,
    /** Null if there was no answer at all. */
    readonly status: number | null,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

interface Options {
  key?: string | undefined;
  signal?: AbortSignal | undefined;
  accept?: string;
  timeoutMs?: number;
  /** Besides 200, the status that comes with an answer. */
  alsoStatus?: number;
}

export async function downloadText(
  url: string,
  options: Options & { maxBytes: number },
): Promise<string> {
  const body = await readUpTo(download(url, options), options.maxBytes);
  if (body === null) throw new Error(`it is over ${options.maxBytes / 2 ** 20} MB`);
  return body.toString();
}

/** A document's bytes, decompressed, as they arrive. It honours HTTPS_PROXY and NO_PROXY. */
export async function* download(
  url: string,
  { key, signal, accept = 'application/json', timeoutMs = DEADLINE, alsoStatus }: Options,
): AsyncGenerator<Uint8Array> {
  const dispatcher = isLoopbackUrl(url) ? new Agent(SILENCE) : new EnvHttpProxyAgent(SILENCE);
  const deadline = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(url, {
      dispatcher,
      signal: AbortSignal.any(signal ? [signal, deadline] : [deadline]),
      // A redirect to another origin drops the key: fetch sees to that.
      headers: {
        accept,
        'user-agent': `ct-scan/${version}`,
        ...(key !== undefined && { authorization: `Bearer ${key}` }),
      },
    }).catch((error: unknown) => {
      throw new NotServed(`no answer: ${causeOf(error)}`, null);
    });

    const { status, body } = response;
    if ((status !== 200 && status !== alsoStatus) || body === null) {
      const isKeyRefused = key !== undefined && (status === 401 || status === 403);
      const hint = isKeyRefused ? '; check wordfence_api_key' : '';
      const wait = waitAskedBy(response.headers.get('retry-after'));
      throw new NotServed(`it answered HTTP ${status}${hint}`, status, wait);
    }
    if (new URL(response.url).protocol !== new URL(url).protocol) {
      throw new NotServed('it redirected away from HTTPS', status);
    }
    try {
      yield* body as AsyncIterable<Uint8Array>;
    } catch (error) {
      throw new Error(`the download broke off: ${causeOf(error)}`, { cause: error });
    }
  } finally {
    await dispatcher.destroy();
  }
}

function causeOf(error: unknown): string {
  return errorMessage((error as Error).cause ?? error) || errorMessage(error);
}
