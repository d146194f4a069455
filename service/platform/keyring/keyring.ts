import { appendFile, readFile } from 'node:fs/promises';
import type { Knex } from 'knex';
import { parseKey, type SigningKey } from '../../../plugin/contract/signing';
import { type Config, homePath } from '../../../runtime/config';
import { writeDurably } from '../../../runtime/durable-file';
import { errorMessage, OperatorError, unlessMissing } from '../../../runtime/errors';
import {
  CALLER_ROLES,
  type CallerRole,
  keyFile,
  keyFilesOf,
  keyIfAny,
} from '../../../runtime/keys';
import type { Logger } from '../../../runtime/log';
import { SECOND } from '../../../runtime/time';
import type { Clock } from '../db/clock';
import { batched } from '../db/batch';
import { seal, unseal } from './rows';
import { type KeyRow, keyRows } from '../tables/keys';

const NOTE_USE_EVERY_MS = 5 * SECOND;
/** A retired key works for no longer than this. */
const FRESH_MS = 2 * SECOND;
/** In the home as well, so that restoring an earlier database brings no retired key back. */
const RETIRED_FILE = 'retired-keys.txt';

interface Parts {
  config: Config;
  db: Knex;
  clock: Clock;
  log: Logger;
  secret: string;
}

/** The keys that callers may sign with: this node's files and the shared ones, less the retired. */
export class Keyring {
  /** The current key comes first. Each list changes in place, so that a route can keep it. */
  readonly valid: Record<CallerRole, SigningKey[]> = { worker: [], bridge: [] };
  private readonly retired = new Set<string>();
  private readonly notedAt = new Map<string, number>();
  private readonly complaints = new Set<string>();
  /** When the load began that each list comes from. */
  private readonly loadedAt = { worker: -Infinity, bridge: -Infinity };
  private readonly reload = batched(async (callers: null[]) => {
    await this.load();
    return callers;
  });

  constructor(private readonly parts: Parts) {}

  /** Takes over what has been rotated or retired, on this node or another. */
  async refresh(): Promise<void> {
    await this.reload(null);
  }

  /** Before a call's signature is checked. A fault of the database is for the call itself to find. */
  async keepFresh(): Promise<void> {
    const { worker, bridge } = this.loadedAt;
    if (performance.now() - Math.min(worker, bridge) > FRESH_MS)
      await this.refresh().catch(() => undefined);
  }

  /** The key to hand to a new caller. */
  async current(role: CallerRole): Promise<SigningKey> {
    await this.refresh();
    const [key] = this.valid[role];
    if (key !== undefined) return key;
    throw new OperatorError(`There is no valid ${role} key. Run "ct-scan keys rotate ${role}".`);
  }

  async noteUse(role: CallerRole, { id }: SigningKey): Promise<void> {
    const { db, clock } = this.parts;
    if (clock.local() - (this.notedAt.get(role + id) ?? 0) < NOTE_USE_EVERY_MS) return;
    this.notedAt.set(role + id, clock.local());
    await keyRows(db)
      .where({ id, role })
      .update({ used_at: await clock.shared(db) });
  }

  private async load(): Promise<void> {
    const { config, db } = this.parts;
    const began = performance.now();
    // The files first: a rotation writes them only after the database.
    const found = CALLER_ROLES.map((role) => ({
      role,
      main: keyIfAny(keyFile(config, role)),
      files: keyFilesOf(config, role).flatMap((path) => keyIfAny(path) ?? []),
    }));
    const rows = await keyRows(db).orderBy('created_at', 'desc');
    await this.agreeOnRetired(rows);
    for (const { role, main, files } of found) {
      const own = rows.filter((row) => row.role === role);
      await this.register(role, files, own);
      // A slow load may have been overtaken by one that saw a newer key.
      if (began < this.loadedAt[role]) continue;
      this.loadedAt[role] = began;
      await this.settle(role, { main, files }, own);
    }
  }

  private async settle(
    role: CallerRole,
    { main, files }: { main: SigningKey | undefined; files: SigningKey[] },
    rows: KeyRow[],
  ): Promise<void> {
    const isValid = ({ id }: SigningKey): boolean => !this.retired.has(id);
    const madeAt = ({ id }: SigningKey): number =>
      rows.find((row) => row.id === id)?.created_at ?? Infinity;
    const shared = rows
      .flatMap((row) => parseKey(unseal(this.parts.secret, row) ?? '') ?? [])
      .filter(isValid);
    const [newest] = shared;
    const isReplaced = newest && main && (!isValid(main) || madeAt(main) < madeAt(newest));

    const all = [isReplaced ? newest : main, ...shared, ...files].filter(
      (key) => key !== undefined,
    );
    const distinct = new Map(all.filter(isValid).map((key) => [key.id, key]));
    this.valid[role].splice(0, Infinity, ...distinct.values());
    if (isReplaced) await this.replaceFile(role, main, newest);
  }

  /** A worker that shares this home follows its file. Where that is read-only, the key works all the same. */
  private async replaceFile(role: CallerRole, old: SigningKey, next: SigningKey): Promise<void> {
    const { config, db, secret } = this.parts;
    // The file may be the only copy of a key that callers still use.
    await keyRows(db)
      .where({ id: old.id, role, sealed: null, retired_at: null })
      .update({ sealed: seal(secret, role, old.secret) });
    await writeDurably(keyFile(config, role), `${next.secret}\n`).catch((error: unknown) =>
      this.complain(`keys/${role}.key still holds an earlier key`, error),
    );
  }

  private async register(role: CallerRole, files: SigningKey[], rows: KeyRow[]): Promise<void> {
    const { db, clock } = this.parts;
    for (const { id } of files.filter((key) => !rows.some((row) => row.id === key.id))) {
      const created_at = await clock.shared(db);
      await keyRows(db)
        .insert({ id, role, created_at, retired_at: this.retired.has(id) ? created_at : null })
        .onConflict(['id', 'role'])
        .ignore();
    }
  }

  private async agreeOnRetired(rows: KeyRow[]): Promise<void> {
    const { config, db, clock } = this.parts;
    const path = homePath(config, RETIRED_FILE);
    const listed = new Set((await unlessMissing(readFile(path, 'utf8')))?.match(/\w+/g));
    for (const id of listed) this.retired.add(id);
    for (const { id, role, retired_at } of rows) {
      if (retired_at !== null && !listed.has(id)) {
        this.retired.add(id);
        await appendFile(path, `\n${id}`, { mode: 0o600, flush: true }).catch((error: unknown) =>
          this.complain(`${RETIRED_FILE} could not be written`, error),
        );
      } else if (retired_at === null && this.retired.has(id)) {
        await keyRows(db)
          .where({ id, role })
          .update({ sealed: null, retired_at: await clock.shared(db) });
      }
    }
  }

  private complain(what: string, error: unknown): void {
    if (!this.complaints.has(what)) this.parts.log.warn({ fault: errorMessage(error) }, what);
    this.complaints.add(what);
  }
}
