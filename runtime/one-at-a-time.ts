export type OneAtATime = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** Makes a queue. Each piece of work begins when the one before it has ended, even in a fault. */
export function oneAtATime(): OneAtATime {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const turn = last.then(work);
    // The result is dropped, so that the queue does not keep a large one in memory.
    last = turn.then(
      () => undefined,
      () => undefined,
    );
    return turn;
  };
}
