import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { Review } from '../../plugin/contract/review';
import { FormDialog } from '../parts/dialog';
import { Banner } from '../parts/states';
import { SavedReview } from './saved';

interface Props {
  theirs: Review;
  /** Saves on top of the version that was read. */
  onSaveOver: (theirs: Review) => Promise<void>;
}

export function Conflict({ theirs, onSaveOver }: Props): ReactElement {
  // A refresh may bring a later version, which is not the one that was read.
  const [read, setRead] = useState<Review>();
  const see = (
    <Button variant="secondary" size="compact" onClick={() => setRead(theirs)}>
      {__('See their version', 'ct-scan')}
    </Button>
  );
  return (
    <>
      <Banner tone="bad" action={see}>
        {sprintf(
          /* translators: %s: a reviewer's name. */
          __(
            '%s saved this review after you began. Your changes are kept here, and are not saved.',
            'ct-scan',
          ),
          theirs.saved_by ?? '',
        )}
      </Banner>
      {read && (
        <FormDialog
          title={__('Their version', 'ct-scan')}
          size="large"
          submitLabel={__('Save mine over it', 'ct-scan')}
          onSubmit={() => onSaveOver(read)}
          onClose={() => setRead(undefined)}
        >
          <SavedReview review={read} />
          <Banner tone="warning">
            {__(
              'Your changes are added to this version. All that you did not touch stays as they saved it. Where you both changed the same words or the same choice, yours replaces theirs.',
              'ct-scan',
            )}
          </Banner>
        </FormDialog>
      )}
    </>
  );
}
