import { existsSync } from 'node:fs';
import { type Config, homePath } from '../../runtime/config';
import { errorMessage } from '../../runtime/errors';
import { INSTALLATION_KEY } from '../../runtime/home';
import { CALLER_ROLES, keyFile, keyIfAny } from '../../runtime/keys';
import { loadServiceConfig } from '../../runtime/last-start';
import { createLogger } from '../../runtime/log';
import { NO_PROGRESS, type Progress } from '../../runtime/progress';
import type { Context } from '../../service/platform/context';
import type { Clock } from '../../service/platform/db/clock';
import { connect, SQLITE_FILE } from '../../service/platform/db/connect';
import { readCurrentFacts, SCHEMA_VERSION } from '../../service/platform/db/schema';
import { blobStore } from '../../service/platform/context/blob-store';
import { evidenceSigningKey } from '../../service/compliance/evidence/signing-key';
import { isDefaultVersion, loadTerms } from '../../service/authorization/intake/terms';
import { loadLanguages } from '../../service/platform/language/languages';
import type { ScannerOptions } from '../../worker/set-up';
import { type Network, systemNetwork } from '../../worker/supervisor/network/network';
import { openSpool } from '../../worker/supervisor/spool';
import { isTrial } from '../run';
import { failed, type Finding, ok, skipped } from './finding';
import * as installation from './installation';
import {
  checkDisk,
  checkKeyFiles,
  checkOwnWorker,
  checkResolver,
  checkSandbox,
  checkSpool,
} from './machine';
import { checkDmarc, checkMail, checkSpf } from './mail';
import { checkUrl, checkWordPress } from './web';
import { openContext } from '../../service/entry/wiring/open-context';
import { checkTranslations } from './translations';

export type Result = { check: string } & Finding;

export interface Surroundings extends ScannerOptions {
  env?: NodeJS.ProcessEnv;
  /** Every lookup and every connection but the database's goes through it. */
  network?: Network;
  clock?: Clock;
  progress?: Progress;
}

/** Runs one check and says whether it passed. If it throws, the error is the fault and `fix` the cure. */
type Check = (
  name: string,
  fix: string,
  look: () => Finding | Promise<Finding>,
) => Promise<boolean>;

const DNS_FIX = 'Name a working DNS server in the setting resolver, and let port 53 through to it.';
const DATABASE_FIX = 'Start the database, or correct database_url.';

export async function examine(around: Surroundings = {}): Promise<Result[]> {
  const results: Result[] = [];
  const check: Check = async (name, fix, look) => {
    (around.progress ?? NO_PROGRESS).step(`Checking ${name}`);
    let finding: Finding;
    try {
      finding = await look();
    } catch (error) {
      finding = failed(errorMessage(error), fix);
    }
    results.push({ check: name, ...finding });
    return finding.status !== 'failed';
  };

  let config: Config | undefined;
  await check('settings', 'Correct the setting that is named.', () => {
    const loaded = loadServiceConfig(around.env);
    if (loaded.secret_file === undefined && !existsSync(homePath(loaded, 'keys')))
      return failed(`${loaded.home} is not set up.`, 'Set CT_SCAN_HOME, or run "ct-scan init".');
    // Only the database knows the profile, and so which shipped terms may be named.
    if (!isDefaultVersion(loaded.supported_terms_version ?? '') || loaded.terms_file)
      loadTerms(loaded);
    loadLanguages(loaded);
    config = loaded;
    return checkTranslations(loaded) ?? ok(loaded.home);
  });
  if (config !== undefined) await examineHome(check, config, around);
  return results;
}

