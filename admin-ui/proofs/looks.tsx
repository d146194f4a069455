import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer, AdminInput } from '../../plugin/contract/admin-routes';
import type { LeftOut } from '../../plugin/contract/admin/proofs';
import { call } from '../api/client';
import { Banner } from '../parts/states';
import { formatNumber } from '../wording/format';

export interface Asked {
  looks: number;
  /** How many proofs were pending then. */
  pending: number;
}

/** The service takes a page at a time. */
export async function lookForAll(
  input: AdminInput<'lookForProofs'>,
): Promise<{ looks: number; left_out: LeftOut[] }> {
  const all = { looks: 0, left_out: [] as LeftOut[] };
  let cursor: string | undefined;
  do {
    const some = await call('lookForProofs', { ...input, cursor });
    all.looks += some.asked.length;
    all.left_out.push(...some.left_out);
    cursor = some.next_cursor ?? undefined;
  } while (cursor !== undefined);
  return all;
}

export function LookProgress({
  asked,
  counts: { count, looking },
}: {
  asked: Asked | undefined;
  counts: AdminAnswer<'listProofs'>;
}): ReactElement | null {
  if (looking > 0) {
    const all = Math.max(asked?.looks ?? 0, looking);
    const text = sprintf(
      /* translators: %s: a number of proofs. */
      _n(
        'Looking for %s proof. You can leave this page.',
        'Looking for %s proofs. You can leave this page.',
        looking,
        'ct-scan',
      ),
      formatNumber(looking),
    );
    return (
      <Banner tone="info" action={<progress aria-label={text} max={all} value={all - looking} />}>
        {text}
      </Banner>
    );
  }
  if (!asked?.looks) return null;
  return (
    <Banner tone={count === 0 ? 'info' : 'warning'}>
      <span role="status">
        {count === 0
          ? __('The looks are over, and none of these proofs is pending any more.', 'ct-scan')
          : sprintf(
              /* translators: 1: a number of proofs, 2: how many there were before. */
              __(
                'The looks are over. Still pending: %1$s of %2$s, each with its reason below. A new DNS record can take an hour to be seen.',
                'ct-scan',
              ),
              formatNumber(count),
              formatNumber(Math.max(count, asked.pending)),
            )}
      </span>
    </Banner>
  );
}
