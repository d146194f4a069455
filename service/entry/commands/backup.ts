import { existsSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { resolve } from 'node:path';
import { homePath, loadConfig } from '../../../runtime/config';
import { OperatorError, unlessMissing } from '../../../runtime/errors';
import { loadServiceConfig } from '../../../runtime/last-start';
import { withProgress } from '../../../runtime/progress';
import { shutdownRequested } from '../../../runtime/shutdown';
import { EXIT, output, type OutputOptions, print, table } from '../../../runtime/terminal';
import { connect, SQLITE_FILE } from '../../platform/db/connect';
import { openBlobStore } from '../../platform/blobs/store';
import { openBackup } from '../../ops/backup/open';
import { recoveryKeyId } from '../../ops/backup/recovery-key';
import { restoreBackup } from '../../ops/backup/restore';
import { backUp, recordBackup } from '../../ops/backup/run';
import { demandInstallation } from '../../ops/backup/take';
import { type Backup, verifyBackup } from '../../ops/backup/verify';
import { openContext } from '../wiring/open-context';
import { givenRecoveryKey, SAVE_THE_KEY, showOnce } from './recovery-key';
import { GO_LIVE } from '../../platform/journal/standby';

const LOSSES_SHOWN = 30;

type Line = [string, string | number] | false;

interface KeyOption {
  recoveryKey?: string;
}

export async function create(
  destination: string | undefined,
  options: OutputOptions,
): Promise<void> {
  const config = loadServiceConfig();
  if (config.database_url === undefined && !existsSync(homePath(config, SQLITE_FILE)))
    throw new OperatorError(`${config.home} has no database to back up. Set CT_SCAN_HOME.`);
  // So that Ctrl-C leaves no half-written copy of the keys behind.
  const stopping = new AbortController();
  void shutdownRequested().then(() =>
    stopping.abort(new OperatorError('Stopped: no backup made.')),
  );
  const db = await connect(config);
  try {
    await demandInstallation({ config, db });
    const recovery = await showOnce(
      { config, db },
      { isPrivate: process.stdout.isTTY && !options.json },
    );
    const { path, backup, removed } = await withProgress((progress) =>
      backUp({ config, db, progress, signal: stopping.signal }, destination),
    );
    await recordBackup(db, backup);
    const note =
      backup.head.recipient === undefined
        ? `\nIt is not encrypted and holds your keys, because this home has no recovery key yet. After any upgrade: ${SAVE_THE_KEY}`
        : recovery.text.trimEnd();
    report(options, `Backed up and verified.${note}`, {
      path,
      backup,
      values: { removed },
      lines: [removed.length > 0 && ['Rotated out', removed.join(' ')]],
    });
  } finally {
    await db.destroy();
  }
}

export async function verify(path: string, options: OutputOptions & KeyOption): Promise<void> {
  const key = await givenRecoveryKey(options.recoveryKey);
  const backup = await withFile(path, async (file) => {
    const whole = await withProgress((progress) => verifyBackup(file, progress));
    return key ? openBackup(file, whole, loadConfig(), key) : whole;
  });
  const opens = key && backup.head.recipient ? ', and that key opens it' : '';
  report(options, `The backup is whole${opens}.`, { path, backup });
}

export async function restore(
  path: string,
  options: OutputOptions & KeyOption & { replace?: boolean },
): Promise<void> {
  const config = loadServiceConfig();
  const recoveryKey = await givenRecoveryKey(options.recoveryKey);
  const { backup, home, replaced, replay, journalFault, losses } = await withFile(path, (file) =>
    withProgress((progress) =>
      restoreBackup(config, file, openContext, { replace: options.replace, recoveryKey, progress }),
    ),
  );
  const db = await connect(config);
  const recovery = await showOnce({ config, db }, { isPrivate: true }).finally(() => db.destroy());
  const sqlite = homePath(config, SQLITE_FILE);
  const server = config.database_url === undefined ? null : new URL(config.database_url);
  const database = server ? `${server.host}${server.pathname}` : sqlite;
  const store = openBlobStore(config).location;
  const unused = server && existsSync(sqlite) ? sqlite : null;
  report(
    options,
    `Restored, and on standby: it scans nothing, and sends nothing to anyone.\n${GO_LIVE}`,
    {
      path,
      backup,
      values: {
        restored_to: { database, uploads: store },
        ...home,
        replaced,
        unused,
        recovery_key: recovery.key,
        replay,
        journal_fault: journalFault,
        standby: true,
        lost: losses,
      },
      lines: [
        ['Database now', database],
        ['Uploads now', store === 'folder' ? homePath(config, 'uploads') : store],
        replay !== null && ['Journal', `${replay.entries} entries replayed`],
        replay !== null && [
          'Set aside',
          `${replay.scans_waiting} scans, ${replay.mail_waiting} mails`,
        ],
        journalFault !== null && ['Journal fault', journalFault],
        ...losses
          .slice(0, LOSSES_SHOWN)
          .map(({ id, explanation }): Line => [
            'Lost',
            id === null ? explanation : `Request ${id}: ${explanation}`,
          ]),
        losses.length > LOSSES_SHOWN && [
          'Lost',
          `${losses.length - LOSSES_SHOWN} more: see "ct-scan reconcile".`,
        ],
        home.keys.length > 0 && ['Keys added', home.keys.join(' ')],
        home.settings.length > 0 && ['Settings added', home.settings.join(' ')],
        replaced !== null && ['Earlier data', replaced],
        home.replaced_keys !== null && ['Earlier keys', home.replaced_keys],
        unused !== null && [
          'No longer used',
          `${unused} (delete it: erasure no longer reaches it)`,
        ],
      ],
    },
  );
  if (!options.json && recovery.text) print(recovery.text);
  if (journalFault !== null) process.exitCode = EXIT.needsAttention;
}

async function withFile<T>(path: string, use: (file: FileHandle) => Promise<T>): Promise<T> {
  const file = await unlessMissing(open(path));
  if (!file) throw new OperatorError(`There is no file ${resolve(path)}.`);
  try {
    if (!(await file.stat()).isFile())
      throw new OperatorError(`${resolve(path)} is a folder or a pipe. Name one backup file.`);
    return await use(file);
  } finally {
    await file.close();
  }
}

function report(
  options: OutputOptions,
  headline: string,
  about: { path: string; backup: Backup; values?: object; lines?: Line[] },
): void {
  const file = resolve(about.path);
  const { head, contents, bytes } = about.backup;
  const { taken_at, version, database } = head;
  const key = head.recipient === undefined ? null : recoveryKeyId(head.recipient);
  const lines: Line[] = [
    ['File', `${file} (${(bytes / 2 ** 20).toFixed(1)} MB)`],
    ['Taken', `${taken_at}, by ct-scan ${version} on ${database}`],
    ['Recovery key', key ?? 'none: it is not encrypted'],
    ['Requests', contents.rows.requests ?? 0],
    ['Uploads', contents.uploads],
    ...contents.gaps.map((gap): Line => ['Upload at fault', gap]),
    ...(about.lines ?? []),
  ];
  output(
    options,
    {
      file,
      bytes,
      taken_at,
      version,
      database,
      recovery_key_id: key,
      ...contents,
      ...about.values,
    },
    () => `${headline}\n\n${table(lines.filter((line) => line !== false))}`,
  );
  if (contents.gaps.length > 0) process.exitCode = EXIT.needsAttention;
}
