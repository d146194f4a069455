import { eventTimes } from '../lab/installation';
import type { LoggedRequest } from '../lab/nginx';

/**
 * Each request in a site's log came after an admission of its own, and a second after the last.
 * There may be more admissions than requests, since a worker uses none that came late.
 */
export function expectAdmittedAndPaced(request: object, log: LoggedRequest[]): void {
  const admissions = eventTimes(request, 'http_admitted');
  const unadmitted = log.filter(({ arrivedAt }, index) => {
    const since = log[index - 1]?.arrivedAt ?? 0;
    return !admissions.some((at) => since < at && at <= arrivedAt);
  });
  expect(unadmitted).toEqual([]);
  for (const [index, { arrivedAt }] of log.slice(1).entries()) {
    expect(arrivedAt - log[index].endedAt).toBeGreaterThanOrEqual(1000);
  }
}
