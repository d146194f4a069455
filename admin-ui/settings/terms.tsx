import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import { call } from '../api/client';
import { useAnswer } from '../api/use-answer';
import { useTask } from '../api/use-task';
import { Badge } from '../parts/badge';
import { FormDialog } from '../parts/dialog';
import { Panel } from '../parts/layout';
import { FailureBanner, Loaded } from '../parts/states';
import { TermsButton } from '../parts/terms-button';
import { Time } from '../parts/time';
import { useMay } from '../shell/session';
import { useToast } from '../shell/toasts';
import { useTypedTerms } from './terms-fields';

type TermsList = AdminAnswer<'listTerms'>;

export function Terms(): ReactElement {
  const answer = useAnswer('listTerms', {});
  const mayPublish = useMay()('publishTerms');
  const [isPublishing, setPublishing] = useState(false);
  return (
    <Panel title={__('Terms', 'ct-scan')}>
      <p className="ct-muted">
        {__(
          'A published version never changes, and each request keeps the one that was signed.',
          'ct-scan',
        )}
      </p>
      <Loaded answer={answer}>
        {({ versions, locked }) => (
          <>
            <ul className="ct-list">
              {versions.map(({ version, sha256, published_at, served }) => (
                <li key={version}>
                  <div className="ct-row is-spread">
                    <TermsButton version={version} sha256={sha256} />
                    {served && <Badge label={__('In use', 'ct-scan')} tone="good" />}
                  </div>
                  <div className="ct-muted">
                    <Time at={published_at} />
                  </div>
                </li>
              ))}
            </ul>
            {locked && (
              <p className="ct-muted">
                {__(
                  'The version in use is fixed in the service’s config.json or environment.',
                  'ct-scan',
                )}
              </p>
            )}
            {mayPublish && !locked && (
              <div>
                <Button variant="secondary" onClick={() => setPublishing(true)}>
                  {__('New version', 'ct-scan')}
                </Button>
              </div>
            )}
            {isPublishing && (
              <PublishDialog
                current={versions.find(({ served }) => served)?.sha256}
                onPublished={answer.replace}
                onClose={() => setPublishing(false)}
              />
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

interface PublishProps {
  /** The digest of the text in use. */
  current: string | undefined;
  onPublished: (terms: TermsList) => void;
  onClose: () => void;
}

function PublishDialog({ current, onPublished, onClose }: PublishProps): ReactElement {
  const toast = useToast();
  const { terms, fields, setText, clear } = useTypedTerms();
  const copying = useTask();

  async function publish(): Promise<void> {
    onPublished(await call('publishTerms', terms));
    clear();
    toast(__('The new terms are published and in use.', 'ct-scan'));
  }

  return (
    <FormDialog
      title={__('Publish new terms', 'ct-scan')}
      size="large"
      submitLabel={__('Publish', 'ct-scan')}
      onSubmit={publish}
      onClose={onClose}
    >
      <p>
        {__(
          'Customers sign this text from the moment you publish it. It can never be edited or removed.',
          'ct-scan',
        )}
      </p>
      {fields}
      {current && !terms.text && (
        <div>
          <Button
            variant="link"
            onClick={() =>
              copying.run(async () => setText((await call('showTerms', { sha256: current })).text))
            }
          >
            {__('Start from the terms in use', 'ct-scan')}
          </Button>
        </div>
      )}
      <FailureBanner failure={copying.failure} />
    </FormDialog>
  );
}
