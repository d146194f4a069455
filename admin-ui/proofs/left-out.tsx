import type { ReactElement } from 'react';
import type { LeftOut } from '../../plugin/contract/admin/proofs';
import { RequestLink } from '../parts/link';
import { Banner } from '../parts/states';
import { counted } from '../wording/format';

export interface Omitted {
  title: string;
  sites: LeftOut[];
}

/** The sites that an action passed over, under each reason. */
export function LeftOutSites({
  title,
  sites,
  onDismiss,
}: Omitted & { onDismiss?: () => void }): ReactElement | null {
  if (sites.length === 0) return null;
  return (
    <Banner tone="warning" onDismiss={onDismiss}>
      <strong role="status">{counted(title, sites.length)}</strong>
      {[...new Set(sites.map(({ message }) => message))].map((reason) => (
        <div key={reason}>
          <p>{reason}</p>
          <div className="ct-row ct-many">
            {sites
              .filter(({ message }) => message === reason)
              .map(({ id, site }) => (
                <RequestLink key={id} id={id} target={site} />
              ))}
          </div>
        </div>
      ))}
    </Banner>
  );
}
