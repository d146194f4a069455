import { Button, Spinner } from '@wordpress/components';
import { __, _x } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { Failure } from '../api/failure';
import type { Answer } from '../api/use-answer';
import { ConnectionButton } from './connection-button';

export function Loading(): ReactElement {
  return (
    <div className="ct-empty" role="status">
      <Spinner />
      {__('Loading…', 'ct-scan')}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactElement {
  return (
    <div className="ct-empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Unknown(): ReactElement {
  return <span className="ct-unknown">{__('Unknown', 'ct-scan')}</span>;
}

export function Banner({
  tone,
  action,
  onDismiss,
  children,
}: {
  tone: 'bad' | 'warning' | 'info';
  action?: ReactNode;
  onDismiss?: (() => void) | undefined;
  children: ReactNode;
}): ReactElement {
  return (
    <div className={`ct-banner is-${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <div>{children}</div>
      {action}
      {onDismiss && (
        <Button variant="tertiary" size="compact" onClick={onDismiss}>
          {_x('Dismiss', 'a notice', 'ct-scan')}
        </Button>
      )}
    </div>
  );
}

export function FailureBanner({ failure }: { failure: Failure | undefined }): ReactNode {
  return failure && <Banner tone="bad">{failure.message}</Banner>;
}

export function LoadFailure({ answer }: { answer: Omit<Answer<unknown>, 'replace'> }): ReactNode {
  if (!answer.failure) return null;
  const retry = (
    <div className="ct-row">
      {answer.failure.status >= 500 && <ConnectionButton size="compact" />}
      <Button variant="secondary" size="compact" onClick={answer.reload}>
        {__('Try again', 'ct-scan')}
      </Button>
    </div>
  );
  return (
    <Banner tone="bad" action={retry}>
      {answer.failure.message}{' '}
      {answer.data !== undefined && __('What you see may be out of date.', 'ct-scan')}
    </Banner>
  );
}

/** A failed refresh leaves the content in place, with whatever was typed into it. */
export function Loaded<Data>({
  answer,
  children,
}: {
  answer: Answer<Data>;
  children: (data: Data) => ReactNode;
}): ReactElement {
  return (
    <>
      <LoadFailure answer={answer} />
      {answer.data === undefined ? !answer.failure && <Loading /> : children(answer.data)}
    </>
  );
}

/** The rows stay, faded, until the next ones come, so the page does not jump and the focus is kept. */
export function SteadyList<Data>({
  answer,
  children,
}: {
  answer: Answer<Data>;
  children: (data: Data) => ReactNode;
}): ReactElement {
  return (
    <div className="ct-steady" aria-busy={answer.earlier !== undefined}>
      <Loaded answer={{ ...answer, data: answer.data ?? answer.earlier }}>{children}</Loaded>
    </div>
  );
}
