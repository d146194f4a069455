import {
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  type KeyObject,
} from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Knex } from 'knex';
import { homePath } from '../../../runtime/config';
import { writeDurably } from '../../../runtime/durable-file';
import { createOnce } from '../../../runtime/home';
import { readTextFile } from '../../../runtime/text-file';
import { isoTime } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { jsonFact, writeFactOnce } from '../../platform/db/installation';
import { transact } from '../../platform/context/transaction';
import { ActionRefusal } from '../../platform/refusal';
import { type FactValue, installation } from '../../platform/tables/db';
import { fingerprintOf } from './seal';
import { writeLastingFact } from '../../platform/journal/lasting-facts';

// The private key is a file. The database lists the public ones, so that nodes cannot disagree.

export const EVIDENCE_KEY = 'keys/evidence.key';

export type PublicEvidenceKey = FactValue<'evidence_keys'>[number];

function newPrivateKey(): string {
  const { privateKey } = generateKeyPairSync('ed25519');
  return privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
}

function publicHalf(privateKey: KeyObject | string): PublicEvidenceKey {
  const key = createPublicKey(privateKey);
  const pem = key.export({ type: 'spki', format: 'pem' }).toString();
  return { fingerprint: fingerprintOf(key), pem, retired_at: null };
}

/** Undefined if the file is missing, or holds anything else. */
function keyOnThisNode({ config }: Context): KeyObject | undefined {
  const path = homePath(config, EVIDENCE_KEY);
  if (!existsSync(path)) return undefined;
  const text = readTextFile(path, 'Key file');
  try {
    const key = createPrivateKey(text);
    return key.asymmetricKeyType === 'ed25519' ? key : undefined;
  } catch {
    return undefined;
  }
}

function unusable({ config }: Context, why: string): ActionRefusal {
  return new ActionRefusal('evidence_key_unusable', `${homePath(config, EVIDENCE_KEY)} ${why}`);
}

/** For a database that knows no key yet. Other nodes get theirs by copying the file. */
export async function setUpEvidenceKey(ctx: Context): Promise<void> {
  createOnce(homePath(ctx.config, EVIDENCE_KEY), newPrivateKey());
  const key = keyOnThisNode(ctx);
  if (key === undefined) throw unusable(ctx, 'must hold an Ed25519 private key in PEM form.');
  await writeFactOnce(ctx.db, 'evidence_keys', JSON.stringify([publicHalf(key)]));
}

/** The one that signs, then those that did, newest first. */
export async function listEvidenceKeys(db: Knex): Promise<PublicEvidenceKey[]> {
  const row = await installation(db).where({ name: 'evidence_keys' }).forUpdate().first('value');
  return jsonFact({ evidence_keys: row?.value }, 'evidence_keys') ?? [];
}

/** A file that `evidence verify` reads whole. OpenSSL reads its first key. */
export function publicKeysText(keys: PublicEvidenceKey[]): string {
  return keys
    .map(({ fingerprint, pem, retired_at }) => {
      const status = retired_at === null ? 'in use' : `retired ${retired_at}`;
      return `Evidence key ${fingerprint}, ${status}\n${pem}`;
    })
    .join('\n');
}

/** Throws, and says what to do, unless this node has the installation's current key. */
export async function evidenceSigningKey(ctx: Context): Promise<KeyObject> {
  const key = keyOnThisNode(ctx);
  const [current] = await listEvidenceKeys(ctx.db);
  if (key && publicHalf(key).fingerprint === current?.fingerprint) return key;
  throw unusable(
    ctx,
    `${key ? 'is not the key that this installation signs evidence with' : 'is missing or damaged'}. Copy that file from the node that made it, or from a backup. If it is lost, rotate the evidence key.`,
  );
}

/** Replaces the private key, also one that is lost. Bundles signed before still verify. */
export async function rotateEvidenceKey(ctx: Context): Promise<PublicEvidenceKey> {
  const next = newPrivateKey();
  // After a restore, the file may hold a key that has signed bundles and that the list lacks.
  const replaced = keyOnThisNode(ctx);
  await transact(ctx, async (tx) => {
    const { db } = tx;
    const now = isoTime(await ctx.clock.shared(db));
    const earlier = await listEvidenceKeys(db);
    const last = replaced && publicHalf(replaced);
    if (last && !earlier.some(({ fingerprint }) => fingerprint === last.fingerprint))
      earlier.unshift(last);
    const retired = earlier.map((key) => ({ ...key, retired_at: key.retired_at ?? now }));
    await writeLastingFact(tx, 'evidence_keys', JSON.stringify([publicHalf(next), ...retired]));
  });
  await writeDurably(homePath(ctx.config, EVIDENCE_KEY), next);
  return publicHalf(next);
}
