import express, { type ErrorRequestHandler, type Response, Router } from 'express';
import type { ClientLimiter } from '../http/client-limiter';
import type { Context } from '../../platform/context';
import { messagePage } from './parts';
import { MAX_FORM_BYTES, type PageResponse, pageResponse, respond } from './respond';
import { forVisitor } from './visit';
import { wishesOf } from '../http/wishes';
import { LANGUAGE_FIELD } from './layout';

const readForm = express.text({
  type: 'application/x-www-form-urlencoded',
  inflate: false,
  limit: MAX_FORM_BYTES,
});

export function send(res: Response, { status, headers, body }: PageResponse): void {
  res.status(status).set(headers).end(body);
}

/** The customer pages as this service serves them itself. */
export function pageRoutes(ctx: Context, limiter: ClientLimiter): Router {
  return Router().use(readForm, async (req, res) => {
    const { method, path, ip = '' } = req;
    const query = /\?(.*)/s.exec(req.url)?.[1];
    const fields =
      method === 'POST' ? postedWith((req.body as string | undefined) ?? '', query) : (query ?? '');
    send(
      res,
      await respond(forVisitor(ctx, wishesOf(req)), limiter, { method, path, fields, client: ip }),
    );
  });
}

/** Of a POST's address, only the language is read. The form's own comes first, and counts. */
function postedWith(body: string, query: string | undefined): string {
  const language = new URLSearchParams(query).get(LANGUAGE_FIELD);
  return language === null ? body : `${body}&${LANGUAGE_FIELD}=${encodeURIComponent(language)}`;
}

/** For what goes wrong before a page is reached, such as a body that is too large. */
export function errorPages(ctx: Context): ErrorRequestHandler {
  return (error: { status?: number }, req, res, next) => {
    const { status = 500 } = error;
    if (status >= 500) ctx.log.error({ err: error }, 'a request failed');
    const message =
      status >= 500 ? 'error.fault' : status === 413 ? 'error.too_large' : 'error.bad_request';
    const visitor = forVisitor(ctx, wishesOf(req));
    if (res.headersSent) next(error);
    else send(res, pageResponse(visitor, messagePage(visitor, status, message)));
  };
}
