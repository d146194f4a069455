import { eventTimes } from '../lab/installation';
import type { LoggedRequest } from '../lab/nginx';

/** A worker uses no grant that came late, as one may on a crowded machine. */
const MAX_UNUSED = 5;

/** Each request in a site's log came after an admission of its own, and a second after the last. */
export function expectAdmittedAndPaced(request: object, log: LoggedRequest[]): void {
  const admissions = eventTimes(request, 'http_admitted');
  const unadmitted = log.filter(({ arrivedAt }, index) => {
    const since = log[index - 1]?.arrivedAt ?? 0;
    return !admissions.some((at) => since < at && at <= arrivedAt);
  });
  expect(unadmitted).toEqual([]);
  expect(admissions.length).toBeLessThanOrEqual(log.length + MAX_UNUSED);
  for (const [index, { arrivedAt }] of log.slice(1).entries()) {
    expect(arrivedAt - log[index].endedAt).toBeGreaterThanOrEqual(1000);
  }
}
