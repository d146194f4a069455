import { Button, TextControl } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import { call } from '../api/client';
import { useAnswer } from '../api/use-answer';
import { FormDialog } from '../parts/dialog';
import { Panel } from '../parts/layout';
import { Loaded } from '../parts/states';
import { may } from '../shell/session';
import { useToast } from '../shell/toasts';
import { formatDate } from '../wording/format';

type Feed = AdminAnswer<'showWordfence'>;

const KEY_STATES: Record<Feed['key'], string> = {
  none: __('No key is saved.', 'ct-scan'),
  saved: __('A key is saved. It is never shown again.', 'ct-scan'),
  fixed: __('A key is fixed in the service’s configuration.', 'ct-scan'),
};

export function Wordfence(): ReactElement {
  const answer = useAnswer('showWordfence', {});
  const mayChange = may('saveWordfenceKey');
  const [open, setOpen] = useState<'enter' | 'remove' | null>(null);
  return (
    <Panel title={__('Wordfence key', 'ct-scan')}>
      <p className="ct-muted">
        {__(
          'Plugins and themes are checked without one. A free key from your Wordfence account, under Integrations, adds its list of flaws, which covers more paid plugins.',
          'ct-scan',
        )}
      </p>
      <Loaded answer={answer}>
        {(feed) => (
          <>
            <p>
              {KEY_STATES[feed.key]} {feed.key !== 'none' && progressOf(feed)}
            </p>
            {mayChange && feed.key !== 'fixed' && (
              <div className="ct-row">
                <Button variant="secondary" onClick={() => setOpen('enter')}>
                  {feed.key === 'none'
                    ? __('Enter a key', 'ct-scan')
                    : __('Replace the key', 'ct-scan')}
                </Button>
                {feed.key === 'saved' && (
                  <Button variant="tertiary" isDestructive onClick={() => setOpen('remove')}>
                    {__('Remove the key', 'ct-scan')}
                  </Button>
                )}
              </div>
            )}
            {open && (
              <KeyDialog
                removes={open === 'remove'}
                onSaved={answer.replace}
                onClose={() => setOpen(null)}
              />
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function progressOf({ downloads, as_of, failure }: Feed): string {
  if (!downloads) return __('It is not used, because advisory_updates is off.', 'ct-scan');
  /* translators: %s: why a download failed. */
  if (failure !== null) return sprintf(__('The last download failed: %s.', 'ct-scan'), failure);
  if (as_of === null) return __('The list is being fetched, which takes a few minutes.', 'ct-scan');
  /* translators: %s: a date. */
  return sprintf(__('The list is from %s.', 'ct-scan'), formatDate(as_of));
}

interface KeyProps {
  removes: boolean;
  onSaved: (feed: Feed) => void;
  onClose: () => void;
}

function KeyDialog({ removes, onSaved, onClose }: KeyProps): ReactElement {
  const toast = useToast();
  // Not a draft, which the browser would keep.
  const [key, setKey] = useState('');

  async function submit(): Promise<void> {
    onSaved(await call('saveWordfenceKey', { key }));
    toast(
      key.trim() === '' ? __('The key is removed.', 'ct-scan') : __('The key is saved.', 'ct-scan'),
    );
  }

  return (
    <FormDialog
      title={__('Wordfence key', 'ct-scan')}
      submitLabel={removes ? __('Remove the key', 'ct-scan') : __('Save the key', 'ct-scan')}
      onSubmit={submit}
      onClose={onClose}
    >
      {removes ? (
        <p>{__('Wordfence’s list will no longer be brought up to date.', 'ct-scan')}</p>
      ) : (
        <TextControl
          label={__('Key', 'ct-scan')}
          type="password"
          autoComplete="off"
          required
          value={key}
          onChange={setKey}
        />
      )}
    </FormDialog>
  );
}
