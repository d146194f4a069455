import { MAIL_BEGUN_HEADER, mailAnswer, type WordPressMail } from '../../../plugin/contract/bridge';
import { errorCode, errorMessage } from '../../../runtime/errors';
import { siteCaller } from '../wordpress/call';
import { hasRecentPlugin } from '../wordpress/sites';
import type { Context } from '../context';
import { classify } from './classify';
import type { HandOff, Message, Transport } from './transport';

/** Faults that come before any byte of the request is sent. */
const NEVER_CONNECTED =
  /^(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT|ERR_TLS_CERT_)|CERT|UNABLE_TO_VERIFY/;

/** PHPMailer's names for the errors that come before any server has the message. */
const EARLY_ERRORS =
  /^(connect_host|smtp_connect_failed|authenticate|from_failed|recipients_failed|invalid_address|provide_address|file_access|file_open|instantiate)$/;

/** WordPress's own pages, where something has taken away the request's wish for JSON. */
const NOT_STARTED =
  /unavailable for scheduled maintenance|Error establishing a database connection/;

/** WordPress asks for this wait during an update. Varnish asks for 5 s when PHP fails behind it. */
const MAINTENANCE_WAIT_SECONDS = 600;

/** Services whose last mail got an answer that was not the plugin's, and told nothing. */
const inTheDark = new WeakSet<Context>();

interface Answer {
  status: number;
  headers: Headers;
  text: string;
  json: ReturnType<typeof mailAnswer.parse>;
}

/** Has the connected site send the mail with `wp_mail`. */
export function wordpressTransport(ctx: Context, url: string): Transport {
  const call = siteCaller(ctx, 'mail', url);
  const ask = async (payload: object): Promise<Answer> => read(await call(payload));
  return async (message) => {
    let isPosted = false;
    try {
      // A gateway's error costs one mail its certainty. The rest wait until WordPress answers again.
      if (inTheDark.has(ctx)) {
        const probe = await ask({});
        if (!isFromWordPress(probe)) return { outcome: 'deferred', fault: faultOf(probe) };
        inTheDark.delete(ctx);
      }
      isPosted = true;
      const answer = await ask(payloadOf(message));
      const handOff = judge(answer, hasRecentPlugin(ctx));
      if (handOff.outcome === 'uncertain' && !isFromWordPress(answer)) inTheDark.add(ctx);
      return handOff;
    } catch (error) {
      const cause = (error as Error).cause ?? error;
      const mayHaveLeft = isPosted && !NEVER_CONNECTED.test(errorCode(cause) ?? '');
      if (mayHaveLeft) inTheDark.add(ctx);
      const fault = `WordPress: ${errorMessage(cause)}`;
      return classify({ command: null, reply: null, mayHaveLeft, fault });
    }
  };
}

async function read(response: Response): Promise<Answer> {
  const text = await response.text();
  let json: Answer['json'] = {};
  try {
    // A warning that PHP prints comes before the answer.
    json = mailAnswer.parse(JSON.parse(text.slice(text.search(/\{"(sent|code)":|^\{/))));
  } catch {
    // It is somebody else's page.
  }
  return { status: response.status, headers: response.headers, text, json };
}

function isFromWordPress({ json }: Answer): boolean {
  return json.sent !== undefined || json.code !== undefined;
}

/** `marksItsStart`: the plugin is recent enough to set its header before it calls `wp_mail`. */
function judge(answer: Answer, marksItsStart: boolean): HandOff {
  const { status, json } = answer;
  if (status === 200 && json.sent === true) return { outcome: 'accepted' };
  const fault = faultOf(answer);
  if (json.code === 'recipient_invalid') return { outcome: 'refused', fault };
  // Web servers often take only 1 MB.
  if (status === 413) return { outcome: 'deferred', fault, isTooLarge: true };

  const { error, command = null, reply = null, data_sent } = json.data ?? {};
  const endedEarly = command !== null || EARLY_ERRORS.test(error ?? '');
  const mayHaveLeft =
    json.code === 'mail_failed'
      ? data_sent === true || !endedEarly
      : !neverBegan(answer, marksItsStart);
  return classify({ command: command?.replace(/ END$/, '') ?? null, reply, mayHaveLeft, fault });
}

/** A gateway's 502, 503 or 504 proves nothing: PHP may have died, or still be at work, behind it. */
function neverBegan({ status, headers, text, json }: Answer, marksItsStart: boolean): boolean {
  if (json.code === 'mail_deferred') return true;
  if (headers.has(MAIL_BEGUN_HEADER) || status < 300) return false;
  if (status < 500) return true;
  if (status === 503 && Number(headers.get('retry-after')) >= MAINTENANCE_WAIT_SECONDS) return true;
  if (json.code === undefined) return NOT_STARTED.test(text);
  // That is how WordPress stops during an update, and without its database.
  if (json.code === 'wp_die') return true;
  // A fatal error of PHP's. Gateways have JSON with a code too.
  return marksItsStart && status === 500 && json.code === 'internal_server_error';
}

function faultOf({ status, json }: Answer): string {
  const said = json.data?.reply || json.message?.replace(/<\/?(h1|p|a|code|ul|li)\b[^>]*>/g, ' ');
  return `WordPress answered ${status}${said ? `: ${said.trim()}` : ''}`;
}

function payloadOf({
  from,
  to,
  replyTo,
  unsubscribeUrl,
  subject,
  text,
  html,
  attachments,
}: Message): WordPressMail {
  return {
    to,
    from_name: from.name,
    reply_to: replyTo ?? null,
    ...(unsubscribeUrl !== undefined && { unsubscribe_url: unsubscribeUrl }),
    subject,
    text,
    html,
    attachments: attachments.map(({ filename, contentType, content }) => ({
      filename,
      type: contentType,
      content_base64: content.toString('base64'),
    })),
  };
}
