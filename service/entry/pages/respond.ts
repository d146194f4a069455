import { INVITATION } from '../../../plugin/contract/invitations';
import type { ClientLimiter } from '../http/client-limiter';
import { WAYS_OUT } from '../http/ways-out';
import { isBusy } from '../../platform/db/faults';
import { SchemaMismatch } from '../../platform/db/schema';
import { goFirst } from '../../platform/db/stops-first';
import { hasLogo } from '../../results/report/logo';
import { refresh } from '../../platform/settings/refresh';
import {
  LANGUAGE_FIELD,
  type Page,
  PAGE_POLICY,
  pathTo,
  renderPage,
  type Trimmings,
} from './layout';
import { messagePage } from './parts';
import { allPages } from './site-map';
import { type PageContext, type PageRoutes, PageRefusal, type Reply, type Visit } from './visit';
import { forgottenLinkPage } from './forgotten-link';
import { tokenIn } from '../../authorization/links/links';
import { chooseLanguage } from './choose-language';
import { languageSwitch, SWITCH_FIELD } from './language-switch';

export const MAX_FORM_BYTES = 32 * 1024;
/** An invitation's form has a box for each site. */
const MAX_FIELDS = INVITATION.maxSitesPerClient + 20;
/** Anyone can post to a way out. Past this, a visitor's Stops are still made, but hold nothing up. */
const STOPS_FIRST_AN_HOUR = 500;

/** A visit, whether it came straight here or through WordPress. */
export interface PageRequest {
  method: string;
  path: string;
  /** URL-encoded: the body of a POST, the query otherwise. */
  fields: string;
  client: string;
}

export interface PageResponse {
  status: number;
  headers: Record<string, string>;
  body: Buffer | string;
}

export function respond(
  visitor: PageContext,
  limiter: ClientLimiter,
  request: PageRequest,
): Promise<PageResponse> {
  const make = (): Promise<PageResponse> => makeResponse(visitor, limiter, request);
  const goesFirst =
    request.method === 'POST' &&
    WAYS_OUT.test(request.path) &&
    limiter.take(request.client, STOPS_FIRST_AN_HOUR, visitor.clock.local(), 'first') === 0;
  return goesFirst ? goFirst(make) : make();
}

async function makeResponse(
  visitor: PageContext,
  limiter: ClientLimiter,
  request: PageRequest,
): Promise<PageResponse> {
  const headers: Record<string, string> = {};
  if (request.path !== '/' && request.path !== '/scanner') headers['x-robots-tag'] = 'noindex';
  const form = new URLSearchParams(request.fields.length > MAX_FORM_BYTES ? '' : request.fields);
  // For a fault before the visit has been read.
  const asked = visitor.languages.match(form.get(SWITCH_FIELD), form.get(LANGUAGE_FIELD));
  let ctx: PageContext = { ...visitor, language: asked ?? visitor.language };
  try {
    await refresh(ctx);
    const token = tokenOf(request.path);
    const [chosen, showsLogo] = await Promise.all([
      chooseLanguage(visitor, { method: request.method, token, form }),
      hasLogo(ctx.db),
    ]);
    ctx = chosen;
    const pages = allPages(ctx);
    const reply = await answer(ctx, pages, limiter, { ...request, form }, headers).catch(
      (error: unknown) => {
        if (error instanceof PageRefusal) return error.page;
        throw error;
      },
    );
    // A browser goes back to the answer to a POST only if it may keep that. No other cache stores one.
    if (request.method === 'POST' && 'isStep' in reply)
      headers['cache-control'] = 'private, no-cache';
    const here = { path: pageToReturnTo(pages, request.path), token: tokenIn(token) };
    return toResponse(ctx, reply, headers, {
      hasLogo: showsLogo,
      languageSwitch: 'title' in reply && languageSwitch(ctx, reply, here),
    });
  } catch (error) {
    if (error instanceof SchemaMismatch)
      return toResponse(ctx, messagePage(ctx, 503, 'error.upgrading'), headers);
    // Never the address: a link's token is part of it.
    ctx.log.error({ err: error }, 'a page failed');
    return toResponse(ctx, messagePage(ctx, isBusy(error) ? 503 : 500, 'error.fault'), headers);
  }
}

