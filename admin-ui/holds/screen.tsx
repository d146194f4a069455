import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, _x } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { Hold } from '../../plugin/contract/holds';
import { LIVE, useAnswer } from '../api/use-answer';
import { FileList } from '../files/file-list';
import { Badge } from '../parts/badge';
import { Facts, ScreenHeader } from '../parts/layout';
import { RequestLink } from '../parts/link';
import { Pager } from '../parts/pager';
import { Empty, Loaded } from '../parts/states';
import { Tabs } from '../parts/tabs';
import { Time } from '../parts/time';
import { oneOf, useParams } from '../shell/location';
import { may } from '../shell/session';
import { HOLD_LABELS } from '../wording/labels';
import { PickAndPlaceDialog } from './pick-and-place-dialog';
import { ReleaseHoldDialog } from './release-dialog';

export function HoldsScreen(): ReactElement {
  const params = useParams();
  const show = oneOf(['all'], params.show) ?? 'protecting';
  const holds = useAnswer('listHolds', { show, cursor: params.cursor, limit: 25 }, LIVE);
  const [isPlacing, setPlacing] = useState(false);
  const [releasing, setReleasing] = useState<Hold>();

  return (
    <>
      <ScreenHeader
        title={__('Holds', 'ct-scan')}
        detail={__(
          'A hold keeps one request from being cleared or deleted, for a stated purpose and time.',
          'ct-scan',
        )}
      >
        {may('placeHold') && (
          <Button variant="primary" onClick={() => setPlacing(true)}>
            {__('Place hold', 'ct-scan')}
          </Button>
        )}
      </ScreenHeader>
      <div className="ct-table">
        <Tabs
          label={__('Holds', 'ct-scan')}
          tabs={[
            { label: __('Protecting', 'ct-scan'), to: { view: 'holds' }, current: show !== 'all' },
            {
              label: __('All', 'ct-scan'),
              to: { view: 'holds', show: 'all' },
              current: show === 'all',
            },
          ]}
        />
        <Loaded answer={holds}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty
                title={
                  show === 'all'
                    ? __('No hold has been placed', 'ct-scan')
                    : __('No request is on hold', 'ct-scan')
                }
              />
            ) : (
              <ul className="ct-list ct-holds">
                {items.map((hold) => (
                  <HoldItem
                    key={hold.hold_id}
                    hold={hold}
                    onRelease={
                      hold.releasable && may('releaseHold') ? () => setReleasing(hold) : undefined
                    }
                  />
                ))}
              </ul>
            )
          }
        </Loaded>
        {(params.cursor ?? holds.data?.next_cursor) && <Pager next={holds.data?.next_cursor} />}
      </div>
      {isPlacing && (
        <PickAndPlaceDialog onChange={holds.reload} onClose={() => setPlacing(false)} />
      )}
      {releasing && (
        <ReleaseHoldDialog
          hold={releasing}
          onChange={holds.reload}
          onClose={() => setReleasing(undefined)}
        />
      )}
    </>
  );
}

function HoldItem({
  hold,
  onRelease,
}: {
  hold: Hold;
  onRelease: (() => void) | undefined;
}): ReactElement {
  const signed = (at: string, by: string | null): ReactElement => (
    <>
      <Time at={at} /> · <bdi>{by}</bdi>
    </>
  );
  return (
    <li>
      <div>
        <div className="ct-row">
          <RequestLink id={hold.id} target={hold.target} />
          <span className="ct-muted">#{hold.id}</span>
          <Badge {...HOLD_LABELS[hold.status]} />
        </div>
        <p dir="auto">{hold.purpose}</p>
        <FileList files={hold.files} />
      </div>
      <Facts
        facts={[
          [__('Placed', 'ct-scan'), signed(hold.placed_at, hold.placed_by)],
          hold.released_at
            ? [_x('Released', 'a hold', 'ct-scan'), signed(hold.released_at, hold.released_by)]
            : [__('Expiry', 'ct-scan'), <Time at={hold.expires_at} />],
          [__('Protected until', 'ct-scan'), <Time at={hold.protected_until} />],
        ]}
      />
      {onRelease && (
        <Button variant="secondary" size="compact" onClick={onRelease}>
          {__('Release hold', 'ct-scan')}
        </Button>
      )}
    </li>
  );
}
