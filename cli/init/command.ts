import { existsSync } from 'node:fs';
import { type Config, homePath } from '../../runtime/config';
import { writeDurably } from '../../runtime/durable-file';
import { OperatorError } from '../../runtime/errors';
import { loadServiceConfig } from '../../runtime/last-start';
import { createLogger } from '../../runtime/log';
import { withProgress } from '../../runtime/progress';
import { EXIT, output, type OutputOptions } from '../../runtime/terminal';
import { readJsonObject } from '../../runtime/text-file';
import { MINUTE } from '../../runtime/time';
import { connectionOf } from '../../service/entry/commands/bridge';
import { showOnce } from '../../service/entry/commands/recovery-key';
import type { Context } from '../../service/platform/context';
import { connect, SQLITE_FILE } from '../../service/platform/db/connect';
import { unmetRequirements } from '../../service/authorization/intake/activation';
import { loadTerms } from '../../service/authorization/intake/terms';
import { transportKind, deliver } from '../../service/platform/outbox/deliver';
import { requests } from '../../service/platform/tables/requests';
import { MAIL } from '../../service/entry/letters/registry';
import { transact } from '../../service/platform/context/transaction';
import { mayAct } from '../../service/platform/journal/guard';
import { addUnlessWaiting, mailById } from '../../service/platform/outbox/outbox';
import { type Answers, type Flags, gatherAnswers } from './answers';
import { atTerminal } from './dialogue';
import { openContext } from '../../service/entry/wiring/open-context';

interface Options extends Flags, OutputOptions {
  testMail: boolean;
  yes?: boolean;
}

interface TestMail {
  state: 'accepted' | 'failed' | 'waiting' | 'skipped';
  detail: string;
}

/** `ct-scan init`. It can be run again: keys, data and settings that it is not given all stay. */
export async function init(options: Options): Promise<void> {
  const before = loadServiceConfig();
  const answers = await (process.stdin.isTTY && !options.yes
    ? atTerminal((dialogue) => gatherAnswers(options, before, dialogue))
    : gatherAnswers(options, before, null));
  const config = { ...before, ...answers } as Config;
  config.fixed = [...before.fixed, ...Object.keys(answers)];
  await refuseToStrandRequests(before, config);

  // The database first: settings that do not work are never saved.
  const ctx = await openContext(config, createLogger('error'));
  try {
    loadTerms(ctx.config);
    const file = await save(config, answers);
    const { connection, text } = await connectionOf(ctx, ctx.url);
    const testMail = await sendTestMail(ctx, options.testMail);
    const unmet = await unmetRequirements(ctx);
    if (testMail.state === 'failed') process.exitCode = EXIT.needsAttention;
    const recovery = await showOnce(ctx, { isPrivate: true });
    const result = {
      home: config.home,
      url: ctx.url,
      test_mail: testMail,
      unmet,
      connection,
      recovery_key: recovery.key,
    };
    output(options, result, () =>
      [
        `Saved ${file}. A service that is running takes it at its next start.`,
        testMail.detail,
        ...(unmet.length > 0 ? ['', 'The form stays closed until you do this:'] : []),
        ...unmet.map(({ fix }) => `  - ${fix}`),
        '',
        'Publish your own terms on the settings screen, and check it all with "ct-scan doctor".',
        recovery.text,
        text,
      ].join('\n'),
    );
  } finally {
    await ctx.db.destroy();
  }
}

async function refuseToStrandRequests(before: Config, after: Config): Promise<void> {
  const leavesSqlite = before.database_url === undefined && after.database_url !== undefined;
  if (!leavesSqlite || !existsSync(homePath(before, SQLITE_FILE))) return;
  const db = await connect(before);
  try {
    if (!(await db.schema.hasTable('requests')) || !(await requests(db).first('id'))) return;
  } finally {
    await db.destroy();
  }
  throw new OperatorError(
    `${homePath(before, SQLITE_FILE)} holds requests, which another database would leave behind. Move them with "ct-scan backup" and "ct-scan restore", or use a new home.`,
  );
}

async function save(config: Config, answers: Answers): Promise<string> {
  const file = homePath(config, 'config.json');
  const settings = { ...readJsonObject(file, 'Configuration'), ...answers };
  await writeDurably(file, `${JSON.stringify(settings, null, 2)}\n`);
  return file;
}

async function sendTestMail(ctx: Context, isWanted: boolean): Promise<TestMail> {
  const to = ctx.config.operator_email;
  if (!isWanted || to === undefined) return { state: 'skipped', detail: 'No test mail was sent.' };
  const id = await transact(ctx, async (tx) => {
    const now = await ctx.clock.shared(tx.db);
    // A running service still has the old settings, and must not get to the mail first.
    const dueAt = transportKind(ctx) === 'local' ? now : now + MINUTE;
    return addUnlessWaiting(tx, { recipient: 'operator', kind: 'test' }, now, dueAt);
  });
  const waiting = (until: string): TestMail => ({
    state: 'waiting',
    detail: `A test mail goes to ${to} as soon as ${until}.`,
  });
  if (transportKind(ctx) === 'local') return waiting('WordPress may send it');
  if (!(await mayAct(ctx))) return waiting('this installation is live (see "ct-scan doctor")');
  await withProgress(async (progress) => {
    progress.step('Sending a test mail');
    await deliver(ctx, MAIL, await mailById(ctx.db, id));
  });
  const { state, fault } = await mailById(ctx.db, id);
  if (state === 'accepted')
    return { state: 'accepted', detail: `A test mail to ${to} was accepted. See that it arrives.` };
  const fix = ctx.config.smtp_url
    ? 'Run init again with another --smtp-url, or with --mail wordpress if this host blocks SMTP.'
    : 'Mend the site’s own mail, and run init again.';
  return { state: 'failed', detail: `The test mail failed: ${fault ?? 'no answer came'}\n${fix}` };
}
