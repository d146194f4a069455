import { Fragment, useEffect } from '@wordpress/element';
import type { ReactElement, ReactNode } from 'react';

const PAGE_TITLE = document.title.replace(/^.*? ‹ /, '');

export function ScreenHeader({
  title,
  detail,
  switcher,
  children,
}: {
  title: string;
  detail?: ReactNode;
  /** Links to the screens that belong with this one. */
  switcher?: ReactNode;
  children?: ReactNode;
}): ReactElement {
  useEffect(() => {
    document.title = `${title} ‹ ${PAGE_TITLE}`;
  }, [title]);
  return (
    <div className="ct-header">
      <div>
        <h1>{title}</h1>
        {detail && <div className="ct-header__detail">{detail}</div>}
      </div>
      {switcher}
      <div className="ct-row">{children}</div>
    </div>
  );
}

export function Panel({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <section className="ct-panel" aria-label={title}>
      <div className="ct-panel__header">
        <h2>{title}</h2>
        {aside}
      </div>
      <div className="ct-panel__body">{children}</div>
    </section>
  );
}

/** Labelled values. One that is absent is left out. */
export function Facts({ facts }: { facts: [label: string, value: ReactNode][] }): ReactElement {
  return (
    <dl className="ct-facts">
      {facts
        .filter(([, value]) => value === 0 || Boolean(value))
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

/** Someone's own text, exactly as they wrote it. */
export function Verbatim({ children }: { children: string }): ReactElement {
  return (
    <div className="ct-verbatim" dir="auto">
      {children}
    </div>
  );
}
