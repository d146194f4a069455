import type { Capability } from '../../../plugin/contract/bridge';
import { instant, integer, text } from './columns';
import { type RowOf, table } from './table';
import { hmac } from '../../../plugin/contract/hashing';

const OF_STAFF = {
  kind: 'staff',
  unreachable: 'It is about staff, who are known by name. It goes when the operator is removed.',
} as const;

export const operators = table(
  'operators',
  {
    id: integer.key,
    name: text,
    /** The highest capability. Each includes those before it. */
    role: text.of<Capability>(),
    token_hash: text.orNull.redacted,
    created_at: instant,
  },
  {
    title: 'Operators',
    holds: 'The name and role of each member of staff who may sign in.',
    kept: 'Until the operator is removed.',
    ...OF_STAFF,
  },
);
export type Operator = RowOf<typeof operators>;

/** Recognises an operator again without naming them. One who is added anew has another. */
export function operatorKey(
  { secret }: { secret: string },
  { name, created_at }: Operator,
): string {
  return hmac(secret, `operator|${created_at}|${name}`).slice(0, 32);
}

export const passes = table(
  'operator_passes',
  {
    hash: text.key.redacted,
    operator_id: integer,
    kind: text.of<'link' | 'session'>(),
    expires_at: instant,
  },
  {
    title: 'Operators’ sessions',
    holds: 'A fingerprint of each sign-in link and session of staff.',
    kept: 'Until it expires.',
    ...OF_STAFF,
  },
);
