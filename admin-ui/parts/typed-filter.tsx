import { useEffect, useRef, useState } from '@wordpress/element';
import type { ComponentProps, ReactElement } from 'react';

const PAUSE_MS = 250;

interface Props extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  value: string | undefined;
  onChange: (value: string | undefined) => void;
}

/** Reports its text when the typing pauses, and follows `value` when the address changes. */
export function TypedFilter({ value, onChange, ...input }: Props): ReactElement {
  const [typed, setTyped] = useState<string>();
  const report = useRef(onChange);
  useEffect(() => {
    report.current = onChange;
  });
  useEffect(() => {
    if (typed === undefined) return undefined;
    const timer = setTimeout(() => {
      report.current(typed === '' ? undefined : typed);
      setTyped(undefined);
    }, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <input
      type="search"
      autoComplete="off"
      spellCheck={false}
      {...input}
      value={typed ?? value ?? ''}
      onChange={({ target }) => setTyped(target.value)}
    />
  );
}

export function SearchField({ label, ...props }: Props & { label: string }): ReactElement {
  return (
    <span className="ct-inline-field ct-search">
      <TypedFilter aria-label={label} placeholder={label} maxLength={300} {...props} />
    </span>
  );
}
