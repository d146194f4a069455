const MAX_BATCH = 200;
/** A batch that takes longer may be stuck on a dead connection, so the next one goes without it. */
const PATIENCE_MS = 250;

interface Waiting<Item, Answer> {
  item: Item;
  resolve: (answer: Answer) => void;
  reject: (error: unknown) => void;
}

/**
 * Serves together the calls that arrive while the last batch is at the database, or in one turn of
 * the event loop. None is served by a batch that began before it. `serve` answers in order.
 */
export function batched<Item, Answer>(
  serve: (items: Item[]) => Promise<Answer[]>,
): (item: Item) => Promise<Answer> {
  const waiting: Waiting<Item, Answer>[] = [];
  let current: unknown = null;

  function next(): void {
    const batch = waiting.splice(0, MAX_BATCH);
    current = batch.length > 0 ? batch : null;
    if (current === null) return;
    const giveWay = (): void => {
      clearTimeout(patience);
      if (current === batch) current = setImmediate(next);
    };
    const patience = setTimeout(giveWay, PATIENCE_MS);
    void serve(batch.map(({ item }) => item))
      .finally(giveWay)
      .then(
        (answers) => answers.forEach((answer, index) => batch[index]?.resolve(answer)),
        (error: unknown) => batch.forEach(({ reject }) => reject(error)),
      );
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      current ??= setImmediate(next);
    });
}
