import { EventEmitter } from 'node:events';
import { type Config, homePath, localUrl } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { INSTALLATION_KEY, setUpHome } from '../../../runtime/home';
import { readKey } from '../../../runtime/keys';
import type { Logger } from '../../../runtime/log';
import { setUpEvidenceKey } from '../../compliance/evidence/signing-key';
import { demandEncryptedProviders } from '../../compliance/privacy/protocol';
import { storeFingerprint } from '../../platform/context/blob-store';
import { openBlobStore } from '../../platform/blobs/store';
import type { Context, Current, Signal } from '../../platform/context';
import { type Clock, systemClock } from '../../platform/db/clock';
import { connect } from '../../platform/db/connect';
import { readFacts, secretFingerprint, writeFactOnce } from '../../platform/db/installation';
import { requireSchema } from '../../platform/db/migrate';
import { demandRestoreFinished } from '../../platform/db/unfinished-restore';
import { Keyring } from '../../platform/keyring/keyring';
import { loadLanguages } from '../../platform/language/languages';
import { refresh } from '../../platform/settings/refresh';
import { settleRollback } from '../../compliance/replay/rollback';
import { finishEarlierStops } from '../../authorization/requests/earlier-stops';
import { journalRetired } from '../../ops/keys/rotation';
import { transact } from '../../platform/context/transaction';
import { standbyOf } from '../../platform/journal/standby';
import { keyRows } from '../../platform/tables/keys';

/** Sets up the home and its database if they are empty, and opens them. */
export async function openContext(
  given: Config,
  log: Logger,
  clock: Clock = systemClock,
): Promise<Context> {
  // A copy, because settings that admins change are laid over it.
  const config = { ...given };
  demandEncryptedProviders(config);
  setUpHome(config);
  const shared: Current = { wordpress: null };
  const languages = loadLanguages(config, shared);
  const keyFile = homePath(config, INSTALLATION_KEY);
  const { secret } = readKey(keyFile);
  const db = await connect(config);
  try {
    await demandRestoreFinished(db);
    await requireSchema(db);
    const fingerprint = secretFingerprint(secret);
    await writeFactOnce(db, 'secret_fingerprint', fingerprint);
    const facts = await readFacts(db);
    if (facts.secret_fingerprint !== fingerprint) {
      throw new OperatorError(
        `${keyFile} is not the installation secret that this database was set up with. Copy that file from the first node.`,
      );
    }
    const store = openBlobStore(config);
    if (facts.created_at === undefined) {
      await writeFactOnce(db, 'upload_store', storeFingerprint(store));
      await writeFactOnce(db, 'recovery_key', JSON.stringify({ recipient: null, shown: false }));
      if (config.supported_terms_version === undefined)
        await writeFactOnce(db, 'profile', config.profile);
      await writeFactOnce(db, 'earlier_stops_finished', 'true');
      await writeFactOnce(db, 'created_at', String(await clock.shared(db)));
    }
    const url = config.url ?? facts.url ?? localUrl(config);
    const signals = new EventEmitter<Record<Signal, []>>().setMaxListeners(0);
    const ctx: Context = {
      config,
      db,
      clock,
      log,
      languages,
      secret,
      keys: new Keyring({ config, db, clock, log, secret }),
      url,
      current: shared,
      uploads: store,
      signals,
    };
    if (facts.evidence_keys === undefined) await setUpEvidenceKey(ctx);
    const current = await refresh(ctx);
    await standbyOf(ctx, current);
    if (current.earlier_stops_finished === undefined) await finishUpgrade(ctx);
    return ctx;
  } catch (error) {
    await db.destroy();
    throw error;
  }
}

/** What release 0.2.0 left undone. It needs the service's own rules, which a migration may not use. */
async function finishUpgrade(ctx: Context): Promise<void> {
  await settleRollback(ctx);
  await finishEarlierStops(ctx);
  await transact(ctx, async (tx) => {
    await journalRetired(tx, await keyRows(tx.db).whereNotNull('retired_at'));
    await writeFactOnce(tx.db, 'earlier_stops_finished', 'true');
  });
}
