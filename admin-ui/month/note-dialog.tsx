import { TextareaControl } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { CARE_LIMITS } from '../api/contract-values';
import { FormDialog } from '../parts/dialog';

interface Props {
  title: string;
  note: string | null;
  save: (change: { note: string; was: string }) => Promise<void>;
  onClose: () => void;
}

export function NoteDialog({ title, note, save, onClose }: Props): ReactElement {
  const [was] = useState(note ?? '');
  const [text, setText] = useState(was);
  return (
    <FormDialog
      title={title}
      submitLabel={__('Save note', 'ct-scan')}
      onSubmit={() => save({ note: text, was })}
      onClose={onClose}
    >
      <TextareaControl
        label={__('Note', 'ct-scan')}
        help={sprintf(
          /* translators: 1: greatest length, 2: length so far. */
          __('It is not translated. At most %1$d characters; %2$d so far.', 'ct-scan'),
          CARE_LIMITS.noteLength,
          Array.from(text.trim()).length,
        )}
        rows={6}
        dir="auto"
        value={text}
        onChange={setText}
      />
    </FormDialog>
  );
}
