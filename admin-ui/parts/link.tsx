import { Button } from '@wordpress/components';
import type { ComponentProps, MouseEvent, ReactElement, ReactNode } from 'react';
import { hrefOf, navigate, type Params } from '../shell/location';
import { siteName } from '../wording/format';

function leadingTo(to: Params): { href: string; onClick: (event: MouseEvent) => void } {
  function follow(event: MouseEvent): void {
    // With a modifier, the browser opens a tab or a window.
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(to);
  }
  return { href: hrefOf(to), onClick: follow };
}

export function Link({ to, ...props }: { to: Params } & ComponentProps<'a'>): ReactElement {
  return <a {...props} {...leadingTo(to)} />;
}

export function ButtonLink({
  to,
  ...props
}: {
  to: Params;
  variant: 'primary' | 'secondary' | 'tertiary';
  children: ReactNode;
}): ReactElement {
  return <Button {...props} {...leadingTo(to)} />;
}

export function RequestLink({ id, target }: { id: number; target?: string }): ReactElement {
  return (
    <Link className="ct-request-link" to={{ view: 'request', id }}>
      {target ? siteName(target) : `#${id}`}
    </Link>
  );
}

export function SiteLink({ site }: { site: string }): ReactElement {
  return (
    <Link className="ct-request-link" to={{ view: 'site', site }}>
      {siteName(site)}
    </Link>
  );
}
