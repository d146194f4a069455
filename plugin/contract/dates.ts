import { z } from 'zod';

// Three kinds of time, never converted into each other.

/** A day in the calendar, the same in every time zone. It is stored as this text. */
export const calendarDate = z.iso
  .date('expected a real date like 2027-03-31')
  .regex(/^2[01]/, 'expected a year from 2000 to 2199');

/** A reading of the clock, on no particular day. */
export const timeOfDay = z.iso.time({ precision: -1, error: 'expected a time of day like 03:00' });

/** One moment. It is sent with any offset, and comes back in UTC. */
export const instant = z.iso.datetime({
  offset: true,
  error: 'expected a time with its zone, like 2027-03-31T09:30:00Z',
});

/** A moment as an answer gives it: in UTC. */
export const time = z.iso.datetime();
