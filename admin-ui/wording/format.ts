import { readableHost } from '../../core/readable-host';
import { __, sprintf } from '@wordpress/i18n';
import { COUNT_CAP } from '../api/contract-values';
import { locale } from '../config';

/** Making all the formats would hold up the first paint, and a screen needs few of them. */
export function once<Made>(make: () => Made): () => Made {
  let made: Made | undefined;
  return () => (made ??= make());
}

// No time zone is named, so times are in the viewer's own.
const time = once(
  () => new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'short' }),
);
const exactTime = once(
  () => new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'long' }),
);
const day = once(
  () => new Intl.DateTimeFormat(locale, { month: 'short', day: 'numeric', timeZone: 'UTC' }),
);
const date = once(() => new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeZone: 'UTC' }));
const localDate = once(() => new Intl.DateTimeFormat(locale, { dateStyle: 'medium' }));
const relative = once(() => new Intl.RelativeTimeFormat(locale, { numeric: 'always' }));
const number = once(() => new Intl.NumberFormat(locale));
const percent = once(() => new Intl.NumberFormat(locale, { style: 'percent' }));

export const formatTime = (at: string): string => time().format(new Date(at));
export const formatExactTime = (at: string): string => exactTime().format(new Date(at));
export const formatLocalDate = (at: string): string => localDate().format(new Date(at));
export const formatNumber = (value: number): string => number().format(value);
export const formatShare = (share: number): string => percent().format(share);

/** A calendar date, `YYYY-MM-DD`, is the same in every zone. */
export const formatDay = (isoDate: string): string => day().format(new Date(isoDate));
export const formatDate = (isoDate: string): string => date().format(new Date(isoDate));

export function formatCount(count: number): string {
  return count > COUNT_CAP ? `${formatNumber(COUNT_CAP)}+` : formatNumber(count);
}

export function formatSize(bytes: number): string {
  const [unit, size] =
    bytes < 2 ** 20 ? ['kilobyte', Math.ceil(bytes / 1024)] : ['megabyte', bytes / 2 ** 20];
  return size.toLocaleString(locale, { style: 'unit', unit, maximumFractionDigits: 1 });
}

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

export function secondsSince(at: string, now: string): number {
  return Math.max(0, (Date.parse(now) - Date.parse(at)) / 1000);
}

export function formatAgo(at: string, now: string): string {
  const seconds = secondsSince(at, now);
  const [unit, length] = UNITS.find(([, size]) => seconds >= size) ?? ['second', 1];
  return relative().format(-Math.floor(seconds / length), unit);
}

/** In ASCII, as signed: for an address or a file's name. */
export function siteKey(target: string): string {
  return target.replace(/^https:\/\/|\/$/g, '');
}

export function siteName(target: string): string {
  return siteKey(target).replace(/[^/]+$/, readableHost);
}

export function counted(label: string, count: number): string {
  /* translators: 1: the name of a list, 2: its length. */
  return sprintf(__('%1$s (%2$s)', 'ct-scan'), label, formatNumber(count));
}
