import { dayOf } from '../../../core/day';

/** In UTC. `to` is the first moment of the next month. */
export interface Bounds {
  from: number;
  to: number;
}

/** `month` is `YYYY-MM`. */
export function monthBounds(month: string): Bounds {
  if (!/^2\d{3}-(0[1-9]|1[0-2])$/.test(month)) throw new RangeError(`Not a month: ${month}`);
  const [year, number] = month.split('-').map(Number) as [number, number];
  return { from: Date.UTC(year, number - 1), to: Date.UTC(year, number) };
}

export function monthOf(time: number): string {
  return dayOf(time).slice(0, 7);
}

export function monthBefore(month: string): string {
  return monthOf(monthBounds(month).from - 1);
}

export function monthAfter(month: string): string {
  return monthOf(monthBounds(month).to);
}