async function answer(
  ctx: PageContext,
  pages: PageRoutes,
  limiter: ClientLimiter,
  { method, path, fields, form, client }: PageRequest & { form: URLSearchParams },
  headers: Record<string, string>,
): Promise<Reply> {
  const { handlers, token } = route(pages, path);
  if (handlers === undefined) return messagePage(ctx, 404, 'error.not_found');
  const handler = { GET: handlers.get, HEAD: handlers.get, POST: handlers.post }[method];
  if (handler === undefined) {
    headers.allow = [handlers.get && 'GET, HEAD', handlers.post && 'POST']
      .filter(Boolean)
      .join(', ');
    return messagePage(ctx, 405, 'error.bad_request');
  }
  if (fields.length > MAX_FORM_BYTES || form.size > MAX_FIELDS)
    return messagePage(ctx, 413, 'error.too_large');

  const visit: Visit = {
    token,
    field(name) {
      const [value = '', ...repeats] = form.getAll(name);
      if (repeats.length > 0) throw new PageRefusal(messagePage(ctx, 400, 'error.bad_request'));
      return value;
    },
    standing: (hasSolved) => limiter.standingOf(client, ctx.clock.local(), hasSolved),
    spend(kind = 'mail') {
      const waitMs = limiter.take(client, ctx.config.client_hourly_limit, ctx.clock.local(), kind);
      if (waitMs === 0) return;
      headers['retry-after'] = String(Math.ceil(waitMs / 1000));
      throw new PageRefusal(messagePage(ctx, 429, 'error.too_many'));
    },
  };
  return (await forgottenLinkPage(ctx, { method, path }, visit)) ?? handler(visit);
}

/** A token is always the second segment. */
function route(
  pages: PageRoutes,
  path: string,
): { handlers: PageRoutes[string] | undefined; token: string } {
  const exact = path.replace(/\/$/, '') || '/';
  const pattern = exact.replace(/^(\/[^/]+\/)[^/]+/, '$1:token');
  const known = [exact, pattern].find((candidate) => Object.hasOwn(pages, candidate));
  return { handlers: known === undefined ? undefined : pages[known], token: tokenOf(path) };
}

function tokenOf(path: string): string {
  return path.split('/')[2] ?? '';
}

/** The answer to a POST may have no address of its own. Then it is the nearest page above it. */
function pageToReturnTo(pages: PageRoutes, path: string): string {
  const segments = path.split('/').filter(Boolean).slice(0, 3);
  for (; segments.length > 0; segments.pop()) {
    const nearest = `/${segments.join('/')}`;
    if (/^[\w/.-]+$/.test(nearest) && route(pages, nearest).handlers?.get) return nearest;
  }
  return '/';
}

export function pageResponse(ctx: PageContext, page: Page): PageResponse {
  return toResponse(ctx, page, {});
}

function toResponse(
  ctx: PageContext,
  reply: Reply,
  extra: Record<string, string>,
  look: Trimmings = {},
): PageResponse {
  const headers = (policy: string, own: Record<string, string>): Record<string, string> => ({
    'cache-control': 'private, no-store',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'DENY',
    'content-security-policy': `default-src 'none'; ${policy}; form-action 'self'; base-uri 'none'; frame-ancestors 'none'`,
    ...extra,
    ...own,
  });
  if ('redirect' in reply) {
    return {
      status: 303,
      headers: headers(PAGE_POLICY, { location: pathTo(ctx, reply.redirect) }),
      body: '',
    };
  }
  if ('file' in reply) {
    const { type, body, name } = reply.file;
    const own = {
      'content-type': type.replace(/^text\/\w+$/, '$&; charset=utf-8'),
      ...attachmentHeader(name),
    };
    return { status: 200, headers: headers("style-src 'unsafe-inline'; img-src data:", own), body };
  }
  const own = {
    'content-type': 'text/html; charset=utf-8',
    'content-language': ctx.language.tag,
    vary: 'Accept-Language',
  };
  return {
    status: reply.status ?? 200,
    headers: headers(PAGE_POLICY, own),
    body: renderPage(ctx, reply, look),
  };
}

function attachmentHeader(name: string | undefined): Record<string, string> {
  return name
    ? { 'content-disposition': `attachment; filename="${name.replace(/[^\w.-]/g, '_')}"` }
    : {};
}
