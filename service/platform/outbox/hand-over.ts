import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../context';
import { readFacts } from '../db/installation';
import { demandMayAct } from '../journal/guard';
import { deliver, transportKind } from './deliver';
import type { MailRegistry } from './kinds';
import { mailById } from './outbox';
import type { MailRow } from '../tables/mail';

const WAIT_FOR_SERVICE_MS = 20_000;

/** For a command: sends one mail from here, or waits while the service does, and gives how that went. */
export async function handOver(
  ctx: Context,
  registry: MailRegistry,
  id: number,
): Promise<MailRow & { isLocal: boolean }> {
  await demandMayAct(ctx);
  // This shell may lack the service's mail settings. The local mailbox would then swallow the mail.
  const serviceUsesSmtp = (await readFacts(ctx.db)).mail_transport === 'smtp';
  if (ctx.config.smtp_url !== undefined || !serviceUsesSmtp)
    await deliver(ctx, registry, await mailById(ctx.db, id));
  const mail = await waitForHandOff(ctx, id);
  return { ...mail, isLocal: !serviceUsesSmtp && transportKind(ctx) === 'local' };
}

/** The mail once it has been tried, or as it is after some seconds. */
export async function waitForHandOff(ctx: Context, id: number): Promise<MailRow> {
  const deadline = performance.now() + WAIT_FOR_SERVICE_MS;
  for (;;) {
    const mail = await mailById(ctx.db, id);
    const isUnderWay =
      (mail.state === 'pending' || mail.state === 'unknown') && mail.fault === null;
    if (!isUnderWay || performance.now() > deadline) return mail;
    await sleep(100);
  }
}
