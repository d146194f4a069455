/** Resolves at the first SIGTERM, SIGINT or one of `others`. Later ones are ignored, so that draining can finish. */
export function shutdownRequested(...others: NodeJS.Signals[]): Promise<void> {
  return new Promise((resolve) => {
    // npm passes Ctrl-C on to a child that the terminal has already signalled.
    for (const signal of ['SIGTERM', 'SIGINT', ...others]) process.on(signal, () => resolve());
  });
}
