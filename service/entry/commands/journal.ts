import { withProgress } from '../../../runtime/progress';
import { EXIT, output, type OutputOptions } from '../../../runtime/terminal';
import { withContext } from './context';
import { compare, faultOf } from '../../platform/journal/guard';
import { type Replay, replayJournal } from '../../compliance/replay/replay';
import { GO_LIVE } from '../../platform/journal/standby';
import { goLive } from '../../compliance/replay/go-live';
import { findLosses } from '../../compliance/replay/losses';
import { findSetAside } from '../../authorization/requests/set-aside';
import { readFacts } from '../../platform/db/installation';

export function replay(options: OutputOptions & { force?: boolean }): Promise<void> {
  return withContext(async (ctx) => {
    const replayed = await withProgress((progress) =>
      replayJournal(ctx, { force: options.force, waitSeconds: 600, progress }),
    );
    const comparison = await compare(ctx);
    const fault = faultOf(comparison);
    output(options, { standing: comparison.standing, fault, replay: replayed }, () =>
      [replayed && describeReplay(replayed), fault ?? 'The database holds all of the journal.']
        .filter(Boolean)
        .join('\n'),
    );
    if (fault !== null) process.exitCode = EXIT.needsAttention;
  });
}

export function describeReplay({ entries, scans_waiting, mail_waiting }: Replay): string {
  const replayed = `The database had been restored. Journal entries replayed: ${entries}.\nIt is on standby. ${GO_LIVE}`;
  return scans_waiting + mail_waiting === 0
    ? replayed
    : `${replayed}\nWaiting for "ct-scan reconcile": scans ${scans_waiting}, mails ${mail_waiting}.`;
}

/** `ct-scan go-live` */
export function declareLive(options: OutputOptions & { moved?: boolean }): Promise<void> {
  return withContext(async (ctx) => {
    const changed = await goLive(ctx, options);
    const { scans, mail } = await findSetAside(ctx.db);
    const lost = (await findLosses(ctx.db)).length;
    const paused = (await readFacts(ctx.db)).paused === 'true';
    const waiting = { scans_waiting: scans.length, mail_waiting: mail.length };
    output(options, { live: true, changed, paused, ...waiting, lost }, () =>
      [
        changed ? 'This installation is now the live one.' : 'This installation is live already.',
        paused && 'It is paused. Run "ct-scan resume" when it should scan.',
        scans.length + mail.length + lost > 0 &&
          `Run "ct-scan reconcile". Scans that wait for you: ${scans.length}. Mails: ${mail.length}. Losses: ${lost}.`,
      ]
        .filter(Boolean)
        .join('\n'),
    );
  });
}
