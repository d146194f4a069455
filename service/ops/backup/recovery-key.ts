import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Knex } from 'knex';
import { type Config, homePath } from '../../../runtime/config';
import { writeDurably } from '../../../runtime/durable-file';
import { OperatorError, unlessMissing } from '../../../runtime/errors';
import { readTextFile } from '../../../runtime/text-file';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { exclusively } from '../../platform/db/exclusive';
import { type Facts, jsonFact, readFacts, writeFact } from '../../platform/db/installation';
import { writeLastingFact } from '../../platform/journal/lasting-facts';

// A recovery key is an age identity. The database has only its public half, the recipient, so that
// any node can write a backup. The home that made the key keeps it, to restore without being asked.

interface Installation {
  config: Config;
  db: Knex;
}

export interface RecoveryKey {
  key: string;
  recipient: string;
}

const KEY = /AGE-SECRET-KEY-1[A-Z\d]{58}/;
const KEY_FILE = /(^|\/)recovery\.\d+\.key$/;

/** Null in a home that an earlier release made, until its operator has asked for a key. */
export function recipientOf(facts: Facts): string | null {
  return jsonFact(facts, 'recovery_key')?.recipient ?? null;
}

/** What the operator has yet to do before a backup could be opened on another machine. */
export function recoveryStep(facts: Facts): 'make' | 'save' | null {
  const { recipient = null, shown = false } = jsonFact(facts, 'recovery_key') ?? {};
  if (recipient === null) return 'make';
  return shown ? null : 'save';
}

/** Finds the key in whatever it was saved with: in either case, and broken over lines. */
export async function parseRecoveryKey(text: string): Promise<RecoveryKey | null> {
  const key = KEY.exec(text.replace(/\s+/g, '').toUpperCase())?.[0];
  if (key === undefined) return null;
  const { identityToRecipient } = await import('age-encryption');
  // A mistyped key fails its checksum.
  return identityToRecipient(key).then(
    (recipient) => ({ key, recipient }),
    () => null,
  );
}

/** The home's own keys, newest first. With `recursive`, those that a restore has set aside too. */
async function savedKeys(config: Config, recursive: boolean): Promise<RecoveryKey[]> {
  const folder = homePath(config, 'keys');
  const names = (await unlessMissing(readdir(folder, { recursive }))) ?? [];
  const keys = names
    .filter((name) => KEY_FILE.test(name))
    .sort()
    .reverse()
    .map((name) => parseRecoveryKey(readTextFile(join(folder, name), 'Recovery key')));
  return (await Promise.all(keys)).filter((key) => key !== null);
}

export async function findRecoveryKey(
  config: Config,
  recipient: string,
): Promise<RecoveryKey | undefined> {
  return (await savedKeys(config, true)).find((key) => key.recipient === recipient);
}

/** The end of the recipient, by which a person can tell two keys apart. */
export function recoveryKeyId(recipient: string): string {
  return recipient.slice(-8);
}

async function saveRecoveryKey(config: Config, { key }: RecoveryKey, at: number): Promise<void> {
  await mkdir(homePath(config, 'keys'), { recursive: true, mode: 0o700 });
  await writeDurably(homePath(config, 'keys', `recovery.${at}.key`), `${key}\n`);
}

/** Saves a new key in the home. No backup is encrypted to it yet. */
export async function makeRecoveryKey(config: Config): Promise<RecoveryKey> {
  const { generateX25519Identity, identityToRecipient } = await import('age-encryption');
  const key = await generateX25519Identity();
  const made = { key, recipient: await identityToRecipient(key) };
  await saveRecoveryKey(config, made, Date.now());
  return made;
}

export function useRecoveryKey(db: Knex, recipient: string | null, shown: boolean): Promise<void> {
  return writeFact(db, 'recovery_key', JSON.stringify({ recipient, shown }));
}

/** The operator has seen this key. If it takes another's place, no restore brings that one back. */
export async function chooseRecoveryKey(ctx: Context, { recipient }: RecoveryKey): Promise<void> {
  const earlier = recipientOf(await readFacts(ctx.db));
  if (earlier === null || earlier === recipient) return useRecoveryKey(ctx.db, recipient, true);
  const value = JSON.stringify({ recipient, shown: true });
  await transact(ctx, (tx) => writeLastingFact(tx, 'recovery_key', value));
}

/** After a restore the home's newest key is used, so that one which was replaced stays so. */
export async function keepRecoveryKey(
  { config, db }: Installation,
  opener: RecoveryKey | null,
  takenAt: number,
): Promise<void> {
  if (opener && !(await savedKeys(config, false)).some(({ key }) => key === opener.key))
    await saveRecoveryKey(config, opener, takenAt);
  const [newest] = await savedKeys(config, false);
  const wasSeen = recoveryStep(await readFacts(db)) === null && newest?.key === opener?.key;
  await useRecoveryKey(db, newest?.recipient ?? null, wasSeen);
}

/**
 * Gives a new installation its key, and gives the key for as long as nobody has seen it. One that an
 * earlier release made gets none unasked: its backups would turn unreadable with nobody looking.
 */
export async function unseenRecoveryKey({ config, db }: Installation): Promise<RecoveryKey | null> {
  const isDue = async (): Promise<boolean> =>
    jsonFact(await readFacts(db), 'recovery_key')?.recipient === null;
  if (await isDue()) {
    await exclusively(db, { name: 'recovery', waitSeconds: 10 }, async () => {
      if (await isDue()) await useRecoveryKey(db, (await makeRecoveryKey(config)).recipient, false);
    });
  }
  const facts = await readFacts(db);
  const recipient = recipientOf(facts);
  if (recipient === null || recoveryStep(facts) === null) return null;
  return (await findRecoveryKey(config, recipient)) ?? null;
}

/** The key of the backups from now on, which is made if there is none or a `fresh` one is wanted. */
export async function currentRecoveryKey(
  { config, db }: Installation,
  fresh: boolean,
): Promise<RecoveryKey> {
  const recipient = fresh ? null : recipientOf(await readFacts(db));
  if (recipient === null) return makeRecoveryKey(config);
  const found = await findRecoveryKey(config, recipient);
  if (found) return found;
  throw new OperatorError(
    `The recovery key ${recoveryKeyId(recipient)} is not in ${homePath(config, 'keys')}. Run this on the node that made it. If it is lost, add --new, and make a backup at once.`,
  );
}
