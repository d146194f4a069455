import { CheckboxControl, TextControl } from '@wordpress/components';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';

// The browser's own pickers. They hold text, so no time zone can get at a date or a time of day.

interface Props<Value> {
  label: string;
  name?: string;
  help?: ReactNode;
  required?: boolean;
  readOnly?: boolean;
  'aria-invalid'?: boolean;
  value: Value;
  onChange: (value: Value) => void;
}

/** `YYYY-MM-DD`. A half-typed or impossible date reads as null, and makes its form invalid. */
export function DatePicker({
  value,
  onChange,
  min = '2000-01-01',
  ...field
}: Props<string | null> & { min?: string | undefined }): ReactElement {
  return (
    <TextControl
      {...field}
      type="date"
      min={min}
      max="2999-12-31"
      value={value ?? ''}
      onChange={(text) => onChange(text || null)}
    />
  );
}

/** The viewer's own day. */
export function today(): string {
  return readingOf(new Date()).slice(0, 10);
}

function readingOf(moment: Date): string {
  return new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString();
}

/** Holds a reading of the viewer's clock, which `instantOf` turns into a moment. */
export function InstantPicker(field: Props<string>): ReactElement {
  const zone = sprintf(
    /* translators: %s: a time zone, such as Europe/Berlin. */
    __('In your time zone, %s.', 'ct-scan'),
    new Intl.DateTimeFormat().resolvedOptions().timeZone,
  );
  return <TextControl help={zone} {...field} type="datetime-local" max="2999-12-31T23:59" />;
}

export function instantOf(reading: string): string {
  const moment = new Date(reading);
  if (!readingOf(moment).startsWith(reading))
    throw new Error(__('The clocks skip that time in your time zone. Choose another.', 'ct-scan'));
  return moment.toISOString();
}

/** `HH:MM`, or `off`. */
export function TimeOfDayPicker({
  usual,
  ...field
}: Props<string> & { usual: string }): ReactElement {
  const isOff = field.value === 'off';
  if (field.readOnly)
    return <TextControl {...field} value={isOff ? __('Off', 'ct-scan') : field.value} />;
  return (
    <div className="ct-time-of-day">
      <TextControl
        {...field}
        type="time"
        required
        disabled={isOff}
        value={isOff ? '' : field.value}
      />
      <CheckboxControl
        label={__('Off', 'ct-scan')}
        /* translators: %s: the name of a setting. */
        aria-label={sprintf(__('Off: %s', 'ct-scan'), field.label)}
        checked={isOff}
        onChange={(off) => field.onChange(off ? 'off' : usual)}
      />
    </div>
  );
}
