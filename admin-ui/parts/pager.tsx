import { Button } from '@wordpress/components';
import { __ } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import { navigate, useParams } from '../shell/location';
import { InlineSelect } from './inline-select';

export const PAGE_SIZES = ['25', '50', '100', '200'] as const;
export type PageSize = (typeof PAGE_SIZES)[number];

/**
 * Keyset paging. A cursor leads only forwards, so the history entry remembers the ones before it.
 * From a shared link, the only way back is to the first page.
 */
export function Pager({
  next,
  children,
}: {
  next: string | null | undefined;
  children?: ReactNode;
}): ReactElement {
  const params = useParams();
  const trail = (history.state as { trail?: string[] } | null)?.trail ?? [];
  const go = (cursor: string | undefined, before: string[]): void =>
    navigate({ ...params, cursor }, { state: { trail: before } });

  const steps: [string, boolean, () => void][] = [
    [__('First', 'ct-scan'), Boolean(params.cursor), () => go(undefined, [])],
    [__('Previous', 'ct-scan'), trail.length > 0, () => go(trail.at(-1), trail.slice(0, -1))],
    [
      __('Next', 'ct-scan'),
      Boolean(next),
      () => go(next ?? undefined, [...trail, params.cursor ?? '']),
    ],
  ];
  return (
    <div className="ct-pager">
      <div className="ct-row">{children}</div>
      <nav className="ct-row" aria-label={__('Pages', 'ct-scan')}>
        {steps.map(([label, possible, step]) => (
          <Button
            key={label}
            variant="tertiary"
            size="compact"
            disabled={!possible}
            accessibleWhenDisabled
            onClick={step}
          >
            {label}
          </Button>
        ))}
      </nav>
    </div>
  );
}

export function PageSizeSelect({
  value = PAGE_SIZES[0],
  onChange,
}: {
  value: PageSize | undefined;
  onChange: (size: PageSize | undefined) => void;
}): ReactElement {
  return (
    <InlineSelect
      label={__('Rows', 'ct-scan')}
      options={PAGE_SIZES.map((size) => [size, size])}
      value={value}
      onChange={onChange}
    />
  );
}
