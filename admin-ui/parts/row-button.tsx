import type { ComponentProps, ReactElement } from 'react';
import { onFirstClick } from './first-click';

interface Props extends Omit<ComponentProps<'button'>, 'onClick'> {
  variant: 'link' | 'secondary' | 'tertiary';
  size?: 'compact' | 'small';
  isDestructive?: boolean;
  onClick: () => void;
}

/** For a table's rows. It looks like WordPress's Button, whose tooltip is too slow to build for each. */
export function RowButton({
  variant,
  size = 'compact',
  isDestructive,
  onClick,
  ...rest
}: Props): ReactElement {
  const looks = [variant, variant !== 'link' && size, isDestructive && 'destructive'];
  const classes = ['components-button', ...looks.flatMap((look) => (look ? `is-${look}` : []))];
  return (
    <button type="button" className={classes.join(' ')} onClick={onFirstClick(onClick)} {...rest} />
  );
}
