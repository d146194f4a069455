import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 15;

let sliceBeganAt = 0;

/** Gives the items one by one, and lets other work in whenever the loop over them has run for a while. */
export async function* paced<Item>(items: Iterable<Item>): AsyncGenerator<Item> {
  for (const item of items) {
    if (performance.now() - sliceBeganAt > SLICE_MS) {
      await setImmediate();
      sliceBeganAt = performance.now();
    }
    yield item;
  }
}

export async function pacedFind<Item>(
  items: Iterable<Item>,
  fits: (item: Item) => boolean,
): Promise<Item | undefined> {
  for await (const item of paced(items)) if (fits(item)) return item;
  return undefined;
}
