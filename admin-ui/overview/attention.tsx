import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import type { RequestSummary, Stage } from '../../plugin/contract/requests';
import { Badge, DueCount, RequestBadge } from '../parts/badge';
import { Panel } from '../parts/layout';
import { Link, RequestLink } from '../parts/link';
import { Time } from '../parts/time';
import { formatCount } from '../wording/format';
import { mailKindLabel, mailStatus, reasonLabel, SEVERITY_LABELS } from '../wording/labels';

export function Attention({ overview }: { overview: AdminAnswer<'overview'> }): ReactElement {
  const { failed_mail, failed_invitation_mail } = overview;
  const signed = (at: string): ReactNode => (
    <>
      {__('Signed', 'ct-scan')} <Time at={at} now={overview.now} />
    </>
  );
  return (
    <div className="ct-thirds">
      <Pile
        title={__('Waiting for review', 'ct-scan')}
        none={__('No report is waiting for you.', 'ct-scan')}
        inQueue={{}}
        pile={overview.awaiting_review}
        badge={(item) =>
          item.worst_finding ? (
            <Badge {...SEVERITY_LABELS[item.worst_finding.severity]} />
          ) : (
            item.state !== 'completed' && <RequestBadge request={item} />
          )
        }
        detail={(item) =>
          item.stage === 'routine' ? (
            <>
              {__('Regular check', 'ct-scan')} <Time at={item.created_at} now={overview.now} />
            </>
          ) : (
            signed(item.created_at)
          )
        }
      />
      <Pile
        title={__('Stuck at the proof', 'ct-scan')}
        none={__('No customer is stuck.', 'ct-scan')}
        inQueue={{ stage: 'proof' }}
        pile={overview.stuck_at_proof}
        badge={(item) => item.state === 'blocked' && <RequestBadge request={item} />}
        detail={(item) => (item.last_miss ? reasonLabel(item.last_miss) : signed(item.created_at))}
      >
        {overview.stuck_at_proof.count > 0 && (
          <Link to={{ view: 'proofs' }}>{__('Prove many at once', 'ct-scan')}</Link>
        )}
      </Pile>
      <Pile
        title={__('Mail that failed', 'ct-scan')}
        none={__('No mail to a customer has failed.', 'ct-scan')}
        pile={{ ...failed_mail, count: failed_mail.count + failed_invitation_mail }}
        badge={(item) => <Badge {...mailStatus(item.mail_state)} />}
        detail={(item) => [mailKindLabel(item.kind), item.fault].filter(Boolean).join(' · ')}
      >
        {failed_invitation_mail > 0 && (
          <Link to={{ view: 'clients', state: 'mail_failed' }}>
            {sprintf(
              /* translators: %s: a number of mails. */
              __('Mail to invited clients: %s', 'ct-scan'),
              formatCount(failed_invitation_mail),
            )}
          </Link>
        )}
      </Pile>
    </div>
  );
}

interface PileProps<Item> {
  title: string;
  none: string;
  /** Where the queue has them all. */
  inQueue?: { stage?: Stage };
  pile: { count: number; items: Item[] };
  badge: (item: Item) => ReactNode;
  detail: (item: Item) => ReactNode;
  children?: ReactNode;
}

function Pile<Item extends RequestSummary>({
  title,
  none,
  inQueue,
  pile,
  badge,
  detail,
  children,
}: PileProps<Item>): ReactElement {
  return (
    <Panel title={title} aside={<DueCount count={pile.count} />}>
      {pile.count === 0 ? (
        <p className="ct-muted">{none}</p>
      ) : (
        <ul className="ct-list">
          {pile.items.map((item, index) => (
            <li key={`${item.id} ${index}`}>
              <div className="ct-row is-spread">
                <RequestLink id={item.id} target={item.target} />
                {badge(item)}
              </div>
              <div className="ct-muted">{detail(item)}</div>
            </li>
          ))}
        </ul>
      )}
      {inQueue && pile.count > pile.items.length && (
        <Link to={{ view: 'queue', ...inQueue, order: 'asc' }}>
          {__('See them all in the queue', 'ct-scan')}
        </Link>
      )}
      {children}
    </Panel>
  );
}
