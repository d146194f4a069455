import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactNode } from 'react';
import { call } from '../api/client';
import { FormDialog } from '../parts/dialog';
import { may } from '../shell/session';
import { useToast } from '../shell/toasts';

const WORDS = {
  pause: {
    title: __('Pause all scanning', 'ct-scan'),
    effect: __(
      'From this moment no traffic goes to any customer’s site, the form takes no new requests, and no confirmation mail leaves. A scan that is under way is cut short; queued ones wait.',
      'ct-scan',
    ),
    submit: __('Pause', 'ct-scan'),
    done: __('Scanning is paused.', 'ct-scan'),
  },
  resume: {
    title: __('Resume scanning', 'ct-scan'),
    effect: __('The form opens, and workers take up the queue again.', 'ct-scan'),
    submit: __('Resume', 'ct-scan'),
    done: __('Scanning has resumed.', 'ct-scan'),
  },
};

export function KillSwitch({
  paused,
  onChange,
}: {
  paused: boolean;
  onChange: () => void;
}): ReactNode {
  const toast = useToast();
  // Fixed at the click, so that a refresh cannot turn an open "Pause" into "Resume".
  const [intent, setIntent] = useState<keyof typeof WORDS>();
  if (!may('pause')) return null;

  const offered = paused ? 'resume' : 'pause';
  return (
    <>
      <Button
        variant={paused ? 'primary' : 'secondary'}
        isDestructive={!paused}
        onClick={() => setIntent(offered)}
      >
        {WORDS[offered].title}
      </Button>
      {intent && (
        <FormDialog
          title={WORDS[intent].title}
          submitLabel={WORDS[intent].submit}
          destructive={intent === 'pause'}
          onClose={() => setIntent(undefined)}
          onSubmit={async () => {
            await call('pause', { paused: intent === 'pause' });
            toast(WORDS[intent].done);
            onChange();
          }}
        >
          <p>{WORDS[intent].effect}</p>
        </FormDialog>
      )}
    </>
  );
}