async function examineHome(check: Check, config: Config, around: Surroundings): Promise<void> {
  const network = (): Network => around.network ?? systemNetwork(config.resolver);
  const hasSpool = existsSync(openSpool(config).root);
  const hasDatabase =
    config.database_url !== undefined || existsSync(homePath(config, SQLITE_FILE));
  const hasService = hasDatabase || (!hasSpool && config.site_url === undefined);
  const hasWorker = hasSpool || !hasService;

  await check('keys', 'Run this as the user who owns the home.', () =>
    checkKeyFiles(config, hasService),
  );
  await check('disk', 'Run this as the user who owns the home.', () => checkDisk(config));
  await check('sandbox', 'Mend what is named: a worker does not start until this passes.', () =>
    hasWorker
      ? checkSandbox(config, around, hasService && isTrial(config))
      : skipped('No worker has run in this home. Run doctor where one does.'),
  );
  await check('resolver', DNS_FIX, () => checkResolver(network()));
  if (hasWorker) await check('spool', 'Run this as the worker’s user.', () => checkSpool(config));
  if (!hasService) {
    await check('workers', 'Run this as the worker’s user.', () => checkOwnWorker(config));
    return;
  }

  const ctx = await open(check, config, around.clock);
  try {
    if (ctx) await examineService(check, ctx, network);
    else await check('the rest', '', () => skipped('It needs the database and the keys.'));
  } finally {
    await ctx?.db.destroy();
  }
}

/** Opening a home creates what it lacks, so that is done only once nothing is found lacking. */
async function open(check: Check, config: Config, clock?: Clock): Promise<Context | undefined> {
  let db: Context['db'] | undefined;
  await check('database', DATABASE_FIX, async () => {
    if (config.database_url === undefined && !existsSync(homePath(config, SQLITE_FILE)))
      return failed(
        `There is no ${SQLITE_FILE} here.`,
        'Set database_url, or run "ct-scan restore" or "ct-scan init".',
      );
    db = await connect(config);
    return ok(
      config.database_url ? `${new URL(config.database_url).host} answers.` : 'SQLite opens.',
    );
  });
  const opened = db;
  if (opened === undefined) return undefined;
  const fits = await check(
    'schema',
    'Run the same release on every node, and "ct-scan migrate" after an upgrade.',
    async () => {
      if (!(await opened.schema.hasTable('installation')))
        return failed('The database is empty.', 'Correct database_url, or run "ct-scan init".');
      await readCurrentFacts(opened);
      return ok(`Version ${SCHEMA_VERSION}, as this release needs.`);
    },
  );
  await opened.destroy();
  const keyFiles = [
    homePath(config, INSTALLATION_KEY),
    ...CALLER_ROLES.map((role) => keyFile(config, role)),
  ];
  if (!fits || !keyFiles.every(keyIfAny)) return undefined;

  let ctx: Context | undefined;
  await check(
    'identity',
    'Give every node the same keys/installation.key, keys/evidence.key and uploads_url.',
    async () => {
      ctx = await openContext(config, createLogger('silent'), clock);
      blobStore(ctx);
      await evidenceSigningKey(ctx);
      return ok('The secret, the evidence key and the upload store are this database’s.');
    },
  );
  return ctx;
}

async function examineService(check: Check, ctx: Context, network: () => Network): Promise<void> {
  const leads: installation.ClockLeads = new Map();
  await check('journal', DATABASE_FIX, () => installation.checkJournal(ctx));
  await check('live', DATABASE_FIX, () => installation.checkLive(ctx));
  await check('mail', 'Correct smtp_url.', () => checkMail(ctx, network()));
  await check('spf', DNS_FIX, () => checkSpf(ctx, network()));
  await check('dmarc', DNS_FIX, () => checkDmarc(ctx, network()));
  await check('outbox', DATABASE_FIX, () => installation.checkOutbox(ctx));
  await check(
    'url',
    'Start the service and its proxy, and check the address’s DNS record and certificate.',
    () => checkUrl(ctx, network(), leads),
  );
  await check(
    'wordpress',
    'Bring the site up, or run "ct-scan disconnect wordpress" if it is gone.',
    () => checkWordPress(ctx, network(), leads),
  );
  await check('clocks', DATABASE_FIX, () => installation.checkClocks(ctx, leads));
  await check('workers', DATABASE_FIX, () => installation.checkWorkers(ctx));
  await check('intake', DATABASE_FIX, () => installation.checkIntake(ctx));
  await check('advisories', 'Run "ct-scan advisories update".', () =>
    installation.checkAdvisories(ctx),
  );
  await check('backup', DATABASE_FIX, () => installation.checkBackup(ctx));
}
