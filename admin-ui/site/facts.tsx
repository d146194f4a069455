import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { SiteDetail } from '../../plugin/contract/sites';
import { Badge } from '../parts/badge';
import { Facts, Panel } from '../parts/layout';
import { Link, RequestLink } from '../parts/link';
import { SeriesFacts } from '../parts/series-facts';
import { Unknown } from '../parts/states';
import { Certificate, Version } from '../sites/cells';
import { AUTHORIZATION_LABELS, isComponent, KIND_LABELS } from '../sites/labels';
import { formatDate, formatLocalDate } from '../wording/format';
import { SERIES_LABELS } from '../wording/labels';

export function Authorization({ site }: { site: SiteDetail }): ReactElement {
  const others = site.authorizations.filter(({ id }) => id !== site.series?.id);
  return (
    <Panel
      title={__('Authorization', 'ct-scan')}
      aside={<Badge {...AUTHORIZATION_LABELS[site.authorization]} />}
    >
      {site.series ? (
        <SeriesFacts series={site.series} />
      ) : (
        <p className="ct-muted">
          {__(
            'Only single checks were signed, so this site is not checked again by itself.',
            'ct-scan',
          )}
        </p>
      )}
      {others.length > 0 && (
        <>
          <h3>{__('Other standing authorizations', 'ct-scan')}</h3>
          <ul className="ct-list">
            {others.map(({ id, state, contact_email }) => (
              <li key={id} className="ct-row is-spread">
                <span>
                  <RequestLink id={id} /> <bdi>{contact_email}</bdi>
                </span>
                <Badge {...SERIES_LABELS[state]} />
              </li>
            ))}
          </ul>
        </>
      )}
    </Panel>
  );
}

export function Domain({ site: { domain } }: { site: SiteDetail }): ReactElement | null {
  if (domain === null) return null;
  const { name, expires_at, name_servers } = domain;
  const servers = name_servers.map((host) => <div key={host}>{host}</div>);
  return (
    <Panel title={__('Domain', 'ct-scan')}>
      <Facts
        facts={[
          [__('Name', 'ct-scan'), name],
          [__('Registered until', 'ct-scan'), expires_at ? formatDate(expires_at) : <Unknown />],
          [__('Name servers', 'ct-scan'), servers.length > 0 ? servers : <Unknown />],
        ]}
      />
    </Panel>
  );
}

export function Inventory({ site }: { site: SiteDetail }): ReactElement {
  const components = site.software.filter(isComponent);
  const others = (wanted: SiteDetail['software'][number]['kind']): string =>
    site.software
      .filter(({ kind, name }) => kind === wanted && name !== 'php' && name !== 'wordpress')
      .map(({ name, version }) => `${name} ${version ?? ''}`.trim())
      .join(', ');
  const asOf = site.assessed_at && <span className="ct-muted">{seenOn(site.assessed_at)}</span>;
  return (
    <Panel title={__('Inventory', 'ct-scan')} aside={asOf}>
      <Facts
        facts={[
          ['PHP', <Version version={site.php} />],
          ['WordPress', <Version version={site.wordpress} />],
          [KIND_LABELS.core, others('core')],
          [KIND_LABELS.server, others('server')],
          [__('Script libraries', 'ct-scan'), others('library')],
          [__('Certificate', 'ct-scan'), <Certificate expiresAt={site.certificate_expires_at} />],
        ]}
      />
      <h3>{__('Plugins and themes', 'ct-scan')}</h3>
      {components.length > 0 && (
        <ul className="ct-list">
          {components.map(({ kind, name, version, seen_at }) => (
            <li key={`${kind} ${name}`} className="ct-row is-spread">
              <span>
                <Link
                  className="ct-request-link"
                  to={{ view: 'sites', component: name }}
                  title={__('Show the sites that have it', 'ct-scan')}
                >
                  <bdi>{name}</bdi>
                </Link>{' '}
                <span className="ct-muted">
                  · {KIND_LABELS[kind]} {seen_at !== site.assessed_at && `· ${seenOn(seen_at)}`}
                </span>
              </span>
              <Version version={version} />
            </li>
          ))}
        </ul>
      )}
      <p className="ct-muted">
        {__('Only those that the pages we read load can be seen. There may be others.', 'ct-scan')}
      </p>
    </Panel>
  );
}

function seenOn(at: string): string {
  /* translators: %s: a date. */
  return sprintf(__('Seen %s', 'ct-scan'), formatLocalDate(at));
}
