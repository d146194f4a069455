import { Button, Modal } from '@wordpress/components';
import { __ } from '@wordpress/i18n';
import type { ComponentProps, ReactElement, ReactNode } from 'react';
import type { Failure } from '../api/failure';
import { useTask } from '../api/use-task';
import { FailureBanner } from './states';

interface DialogProps {
  title: string;
  size?: 'medium' | 'large';
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({
  title,
  size = 'medium',
  onClose,
  children,
  ...rest
}: DialogProps & Pick<ComponentProps<typeof Modal>, 'focusOnMount'>): ReactElement {
  return (
    <Modal
      className="ct-admin ct-dialog"
      title={title}
      size={size}
      onRequestClose={onClose}
      {...rest}
    >
      {children}
    </Modal>
  );
}

export interface FormDialogProps extends DialogProps {
  submitLabel: string;
  destructive?: boolean;
  disabled?: boolean;
  onSubmit: () => Promise<void>;
  onFailure?: (failure: Failure) => void;
  /** Only for the Cancel button: closing the dialog in any other way keeps what it holds. */
  onCancel?: (() => Promise<unknown>) | undefined;
}

/** Closes once `onSubmit` has succeeded. After a refusal it stays open and gives the reason. */
export function FormDialog({
  submitLabel,
  destructive,
  disabled,
  onSubmit,
  onFailure,
  onCancel,
  children,
  ...dialog
}: FormDialogProps): ReactElement {
  const task = useTask(onFailure);
  // Closing in mid-call would hide a refusal.
  const close = (): void => {
    if (!task.busy) dialog.onClose();
  };
  return (
    <Dialog
      {...dialog}
      onClose={close}
      focusOnMount={dialog.size === 'large' || 'firstContentElement'}
    >
      <form
        className="ct-stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!disabled) task.run(() => onSubmit().then(dialog.onClose));
        }}
      >
        {children}
        <FailureBanner failure={task.failure} />
        <div className="ct-row is-end">
          <Button
            variant="tertiary"
            onClick={onCancel ? () => task.run(() => onCancel().then(dialog.onClose)) : close}
          >
            {__('Cancel', 'ct-scan')}
          </Button>
          <Button
            type="submit"
            variant="primary"
            isDestructive={destructive}
            isBusy={task.busy}
            disabled={task.busy || disabled}
            accessibleWhenDisabled
          >
            {submitLabel}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
