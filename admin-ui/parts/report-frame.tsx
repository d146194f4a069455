import { useMemo } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { RequestSummary } from '../../plugin/contract/requests';

/** The report quotes a stranger's site, so it gets no script and no origin, and cannot move this page. */
export function ReportFrame({ html }: { html: string }): ReactElement {
  const page = useMemo(() => withWorkingLinks(html), [html]);
  return (
    <iframe
      className="ct-preview"
      title={__('The report as the customer gets it', 'ct-scan')}
      sandbox="allow-popups allow-popups-to-escape-sandbox"
      srcDoc={page}
    />
  );
}

/** In a frame, a link to a finding would count from the screen's address, and any other replace the report. */
function withWorkingLinks(html: string): string {
  const page = new DOMParser().parseFromString(html, 'text/html');
  for (const link of Array.from(page.links)) {
    const href = link.getAttribute('href') ?? '';
    if (href.startsWith('#')) link.href = `about:srcdoc${href}`;
    else Object.assign(link, { target: '_blank', rel: 'noopener noreferrer' });
  }
  return `<!doctype html>${page.documentElement.outerHTML}`;
}

export function Recipient({ request }: { request: RequestSummary }): ReactElement {
  /* translators: %s: an email address. */
  return <p>{sprintf(__('This is what %s will get.', 'ct-scan'), request.contact_email)}</p>;
}
