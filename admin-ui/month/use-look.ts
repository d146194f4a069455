import { useRef } from '@wordpress/element';
import type { CareMonth } from '../../plugin/contract/care';

interface Look {
  /** Stands for the drafts that were looked at. */
  shown: string;
  /** The month's revision when the list was first complete. */
  firstSeen: number;
  /** The next answer counts as a new look. */
  renew: () => void;
}

/**
 * Paging, searching and deciding on one report all load the list again, and nobody reads it all
 * again then. So releasing the rest goes by the first answer, until the viewer has reason to look anew.
 */
export function useLook(month: CareMonth): Look {
  const look = useRef({ first: month, latest: month, outdated: null as CareMonth | null });
  const { current } = look;
  if (current.first.is_drafting) Object.assign(current, { first: month, latest: month });
  if (current.outdated && current.outdated !== month)
    Object.assign(current, { latest: month, outdated: null });
  return {
    shown: current.latest.shown,
    firstSeen: current.first.revision,
    renew: () => void (current.outdated = month),
  };
}
