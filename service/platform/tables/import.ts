import { text } from './columns';
import { table } from './table';

/** It outlasts the request and its tombstone, so that no later import brings back what was deleted. */
export const ledger = table(
  'imports',
  {
    key: text.key,
    identity: text.orNull,
    /** Of what the original held then. */
    digest: text,
  },
  {
    kind: 'not_personal',
    holds: 'A random identifier and keyed digests of each record that was imported from WordPress.',
  },
);
