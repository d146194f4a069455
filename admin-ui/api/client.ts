import apiFetch from '@wordpress/api-fetch';
import { addQueryArgs, removeQueryArgs } from '@wordpress/url';
import type {
  ADMIN_ROUTES,
  AdminAnswer,
  AdminInput,
  AdminRouteName,
} from '../../plugin/contract/admin-routes';
import { config } from '../config';
import { ROUTES, SESSION_HEADER } from './contract-values';
import { refusalIn, unanswered, unreadable } from './failure';
import { postFile, type Transfer } from './upload';

const TIMEOUT_MS = 120_000;

type PathOf<Name extends AdminRouteName> = (typeof ADMIN_ROUTES)[Name]['path'];

/** A route's input, together with the parts of its path. */
export type Arguments<Name extends AdminRouteName> = (AdminInput<Name> extends
  undefined | Record<string, never>
  ? object
  : AdminInput<Name>) &
  (PathOf<Name> extends `${string}{id}${string}` ? { id: number } : unknown) &
  (PathOf<Name> extends `${string}{sha256}${string}` ? { sha256: string } : unknown);

interface Sending {
  /** The call goes on when the page is left. */
  keepalive?: boolean;
  transfer?: Transfer;
}

type FileRoute = {
  [Name in AdminRouteName]: [AdminAnswer<Name>] extends [never] ? Name : never;
}[AdminRouteName];
export type JsonRoute = Exclude<AdminRouteName, FileRoute>;

apiFetch.use(apiFetch.createRootURLMiddleware(config.restRoot.replace(/\/?$/, '/')));
if (config.mode === 'wordpress') {
  // With these, api-fetch renews an expired nonce and repeats the call.
  apiFetch.nonceMiddleware = apiFetch.createNonceMiddleware(config.nonce);
  apiFetch.nonceEndpoint = config.nonceUrl;
  apiFetch.use(apiFetch.nonceMiddleware);
}

// The default handler drops the status of a refusal, or else its code.
apiFetch.setFetchHandler(async (options) => {
  // `_locale` is WordPress's own parameter, and the service refuses what it does not know.
  const url =
    config.mode === 'standalone' ? removeQueryArgs(options.url ?? '', '_locale') : options.url;
  const { transfer } = options as Sending;
  if (transfer) return postFile(url ?? '', options.headers, bodyFor(transfer.file), transfer);
  try {
    return (await apiFetch.defaultFetchHandler({ ...options, url, parse: false })) as Response;
  } catch (thrown) {
    throw thrown instanceof Response
      ? await refusalIn(thrown, options.method)
      : unanswered(options.method);
  }
});

/** PHP keeps only a multipart upload out of its memory. */
function bodyFor(file: File): File | FormData {
  if (config.mode === 'standalone') return file;
  const form = new FormData();
  form.set('file', file, 'upload');
  return form;
}

function send<Name extends AdminRouteName>(
  name: Name,
  args: Arguments<Name>,
  sending: Sending = {},
): Promise<Response> {
  const { method, path: template } = ROUTES[name];
  const entries = Object.entries(args as object).filter(([, value]) => value !== undefined);
  const input = Object.fromEntries(entries.filter(([key]) => !template.includes(`{${key}}`)));
  const path = entries.reduce(
    (filled, [key, value]) => filled.replace(`{${key}}`, () => encodeURIComponent(String(value))),
    `ct-scan/v1/admin${template}`,
  );
  return apiFetch<Response, false>({
    method,
    ...(method === 'GET' || sending.transfer
      ? { path: addQueryArgs(path, input) }
      : { path, data: input }),
    ...sending,
    headers: config.mode === 'standalone' ? { [SESSION_HEADER]: '1' } : {},
    signal: AbortSignal.timeout(TIMEOUT_MS),
    parse: false,
  });
}

export async function call<Name extends JsonRoute>(
  name: Name,
  args: Arguments<Name>,
  sending?: Sending,
): Promise<AdminAnswer<Name>> {
  const response = await send(name, args, sending);
  try {
    return (await response.json()) as AdminAnswer<Name>;
  } catch {
    throw unreadable(response.status);
  }
}

export async function fetchFile<Name extends FileRoute>(
  name: Name,
  args: Arguments<Name>,
): Promise<Blob> {
  return (await send(name, args)).blob();
}

/** A plain link could not carry the nonce or the session header. */
export async function download<Name extends FileRoute>(
  name: Name,
  args: Arguments<Name>,
  filename: string,
): Promise<void> {
  saveAs(await fetchFile(name, args), filename);
}

export function saveAs(file: Blob, filename: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), TIMEOUT_MS);
}
