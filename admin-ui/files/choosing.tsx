import { Button, FormFileUpload } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ComponentProps, DragEvent, ReactElement } from 'react';
import { formatSize } from '../wording/format';

type Take = (files: FileList | null) => void;

export function ChooseButton({
  label,
  size,
  take,
  ...input
}: {
  label: string;
  size?: 'compact';
  accept: string;
  multiple?: boolean;
  take: Take;
}): ReactElement {
  return (
    <FormFileUpload
      {...input}
      onChange={({ target }) => {
        take(target.files);
        // Otherwise choosing the same file again, once mended, would do nothing.
        target.value = '';
      }}
      render={({ openFileDialog }) => (
        <Button variant="secondary" size={size} onClick={openFileDialog}>
          {label}
        </Button>
      )}
    />
  );
}

/** `target` are the props of what takes a drop, and `boxClass` is for the box that shows it. */
export function useDrop(take: Take): { target: ComponentProps<'div'>; boxClass: string } {
  const [isOver, setOver] = useState(false);
  function drag(event: DragEvent): void {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    setOver(event.type === 'dragover');
    if (event.type === 'drop') take(event.dataTransfer.files);
  }
  return {
    target: { onDragOver: drag, onDragLeave: drag, onDrop: drag },
    boxClass: isOver ? 'ct-uploader is-over' : 'ct-uploader',
  };
}

export function demandAtMost(maxBytes: number, file: File): void {
  if (file.size <= maxBytes) return;
  /* translators: %s: a size, such as 20 MB. */
  const message = __('The file is too large. The limit is %s.', 'ct-scan');
  throw new Error(sprintf(message, formatSize(maxBytes)));
}
