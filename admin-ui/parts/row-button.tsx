import type { ComponentProps, ReactElement } from 'react';

/** Looks like WordPress's Button, which builds a tooltip for itself: too slow for three in each row. */
export function RowButton({
  variant,
  ...rest
}: { variant: 'link' | 'secondary' | 'tertiary' } & ComponentProps<'button'>): ReactElement {
  const size = variant === 'link' ? '' : 'is-small';
  return <button type="button" className={`components-button is-${variant} ${size}`} {...rest} />;
}
