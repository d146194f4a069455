/** The paths of the pages on which a customer stops checks or declines them. */
export const WAYS_OUT =
  /^\/(stop\/[^/]+(\/all)?|(leave|unsubscribe)\/[^/]+|(status|confirm|waiting)\/[^/]+\/withdraw|invite\/[^/]+\/leave)\/?$/;

/** So that Stops, however many or slow, cannot bring other work to a halt. */
const LONGEST_WAIT_MS = 100;

/** For the whole process, as the event loop is. */
const stops = new Set<Promise<unknown>>();

/** A Stop is many small steps, and on a busy node each would queue behind all other calls. */
export function goFirst<T>(stop: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout;
  const over = new Promise((end) => {
    timer = setTimeout(end, LONGEST_WAIT_MS);
    stop.then(end, end);
  }).then(() => {
    clearTimeout(timer);
    stops.delete(over);
  });
  stops.add(over);
  return stop;
}

/** Waits for the Stops that are under way now, and not for later ones. */
export async function afterStops(): Promise<void> {
  if (stops.size > 0) await Promise.all(stops);
}
