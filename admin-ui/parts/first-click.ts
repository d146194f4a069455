import type { MouseEvent } from 'react';

/** Once a row is dealt with the next takes its place, where the second half of a double click would land. */
export function onFirstClick(act: () => void): (event: MouseEvent) => void {
  return ({ detail }) => {
    if (detail <= 1) act();
  };
}
