import { Button } from '@wordpress/components';
import { useEffect, useState } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { Action, RequestDetail } from '../../plugin/contract/requests';
import { type Answer, LIVE, useAnswer } from '../api/use-answer';
import { Badge, RequestBadge } from '../parts/badge';
import { ScreenHeader } from '../parts/layout';
import { ButtonLink, Link } from '../parts/link';
import { Empty, Loaded } from '../parts/states';
import { forgetDrafts } from '../parts/use-draft';
import { Assignment } from '../review/assignment';
import { Workspace } from '../review/workspace';
import { idIn, useParams } from '../shell/location';
import { siteKey, siteName } from '../wording/format';
import { HOLD_LABELS, reasonLabel } from '../wording/labels';
import { offeredActions } from './actions';
import { Details, HoldPanel, Mail } from './details';
import { OpenDialog } from './dialogs';
import { Evidence, Proof } from './evidence';
import { Result } from './result';
import { RemovalNotice, RetentionPanel } from './retention';
import { SeriesPanel } from './series';
import { Timeline } from './timeline';

export function RequestScreen(): ReactElement {
  const id = idIn(useParams().id);
  return id ? <RequestById id={id} /> : <NoSuchRequest />;
}

function RequestById({ id }: { id: number }): ReactElement {
  const answer = useAnswer('showRequest', { id }, LIVE);
  const isGone = answer.failure?.code === 'request_not_found';
  const { erased_at, findings_cleared_at } = answer.data?.retention ?? {};
  useEffect(() => {
    if (isGone) forgetDrafts(id, ['review', 'authority', 'purpose']);
    else if (findings_cleared_at)
      forgetDrafts(id, erased_at ? ['review', 'authority'] : ['review']);
  }, [id, isGone, erased_at, findings_cleared_at]);
  if (isGone) return <NoSuchRequest />;
  return (
    <Loaded answer={answer}>{(request) => <Request request={request} answer={answer} />}</Loaded>
  );
}

function NoSuchRequest(): ReactElement {
  return (
    <>
      <ScreenHeader title={__('Request', 'ct-scan')} />
      <Empty title={__('There is no request with this number', 'ct-scan')}>
        <Link to={{ view: 'queue' }}>{__('Go to the queue', 'ct-scan')}</Link>
      </Empty>
    </>
  );
}

function Request({
  request,
  answer,
}: {
  request: RequestDetail;
  answer: Answer<RequestDetail>;
}): ReactElement {
  const actions = offeredActions(request);
  const [opened, open] = useState<Action>();
  const hasReview = request.actions.includes('previewReport') || request.report !== null;
  // Once shown it stays, with whatever was typed, even if the request is then revoked.
  const [hadReview] = useState(hasReview);
  const isCleared = request.retention.findings_cleared_at !== null;
  const panel = { request, actions, open };

  const detail = (
    <>
      <span>#{request.id}</span>
      <RequestBadge request={request} />
      {request.revoked_at && request.state !== 'cancelled' && (
        <Badge label={__('Revoked', 'ct-scan')} tone="bad" />
      )}
      {request.hold && request.hold.status !== 'ended' && (
        <Badge {...HOLD_LABELS[request.hold.status]} />
      )}
      {request.error_code && <span>{reasonLabel(request.error_code)}</span>}
    </>
  );
  return (
    <>
      <ScreenHeader title={siteName(request.target)} detail={detail}>
        {request.started_at && !isCleared && (
          <ButtonLink variant="secondary" to={{ view: 'site', site: siteKey(request.target) }}>
            {__('Site history', 'ct-scan')}
          </ButtonLink>
        )}
        {actions.has('resendLink') && (
          <Button variant="secondary" onClick={() => open('resendLink')}>
            {__('Resend link', 'ct-scan')}
          </Button>
        )}
        {actions.has('revokeRequest') && (
          <Button variant="secondary" isDestructive onClick={() => open('revokeRequest')}>
            {__('Revoke', 'ct-scan')}
          </Button>
        )}
      </ScreenHeader>
      <div className="ct-columns">
        <div className="ct-stack">
          <RemovalNotice retention={request.retention} />
          <Result request={request} withFindings={!actions.has('saveReview')} />
          {(hasReview || hadReview) && !isCleared && (
            <Workspace {...panel} onChange={answer.reload} />
          )}
          <Proof {...panel} />
          <Evidence request={request} />
        </div>
        <div className="ct-stack">
          <Assignment {...panel} />
          <Details request={request} />
          <SeriesPanel request={request} />
          <HoldPanel {...panel} />
          <RetentionPanel retention={request.retention} />
          <Mail mail={request.mail} />
          <Timeline events={request.events} />
        </div>
      </div>
      {opened && (
        <OpenDialog
          action={opened}
          request={request}
          answer={answer}
          onClose={() => open(undefined)}
        />
      )}
    </>
  );
}
