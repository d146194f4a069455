import { Button, CheckboxControl, RadioControl } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import type { ProfileId } from '../../plugin/contract/profiles';
import { call } from '../api/client';
import { useAnswer } from '../api/use-answer';
import { Preview } from '../invitations/preview';
import { Dialog, FormDialog } from '../parts/dialog';
import { Panel, Verbatim } from '../parts/layout';
import { Loaded } from '../parts/states';
import { may } from '../shell/session';
import { useToast } from '../shell/toasts';
import { formatNumber } from '../wording/format';
import { useTypedTerms } from './terms-fields';

type Offer = AdminAnswer<'showProfile'>;

const READS: Record<ProfileId, string> = {
  'site-care-v1': __('The whole site: pages, scripts, plugins, domain and mail', 'ct-scan'),
  'passive-site-v1': __('The homepage', 'ct-scan'),
  'r2-header-v1': __('The PHP version alone', 'ct-scan'),
};

export function Profile({ onSwitched }: { onSwitched: () => void }): ReactElement {
  const answer = useAnswer('showProfile', {});
  const [open, setOpen] = useState<'switch' | 'move' | null>(null);
  const close = (): void => setOpen(null);
  return (
    <Panel title={__('What is checked', 'ct-scan')}>
      <Loaded answer={answer}>
        {(offer) => (
          <>
            <p>
              {READS[offer.profile]} <span className="ct-muted">({offer.profile})</span>
            </p>
            {offer.lock && <p className="ct-muted">{offer.lock}</p>}
            {offer.sites_to_move > 0 && <p>{toMove(offer.sites_to_move)}</p>}
            <div className="ct-row">
              {may('switchProfile') && !offer.lock && (
                <Button variant="secondary" onClick={() => setOpen('switch')}>
                  {__('Switch', 'ct-scan')}
                </Button>
              )}
              {may('sendMove') && offer.sites_to_move > 0 && (
                <Button variant="secondary" onClick={() => setOpen('move')}>
                  {__('Invite their owners', 'ct-scan')}
                </Button>
              )}
            </div>
            {open === 'switch' && (
              <SwitchDialog
                offer={offer}
                onSwitched={(switched) => {
                  answer.replace(switched);
                  onSwitched();
                }}
                onClose={close}
              />
            )}
            {open === 'move' && <MoveDialog onClose={close} />}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function toMove(sites: number): string {
  /* translators: %s: a number of websites. */
  const text = _n(
    '%s site still has regular checks that read less, until its owner signs again.',
    '%s sites still have regular checks that read less, until their owners sign again.',
    sites,
    'ct-scan',
  );
  return sprintf(text, formatNumber(sites));
}

interface SwitchProps {
  offer: Offer;
  onSwitched: (offer: Offer) => void;
  onClose: () => void;
}

function SwitchDialog({ offer, onSwitched, onClose }: SwitchProps): ReactElement {
  const toast = useToast();
  const others = (Object.keys(READS) as ProfileId[]).filter((id) => id !== offer.profile);
  const [profile, setProfile] = useState(others[0] ?? offer.profile);
  const [isOwn, setOwn] = useState(offer.has_own_terms);
  const { terms, fields, clear } = useTypedTerms();

  async function submit(): Promise<void> {
    onSwitched(await call('switchProfile', { profile, terms: isOwn ? terms : 'shipped' }));
    if (isOwn) clear();
    toast(__('New signatures are now for that profile.', 'ct-scan'));
  }

  return (
    <FormDialog
      title={__('Switch what is checked', 'ct-scan')}
      size="large"
      submitLabel={__('Switch', 'ct-scan')}
      onSubmit={submit}
      onClose={onClose}
    >
      <p>
        {__(
          'This changes what customers sign from now on. Whatever is signed already stays as it is.',
          'ct-scan',
        )}
      </p>
      <RadioControl
        label={__('Check', 'ct-scan')}
        selected={profile}
        options={others.map((value) => ({ value, label: `${READS[value]} (${value})` }))}
        onChange={(value) => setProfile(value as ProfileId)}
      />
      <details open={!isOwn}>
        <summary>{__('Its shipped terms', 'ct-scan')}</summary>
        <Verbatim>{offer.shipped_terms[profile]}</Verbatim>
      </details>
      <CheckboxControl
        label={__('Use my own terms', 'ct-scan')}
        help={__('They must allow all that the shipped terms allow.', 'ct-scan')}
        checked={isOwn}
        onChange={setOwn}
      />
      {isOwn && fields}
    </FormDialog>
  );
}

function MoveDialog({ onClose }: { onClose: () => void }): ReactElement {
  const answer = useAnswer('previewMove', {});
  return (
    <Dialog
      title={__('Invite owners to the fuller check', 'ct-scan')}
      size="large"
      onClose={onClose}
    >
      <div className="ct-stack">
        <p>
          {__(
            'Each gets one mail, and signs once for all their sites. Until then their checks go on as they are.',
            'ct-scan',
          )}
        </p>
        <Loaded answer={answer}>
          {(preview) => (
            <Preview
              preview={preview}
              hasLines={false}
              send={() => call('sendMove', { plan: preview.plan })}
              onFailure={answer.reload}
            />
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}
