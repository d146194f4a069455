import { withProgress } from '../../../runtime/progress';
import { EXIT, output, type OutputOptions } from '../../../runtime/terminal';
import { addTestMail, testResult } from '../../ops/monitoring/mail';
import { demandMayAct } from '../../platform/journal/guard';
import { transportKind } from '../../platform/outbox/deliver';
import { handOver } from '../../platform/outbox/hand-over';
import { refresh } from '../../platform/settings/refresh';
import { MAIL } from '../letters/registry';
import { withContext } from './context';

export function test(options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    const facts = await refresh(ctx);
    await demandMayAct(ctx);
    // This shell may lack the service's mail settings, and then the service sends it.
    const hasTransport = transportKind(ctx) !== 'local' || facts.mail_transport === 'smtp';
    const { id, to } = await addTestMail(ctx, hasTransport);
    const mail = await withProgress((progress) => {
      progress.step('Sending a test mail');
      return handOver(ctx, MAIL, id);
    });
    const result = testResult(to, mail);
    const texts = {
      accepted: `A test mail to ${to} was accepted. See that it arrives.`,
      failed: `The test mail to ${to} failed: ${result.fault ?? ''}`,
      waiting: `The test mail to ${to} has not left yet. Is the service running?`,
    };
    output(options, result, () => texts[result.state]);
    if (result.state !== 'accepted') process.exitCode = EXIT.failed;
  });
}
