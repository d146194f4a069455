import { existsSync, readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { parse as parseCookies } from 'cookie';
import express, { type Request, type Response, Router } from 'express';
import helmet from 'helmet';
import { packageFile } from '../../../runtime/package-files';
import { HOUR } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { readFacts } from '../../platform/db/installation';
import { schemaMismatch } from '../../platform/db/schema';
import { endPass, holderOf, issuePass, LIFETIME_MS } from '../../ops/operators/passes';
import { pathTo } from '../pages/layout';
import { actionButton, messagePage } from '../pages/parts';
import { pageResponse } from '../pages/respond';
import { send } from '../pages/routes';
import { html } from '../../platform/language/html';
import type { Language } from '../../platform/language/languages';
import { type Actor, actorOf, SESSION_COOKIE, sessionToken } from './actor';
import type { PageContext } from '../pages/visit';
import type { Phrase } from '../../platform/language/wording';
import { staffLanguage } from './staff-language';

/** The query of the screen that was asked for before signing in, such as a digest's link names. */
const WANTED_COOKIE = 'ct_scan_wanted';

const screenHeaders = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: ["'none'"],
      scriptSrc: ["'self'"],
      styleSrc: ["'self'", "'unsafe-inline'"],
      imgSrc: ["'self'", 'data:', 'blob:'],
      connectSrc: ["'self'"],
      formAction: ["'self'"],
      baseUri: ["'none'"],
      frameAncestors: ["'none'"],
    },
  },
  xFrameOptions: { action: 'deny' },
  // It would bind the operator's whole domain, which is for whoever ends TLS to decide.
  strictTransportSecurity: false,
});

/** The admin screens outside WordPress, and signing in to them. */
export function adminScreens(service: Context): Router {
  const ctx: PageContext = { ...service, language: service.languages.operator };
  const forReader = (req: Request): PageContext => ({ ...ctx, language: staffLanguage(ctx, req) });
  const cookie = (): express.CookieOptions => ({
    httpOnly: true,
    sameSite: 'lax',
    secure: ctx.url.startsWith('https:'),
    path: pathTo(ctx, '/'),
  });

  function askToSignIn(res: Response, status: number, title: Phrase): void {
    const reader = forReader(res.req);
    const { say } = reader.language;
    const body = html`<p>${say('sign_in.how')}</p>
<pre class="verbatim">ct-scan operators add NAME
ct-scan operators link NAME</pre>`;
    send(res, pageResponse(reader, { status, title: say(title), body }));
  }

  const router = Router();
  router.use(
    '/assets',
    preferCompressed,
    express.static(packageFile('plugin/build/admin'), { index: false, redirect: false }),
  );

  router.use(async (req, res, next) => {
    const reader = forReader(req);
    if (schemaMismatch(await readFacts(ctx.db)) === null) next();
    else send(res, pageResponse(reader, messagePage(reader, 503, 'error.upgrading')));
  });

  router.get('/', screenHeaders, async (req, res) => {
    const operator = await holderOf(ctx, 'session', sessionToken(req));
    if (operator) {
      res
        .set('cache-control', 'private, no-store')
        .type('html')
        .end(shell(forReader(req), actorOf(operator)));
      return;
    }
    const { search } = new URL(req.originalUrl, ctx.url);
    if (search) res.cookie(WANTED_COOKIE, search, { ...cookie(), maxAge: HOUR });
    askToSignIn(res, 401, 'sign_in.title');
  });

  router
    .route('/sign-in/:token')
    .get(async ({ params: { token } }, res) => {
      const operator = await holderOf(ctx, 'link', token);
      if (operator) {
        const reader = forReader(res.req);
        const { say } = reader.language;
        const body = actionButton(
          ctx,
          `/admin/sign-in/${token}`,
          say('sign_in.as', { name: operator.name }),
        );
        send(res, pageResponse(reader, { title: say('sign_in.title'), body }));
      } else askToSignIn(res, 410, 'sign_in.used_up');
    })
    .post(async (req, res) => {
      const { token } = req.params;
      const operator = await holderOf(ctx, 'link', token);
      if (operator && (await endPass(ctx.db, token))) {
        res.cookie(SESSION_COOKIE, await issuePass(ctx, operator, 'session'), {
          ...cookie(),
          maxAge: LIFETIME_MS.session,
        });
        const wanted = new URLSearchParams(parseCookies(req.get('cookie') ?? '')[WANTED_COOKIE]);
        if (wanted.size > 0) res.clearCookie(WANTED_COOKIE, cookie());
        res.redirect(303, pathTo(ctx, wanted.size > 0 ? `/admin?${wanted.toString()}` : '/admin'));
      } else askToSignIn(res, 410, 'sign_in.used_up');
    });

  router.post('/sign-out', async (req, res) => {
    await endPass(ctx.db, sessionToken(req));
    res.clearCookie(SESSION_COOKIE, cookie()).redirect(303, pathTo(ctx, '/admin'));
  });
  return router;
}

/** The build leaves a compressed copy, less than a third as large, beside the script and the style sheet. */
function preferCompressed(req: Request, res: Response, next: () => void): void {
  res.vary('accept-encoding');
  if (/^\/index\.(js|css)$/.test(req.path) && req.acceptsEncodings('gzip')) {
    res.type(extname(req.path)).set('content-encoding', 'gzip');
    req.url = `${req.path}.gz`;
  }
  next();
}

/** The screens' own translation, which is the plugin's. Only the shipped languages have one. */
function localeDataFor({ tag }: Language): unknown {
  const file = packageFile(`plugin/build/languages/${new Intl.Locale(tag).language}.json`);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : null;
}

function shell(ctx: PageContext, user: Actor): string {
  const localeData = localeDataFor(ctx.language);
  const locale = localeData === null ? undefined : ctx.language.tag;
  const config = {
    mode: 'standalone',
    restRoot: pathTo(ctx, '/'),
    signOutUrl: pathTo(ctx, '/admin/sign-out'),
    user,
    locale,
    localeData,
  };
  return html`<!doctype html>
<html lang="${locale ?? 'en'}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ct-scan</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="${pathTo(ctx, '/admin/assets/index.css')}">
<script defer src="${pathTo(ctx, '/admin/assets/index.js')}"></script>
</head>
<body><div id="ct-scan-admin" data-config="${JSON.stringify(config)}"></div><noscript>${ctx.language.say('sign_in.no_script')}</noscript></body>
</html>
`.text;
}
