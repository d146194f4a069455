export const DAY_MS = 86_400_000;

/** The date in UTC, as `YYYY-MM-DD`. */
export function dayOf(time: Date | number): string {
  return new Date(time).toISOString().slice(0, 10);
}
