import type { ReactElement } from 'react';

/** The rows on this page that can be chosen, and which of them are ticked. */
export interface Selection {
  eligible: number[];
  /** Those of them that the box of all passes over. */
  oneByOne?: number[];
  ticked: number[];
  onChange: (ticked: number[]) => void;
}

/** The box of one row or, without `id`, of all. */
export function Tick({
  label,
  id,
  selection: { eligible, oneByOne = [], ticked, onChange },
}: {
  label: string;
  id?: number;
  selection: Selection;
}): ReactElement | null {
  if (eligible.length === 0) return null;
  const ids = eligible.filter((each) =>
    id === undefined ? !oneByOne.includes(each) : each === id,
  );
  return (
    <input
      type="checkbox"
      aria-label={label}
      disabled={ids.length === 0}
      checked={ids.length > 0 && ids.every((each) => ticked.includes(each))}
      onChange={({ target }) => {
        const others = ticked.filter((each) => !ids.includes(each));
        onChange(target.checked ? [...others, ...ids] : others);
      }}
    />
  );
}
