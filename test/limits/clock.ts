/** Stops the time of day, for a service on SQLite too. Timers go on. Gives the moment. */
export function stopClock(at = Date.now()): number {
  jest.spyOn(Date, 'now').mockReturnValue(at);
  return at;
}

/** What `probe` gives a millisecond before the moment, and a millisecond after it. */
export async function eitherSide<T>(moment: number, probe: () => T | PromiseLike<T>) {
  stopClock(moment - 1);
  const before = await probe();
  stopClock(moment + 1);
  return [before, await probe()];
}

afterEach(() => jest.restoreAllMocks());
