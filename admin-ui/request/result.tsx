import { __ } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { Unread } from '../../core/observation';
import type { HeaderResult } from '../../plugin/contract/header-result';
import type { RequestDetail } from '../../plugin/contract/requests';
import type { WordedSiteResult } from '../../plugin/contract/site-result';
import { isSiteResult } from '../../plugin/contract/result-kind';
import { Badge } from '../parts/badge';
import { Facts, Panel } from '../parts/layout';
import { Banner } from '../parts/states';
import { Time } from '../parts/time';
import { counted } from '../wording/format';
import { SEVERITY_LABELS, spellOut, VERDICT_LABELS } from '../wording/labels';
import { Attribution, References } from '../parts/advisory-sources';

const UNREAD_KINDS: Record<Unread['kind'], string> = {
  sitemap: __('Sitemaps', 'ct-scan'),
  page: __('Pages', 'ct-scan'),
  script: __('Scripts', 'ct-scan'),
  file: __('Version files', 'ct-scan'),
  twin: __('The www twin', 'ct-scan'),
  from_search: __('The visit from a search engine', 'ct-scan'),
  second_look: __('The second look', 'ct-scan'),
};
const UNREAD_REASONS: Record<Unread['reason'], string> = {
  budget: __('past the limit of one check', 'ct-scan'),
  robots: __('not allowed by robots.txt', 'ct-scan'),
  size: __('too large', 'ct-scan'),
  time: __('out of time', 'ct-scan'),
  refused: __('the site turned us away', 'ct-scan'),
  address: __('at an address that might act', 'ct-scan'),
};

/** While the review form lists the findings, they are left out here. */
export function Result({
  request,
  withFindings,
}: {
  request: RequestDetail;
  withFindings: boolean;
}): ReactNode {
  const { result, trouble, verdict } = request;
  if (!result && !trouble) return null;
  const isSite = isSiteResult(result);
  return (
    <Panel title={__('Result', 'ct-scan')}>
      {trouble && <Banner tone="warning">{trouble}</Banner>}
      {result && (
        <Facts
          facts={[
            [__('PHP2Shell', 'ct-scan'), <Badge {...VERDICT_LABELS[verdict ?? 'unknown']} />],
            [
              __('Page read', 'ct-scan'),
              result.final_url && withStatus(result.final_url, result.http_status),
            ],
            ...(isSite ? siteFacts(result) : headerFacts(result)),
          ]}
        />
      )}
      {isSite && withFindings && <Findings {...request} />}
      {isSite && <Coverage result={result} />}
    </Panel>
  );
}

function withStatus(url: string, status: number | null): string {
  return `${url} (${status === null ? __('no answer', 'ct-scan') : `HTTP ${status}`})`;
}

function lines(texts: string[]): ReactNode {
  return texts.length > 0 && texts.map((text, index) => <div key={index}>{text}</div>);
}

function headerFacts(result: HeaderResult): [string, ReactNode][] {
  return [
    [__('Page title', 'ct-scan'), result.title && <bdi>{result.title}</bdi>],
    [__('PHP version', 'ct-scan'), result.php_version || __('Not shown', 'ct-scan')],
    [__('Fixed in', 'ct-scan'), result.php2shell_fixed_version],
    [__('WordPress version', 'ct-scan'), result.wordpress_version],
    [__('Server', 'ct-scan'), result.server],
    [__('Seen', 'ct-scan'), lines([...result.php_evidence, ...result.evidence])],
    [__('Scanner’s notes', 'ct-scan'), lines([...result.php2shell_notes, ...result.notes])],
    [__('Advice', 'ct-scan'), result.php2shell_recommendation],
  ];
}

function siteFacts({
  assessment,
  certificate_expires_at,
  page_cut,
  unread = [],
}: WordedSiteResult): [string, ReactNode][] {
  const software = assessment.software.map(
    ({ name, version }) => `${name} ${version ?? __('(version not shown)', 'ct-scan')}`,
  );
  return [
    [__('Software', 'ct-scan'), software.join(', ')],
    [__('CDN', 'ct-scan'), assessment.platform.cdn],
    [
      __('Certificate expires', 'ct-scan'),
      certificate_expires_at && <Time at={certificate_expires_at} />,
    ],
    [__('Page length', 'ct-scan'), page_cut && __('Only its first part was read', 'ct-scan')],
    [
      __('Not read', 'ct-scan'),
      lines(
        unread.map(
          ({ kind, reason, count }) =>
            `${counted(UNREAD_KINDS[kind], count)}: ${UNREAD_REASONS[reason]}`,
        ),
      ),
    ],
  ];
}

function Findings({
  findings,
  attribution,
}: Pick<RequestDetail, 'findings' | 'attribution'>): ReactElement {
  return (
    <>
      <h3>{counted(__('Findings', 'ct-scan'), findings.length)}</h3>
      {findings.length === 0 ? (
        <p>
          {__(
            'The checks that could run found nothing. That does not show that the site is safe.',
            'ct-scan',
          )}
        </p>
      ) : (
        <ul className="ct-list ct-findings">
          {findings.map(({ severity, title, evidence, references }, index) => (
            <li key={index}>
              <Badge {...SEVERITY_LABELS[severity]} />
              <div>
                <strong>{title}</strong>
                <div className="ct-muted">{evidence}</div>
                <References references={references} />
              </div>
            </li>
          ))}
        </ul>
      )}
      <Attribution text={attribution} />
    </>
  );
}

function Coverage({ result: { assessment, requests } }: { result: WordedSiteResult }): ReactNode {
  const lists: [string, string[]][] = [
    [
      __('Not checked', 'ct-scan'),
      assessment.notChecked.map(({ id, reason }) => `${id}: ${spellOut(reason)}`),
    ],
    [__('Checks passed', 'ct-scan'), assessment.passed],
    [__('Requests made', 'ct-scan'), requests.map(({ url, status }) => withStatus(url, status))],
  ];
  return lists
    .filter(([, items]) => items.length > 0)
    .map(([label, items]) => (
      <details key={label}>
        <summary>{counted(label, items.length)}</summary>
        {lines(items)}
      </details>
    ));
}
