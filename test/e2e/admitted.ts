import { eventTimes } from '../lab/installation';
import type { LoggedRequest } from '../lab/nginx';

/** Each request in a site's log came after an admission of its own, and a second after the last. */
export function expectAdmittedAndPaced(request: object, log: LoggedRequest[]): void {
  const admissions = eventTimes(request, 'http_admitted');
  expect(admissions).toHaveLength(log.length);
  const story = log.flatMap(({ arrivedAt }, index) => [admissions[index], arrivedAt]);
  expect(story).toEqual(story.toSorted((a, b) => a - b));
  for (const [index, { arrivedAt }] of log.slice(1).entries()) {
    expect(arrivedAt - log[index].endedAt).toBeGreaterThanOrEqual(1000);
  }
}
