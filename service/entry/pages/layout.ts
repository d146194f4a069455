import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packageFile } from '../../../runtime/package-files';
import { type Content, Html, html } from '../../platform/language/html';
import type { PageContext } from './visit';

// Inline, so that a page is one request, also where WordPress relays it.
const STYLE = readFileSync(packageFile('assets/pages/pages.css'), 'utf8');
const SCRIPT = readFileSync(packageFile('assets/pages/pages.js'), 'utf8');
const allow = (text: string): string =>
  `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

export const PAGE_POLICY = `style-src ${allow(STYLE)}; script-src ${allow(SCRIPT)}; connect-src 'self'; img-src 'self' data:`;

export interface Page {
  status?: number;
  title: string;
  /** Shown above the title. */
  kicker?: string;
  /** What went wrong with the action that led here. It is shown first, and is no change to the page. */
  problem?: Content;
  body: Content;
  /** The page keeps itself up to date from this path: soon if `isBusy`. Never for one with a field to type in. */
  live?: { path: string; isBusy: boolean };
  /** It is a step of a form, to which Back must return without sending anything again. */
  isStep?: true;
  /** It has fields to type in: the language switch posts them to this path, which shows them again. */
  switchesAt?: string;
}

/** Without JavaScript the whole page is loaded again, which must not happen often to someone reading it. */
const RELOAD_S = { busy: 10, idle: 300 };

export const LANGUAGE_FIELD = 'lang';

/** A page's address on the site that the visitor is using: WordPress, or this service. */
export function pathTo(ctx: PageContext, bare: string): string {
  // There is no cookie, so the address carries a language that the page would not come to by itself.
  const unasked = ctx.unasked?.[/^\/\w+\/[0-9a-f]{64}/.test(bare) ? 'linked' : 'open'];
  const path = unasked && unasked !== ctx.language ? inLanguage(bare, ctx.language.tag) : bare;
  if (ctx.pagesBase === undefined) return new URL(ctx.url).pathname.replace(/\/$/, '') + path;
  return ctx.pagesBase + (ctx.pagesBase.includes('?') ? path.replace('?', '&') : path);
}

export function inLanguage(path: string, tag: string): string {
  return `${path}${path.includes('?') ? '&' : '?'}${LANGUAGE_FIELD}=${tag}`;
}

function organizationUrl({ config, current, pagesBase }: PageContext): string | undefined {
  const wordpress = pagesBase ?? current.wordpress?.pagesUrl;
  return config.organization_url ?? wordpress?.replace(/(wp-admin\/)?admin-post\.php.*/, '');
}

export interface Trimmings {
  hasLogo?: boolean;
  languageSwitch?: Content;
}

export function renderPage(
  ctx: PageContext,
  page: Page,
  { hasLogo, languageSwitch }: Trimmings = {},
): string {
  const { config, language } = ctx;
  const { say } = language;
  const home = organizationUrl(ctx);
  const brand = html`${hasLogo && html`<img src="${pathTo(ctx, '/logo')}" alt="">`}${config.organization}`;
  const body = html`${page.body}`;
  const live = page.live && {
    url: pathTo(ctx, page.live.path),
    pace: page.live.isBusy ? ('busy' as const) : ('idle' as const),
  };
  const document = html`<!doctype html>
<html lang="${language.tag}" dir="${language.direction}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${page.title} · ${config.organization}</title>
<link rel="icon" href="data:,">
<style>${new Html(STYLE)}</style>
${live && html`<noscript><meta http-equiv="refresh" content="${RELOAD_S[live.pace]}; url=${live.url}"></noscript>`}
</head>
<body class="ct-scan-page">
<header>${home ? html`<a href="${home}">${brand}</a>` : brand}</header>
<main class="ct-scan"${live && html` data-live="${live.url}" data-pace="${live.pace}" data-version="${versionOf(body)}"`}>
${page.kicker && html`<p class="kicker">${page.kicker}</p>`}
<h1>${page.title}</h1>
${page.problem}
${body}
</main>
${languageSwitch}
<footer>
${home && html`<a href="${home}">${say('common.back')}</a>`}
<a href="${pathTo(ctx, '/link')}">${say('common.lost_link')}</a>
<a href="${pathTo(ctx, '/scanner')}">${say('common.about_scanner')}</a>
<a href="${pathTo(ctx, '/privacy')}">${say('privacy.title')}</a>
${config.reply_to && html`<span>${say('common.contact', { email: config.reply_to })}</span>`}
</footer>
<script>${new Html(SCRIPT)}</script>
</body>
</html>
`;
  return document.text;
}

function versionOf({ text }: Html): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 12);
}
