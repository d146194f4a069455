import type { EventEmitter } from 'node:events';
import type { Knex } from 'knex';
import type { Config } from '../../../runtime/config';
import type { Logger } from '../../../runtime/log';
import type { FactValue } from '../tables/db';
import type { BlobStore } from '../blobs/store';
import type { Clock } from '../db/clock';
import type { Keyring } from '../keyring/keyring';
import type { Languages } from '../language/languages';

export type Signal =
  /** A claim may now succeed. */
  | 'work'
  /** Some time has passed, which may have freed work. */
  | 'time'
  /** A scan has seen software that may have to be looked up. */
  | 'software'
  /** An admin has entered a Wordfence key. */
  | 'wordfence'
  /** The outbox has a new row. */
  | 'mail'
  /** WordPress has connected. */
  | 'site'
  /** Another service works on this database. */
  | 'other_node'
  /** Something has happened, so more may follow. */
  | 'activity';

/** What any node may change, as this one last read it. */
export interface Current {
  /** The site that is connected, if any. Customers' links then lead there. */
  readonly wordpress: FactValue<'wordpress'>;
  readonly wordpressSites?: FactValue<'wordpress_sites'> | undefined;
  readonly wordpressLocale?: string | undefined;
  /** The version of the terms that an admin published last. */
  readonly publishedTerms?: string | undefined;
  /** The fingerprint of the upload store that the database was set up with. */
  readonly uploadStore?: string | undefined;
}

/**
 * What every part of the service works with. Only `refresh` changes anything here:
 * `current`, and the settings in `config` that admins can edit.
 */
export interface Context {
  readonly config: Readonly<Config>;
  readonly current: Current;
  readonly db: Knex;
  readonly clock: Clock;
  readonly log: Logger;
  /** To choose from. Whatever writes for a person is given one of them. */
  readonly languages: Languages;
  /** The installation's secret, for derived links and quota keys. */
  readonly secret: string;
  readonly keys: Keyring;
  /** Where this service is reached from outside, without a final slash. */
  readonly url: string;
  /** Reach the store through `blobStore`, which compares it with the one recorded. */
  readonly uploads: BlobStore;
  readonly signals: EventEmitter<Record<Signal, []>>;
}
