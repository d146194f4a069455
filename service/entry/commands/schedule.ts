import { output, type OutputOptions, table } from '../../../runtime/terminal';
import { listSchedule } from '../wiring/tasks';
import { withContext } from './context';

export function schedule(options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    const entries = await listSchedule(ctx);
    output(options, entries, () =>
      entries.length === 0
        ? 'Nothing is scheduled.'
        : table([
            ['COMMAND', 'AT (UTC)', 'LAST RUN', 'NEXT RUN'],
            ...entries.map(({ command, at, last_run_at, next_run_at }) => [
              command,
              at,
              last_run_at,
              next_run_at,
            ]),
          ]),
    );
  });
}
