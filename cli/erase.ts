import type { OutputOptions } from '../runtime/terminal';
import { erasedAmong } from '../service/compliance/removal/erased-jobs';
import { withContext } from '../service/entry/commands/context';
import { confirm as confirmInService } from '../service/entry/commands/privacy';
import { openSpool } from '../worker/supervisor/spool';

/** `ct-scan privacy confirm`. A worker clears its own spool, but the one of this home may not be running. */
export async function confirm(token: string, options: OutputOptions): Promise<void> {
  await confirmInService(token, options);
  await withContext(async ({ config, db }) => {
    for (const folder of ['pending', 'quarantine'] as const)
      await openSpool(config).removeErased(folder, (ids) => erasedAmong(db, ids));
  });
}
