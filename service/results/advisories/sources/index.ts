import { DATED_SYSTEMS } from '../../../../core/advisories/data';
import { endOfLife } from './endoflife';
import { phpNet } from './php-net';
import { retireJs } from './retire-js';
import type { Source } from './source';
import { wordfence } from './wordfence';
import { wordpressOrg } from './wordpress-org';

/** The documents that are downloaded whole, whatever the sites run. */
export const SOURCES: readonly Source[] = [
  phpNet,
  endOfLife('php'),
  wordpressOrg,
  retireJs,
  ...DATED_SYSTEMS.map(endOfLife),
  // Last, since it takes minutes.
  wordfence,
];
