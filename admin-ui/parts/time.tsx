import type { ReactElement, ReactNode } from 'react';
import { formatAgo, formatExactTime, formatLocalDate, formatTime } from '../wording/format';

/** With `now`, the service's time, it reads "5 minutes ago" even if the viewer's clock is wrong. */
export function Time({
  at,
  now,
  exact,
}: {
  at: string;
  now?: string;
  exact?: boolean;
}): ReactElement {
  const format = exact ? formatExactTime : formatTime;
  return (
    <time dateTime={at} title={formatExactTime(at)}>
      {now ? formatAgo(at, now) : format(at)}
    </time>
  );
}

/** The day of a moment, where its hour would only be clutter. */
export function Day({ at }: { at: string }): ReactElement {
  return (
    <time dateTime={at} title={formatExactTime(at)}>
      {formatLocalDate(at)}
    </time>
  );
}

/** Nothing without a moment, so that `Facts` leaves its label out too. */
export function timeIfAny(at: string | null): ReactNode {
  return at && <Time at={at} />;
}
