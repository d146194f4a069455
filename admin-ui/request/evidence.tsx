import { Button } from '@wordpress/components';
import { __ } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { RequestDetail } from '../../plugin/contract/requests';
import { download } from '../api/client';
import { useTask } from '../api/use-task';
import { FileList } from '../files/file-list';
import { Badge } from '../parts/badge';
import { Facts, Panel, Verbatim } from '../parts/layout';
import { Banner, FailureBanner } from '../parts/states';
import { TermsButton } from '../parts/terms-button';
import { Time } from '../parts/time';
import { siteKey } from '../wording/format';
import { proofMethodLabel, type Status } from '../wording/labels';
import type { PanelProps } from './actions';
import { languageName } from '../wording/languages';

function proofStatus({ required, verified_at, state }: RequestDetail['control']): Status {
  if (verified_at) return { label: __('Proven', 'ct-scan'), tone: 'good' };
  if (!required) return { label: __('Not required by these terms', 'ct-scan'), tone: 'neutral' };
  if (state === 'requested' || state === 'checking')
    return { label: __('Being checked', 'ct-scan'), tone: 'info' };
  return { label: __('Not proven', 'ct-scan'), tone: 'neutral' };
}

export function Proof({ request: { control }, actions, open }: PanelProps): ReactElement {
  const recorded = (name: string): ReactNode => {
    const value = control.evidence?.[name];
    return typeof value === 'string' && <bdi>{value}</bdi>;
  };
  return (
    <Panel title={__('Proof of control', 'ct-scan')} aside={<Badge {...proofStatus(control)} />}>
      {control.last_miss && !control.verified_at && (
        <Banner tone="warning">
          <strong>{__('After the last check, the customer was told:', 'ct-scan')}</strong>
          <p>{control.last_miss.message}</p>
        </Banner>
      )}
      <Facts
        facts={[
          [__('Method', 'ct-scan'), control.method && proofMethodLabel(control.method)],
          [__('Proven', 'ct-scan'), control.verified_at && <Time at={control.verified_at} />],
          [__('Proven hosts', 'ct-scan'), control.proven_hosts.join(', ')],
          [__('Checks used', 'ct-scan'), control.attempts],
          [__('Reviewed by', 'ct-scan'), recorded('reviewer')],
          [__('Evidence', 'ct-scan'), recorded('evidence')],
          [__('Found at', 'ct-scan'), recorded('host')],
          [
            __('Value SHA-256', 'ct-scan'),
            control.evidence?.value_sha256 && <code>{recorded('value_sha256')}</code>,
          ],
        ]}
      />
      <FileList files={control.files} />
      {actions.has('authorizeRequest') && (
        <div>
          <Button variant="secondary" onClick={() => open('authorizeRequest')}>
            {__('Authority review', 'ct-scan')}
          </Button>
        </div>
      )}
    </Panel>
  );
}

export function Evidence({ request }: { request: RequestDetail }): ReactElement {
  const { id, acceptance, target } = request;
  const task = useTask();
  const bundleName = `evidence-${id}-${siteKey(target).slice(0, 100)}.zip`;
  return (
    <Panel title={__('Signed evidence', 'ct-scan')}>
      <Facts
        facts={[
          [__('Signature', 'ct-scan'), acceptance.signature && <bdi>{acceptance.signature}</bdi>],
          [__('Signed', 'ct-scan'), <Time at={acceptance.accepted_at} exact />],
          [__('Statement', 'ct-scan'), acceptance.statement],
          [
            __('Terms', 'ct-scan'),
            <TermsButton version={acceptance.terms_version} sha256={acceptance.terms_sha256} />,
          ],
          [
            __('Language of the terms', 'ct-scan'),
            acceptance.language && languageName(acceptance.language),
          ],
          [__('Terms SHA-256', 'ct-scan'), <code>{acceptance.terms_sha256}</code>],
          [
            __('Target Summary', 'ct-scan'),
            acceptance.summary && <Verbatim>{acceptance.summary}</Verbatim>,
          ],
          [
            __('Summary SHA-256', 'ct-scan'),
            acceptance.summary_sha256 && <code>{acceptance.summary_sha256}</code>,
          ],
          [__('Came from', 'ct-scan'), acceptance.referrer],
        ]}
      />
      <FailureBanner failure={task.failure} />
      <div className="ct-row">
        <Button
          variant="secondary"
          isBusy={task.busy}
          onClick={() => task.run(() => download('evidenceBundle', { id }, bundleName))}
        >
          {__('Download evidence', 'ct-scan')}
        </Button>
        <Button
          variant="tertiary"
          onClick={() => task.run(() => download('evidenceKeys', {}, 'evidence-key.pem'))}
        >
          {__('Download the key that verifies it', 'ct-scan')}
        </Button>
      </div>
    </Panel>
  );
}
