import { withProgress } from '../../../runtime/progress';
import { output, type OutputOptions } from '../../../runtime/terminal';
import { serviceConfig } from './context';
import { SAVE_THE_KEY } from './recovery-key';
import { recoveryStep } from '../../ops/backup/recovery-key';
import { connect } from '../../platform/db/connect';
import { readFacts } from '../../platform/db/installation';
import { migrate } from '../../platform/db/migrate';
import { SCHEMA_VERSION } from '../../platform/db/schema';
import { syncCopies } from '../../results/advisories/store';

/** `ct-scan migrate` */
export async function upgrade(options: OutputOptions): Promise<void> {
  const config = serviceConfig();
  const db = await connect(config);
  const [from, step] = await withProgress(async (progress) => {
    progress.step('Upgrading the database');
    const found = await migrate(db);
    await syncCopies({ config, db });
    return [found, recoveryStep(await readFacts(db))] as const;
  }).finally(() => db.destroy());
  const next = from > 0 && step === 'make' ? `\nNo daily backup is made yet. ${SAVE_THE_KEY}` : '';
  output(options, { from, to: SCHEMA_VERSION }, () =>
    from === SCHEMA_VERSION
      ? `The database already has schema ${from}.${next}`
      : `The database went from schema ${from} to ${SCHEMA_VERSION}. Replace any service of an earlier release: it cannot work on this schema.${next}`,
  );
}
