import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import PostalMime from 'postal-mime';
import { challengeRecordName } from '../../plugin/contract/control';
import { OperatorError } from '../../runtime/errors';
import { DAY, HOUR, MINUTE } from '../../runtime/time';
import { lookForProofs } from '../../service/authorization/control/staff-looks';
import { sendInvitations } from '../../service/authorization/invitations/import';
import { sayEnglish } from '../../service/platform/language/wording';
import { listLocalMail, mailboxFolder } from '../../service/platform/outbox/local-mailbox';
import { careReports } from '../../service/platform/tables/care';
import type { CareDocument } from '../../service/platform/tables/care-document';
import type { ReportDocument } from '../../service/platform/tables/report-document';
import { workers } from '../../service/platform/tables/queue';
import { requests } from '../../service/platform/tables/requests';
import { seriesRows } from '../../service/platform/tables/series';
import { monthBounds, monthOf } from '../../service/results/care/month';
import { noteReport } from '../../service/results/month/edit';
import { openReport, releaseOne } from '../../service/results/month/release';
import { beginMonth, draftMonth } from '../../service/results/month/schedule';
import { previewReport, releaseReport } from '../../service/results/review/release';
import { emailOf, HIDDEN_LINKS, type Sample, UP_TO_DATE } from './samples';
import type { Stage } from './stage';
import { hiddenFieldsOf, tickedFieldsOf, visit } from './visitor';

const STAFF = 'Sample Agency';
const PATIENCE_MS = 2 * MINUTE;
const POLL_MS = 50;

/** What the story leaves to read. */
export interface Outcome {
  report: ReportDocument;
  careReport: CareDocument;
}

/** Some weeks of an agency's work, played through the pages, the mail and the tasks that real ones use. */
export class Story {
  /** Leaves room for three weekly checks in last month, and has a fourth due by its end. */
  static start(now: number): number {
    return monthBounds(monthOf(now)).from - 23 * DAY + 12 * HOUR;
  }

  private readonly month: string;

  constructor(
    private readonly stage: Stage,
    private readonly tell: (line: string) => void,
    private readonly interrupted: AbortSignal,
  ) {
    this.month = monthOf(stage.clock.now());
  }

  async play(): Promise<Outcome> {
    const { samples, service } = this.stage;
    const { hotel, garage, florist, bakery } = samples;

    await this.invite([hotel, garage, florist]);
    for (const client of [hotel, garage, florist]) await this.acceptInvitation(client);
    await lookForProofs(service.ctx, { method: 'dns_txt' }, STAFF, sayEnglish);
    await this.checksDone();
    for (const client of [hotel, garage, florist]) await this.release(client);
    this.tell(
      '1. Last month, three clients are invited, sign for weekly checks and prove control.',
    );

    await this.nextChecks();
    Object.assign(hotel, UP_TO_DATE);
    await this.nextChecks();
    this.tell(`2. ${hotel.name} runs an old WordPress and PHP. A later check sees both updated.`);

    garage.injected = HIDDEN_LINKS;
    await this.passTo(Date.now() - 5 * MINUTE);
    await this.askOnForm(bakery);
    await this.nextChecks();
    await this.passTo(Date.now());
    this.tell(`3. Today, hidden links turn up on the site of ${garage.name}. You get an alert.`);

    const report = await this.release(bakery);
    this.tell(`4. ${bakery.name} asks for one check on your form. You review and send its report.`);

    const careReport = await this.releaseCareReport(hotel);
    await this.invite([samples.library]);
    await service.tasks.run('mail');
    this.tell(`5. Last month’s care reports are drafted. You release the one for ${hotel.name}.`);
    return { report, careReport };
  }

  private async invite(clients: Sample[]): Promise<void> {
    const rows = clients.map((client) => [client.host, emailOf(client), client.name].join());
    const list = Buffer.from(['Website,Email,Name', ...rows].join('\n'));
    await sendInvitations(this.stage.service.ctx, list, { frequency: 'weekly' }, STAFF);
  }

  private async acceptInvitation(client: Sample): Promise<void> {
    const page = await visit(await this.mailedLink(client, 'invite'));
    const fields = { ...hiddenFieldsOf(page), ...tickedFieldsOf(page) };
    await visit(page.url, { ...fields, signature: client.name, accept: 'yes' });
  }

  private async askOnForm(lead: Sample): Promise<void> {
    const { url } = this.stage.service.ctx;
    const { host, name } = lead;
    const terms = await visit(`${url}/`, { website: `http://${host}`, name, email: emailOf(lead) });
    await visit(`${url}/sign`, { ...hiddenFieldsOf(terms), signature: name, accept: 'yes' });
    const status = await visit(await this.mailedLink(lead, 'confirm'), {});
    this.stage.proofs.set(challengeRecordName(host), find(/ct-scan-verify=\w+/, status.html));
    await visit(status.url, { method: 'dns_txt' });
  }

  private async mailedLink(reader: Sample, page: string): Promise<string> {
    const { ctx, tasks } = this.stage.service;
    await tasks.run('mail');
    const texts = [];
    for (const name of await listLocalMail(ctx.config)) {
      const mail = await PostalMime.parse(await readFile(join(mailboxFolder(ctx.config), name)));
      if (mail.to?.[0]?.address === emailOf(reader)) texts.push(mail.text);
    }
    return find(new RegExp(`^http\\S+/${page}/\\w+$`, 'm'), texts.join('\n'));
  }

  private async passTo(time: number): Promise<void> {
    const { clock, service } = this.stage;
    // The worker keeps calling, and must not seem silent for the time that is skipped.
    await workers(service.ctx.db).update({ last_seen_at: Math.max(time, clock.now()) });
    clock.moveTo(time);
  }

  /** Lets time pass until every client's next check is due, and made. */
  private async nextChecks(): Promise<void> {
    const { service } = this.stage;
    await this.passTo(
      Math.max(...(await seriesRows(service.ctx.db).pluck('next_run_at')).map(Number)),
    );
    await service.tasks.run('series');
    await this.checksDone();
  }

  private async checksDone(): Promise<void> {
    const { clock, service } = this.stage;
    const { ctx, tasks } = service;
    const giveUpAt = performance.now() + PATIENCE_MS;
    for (;;) {
      await sleep(POLL_MS);
      this.interrupted.throwIfAborted();
      const left = await requests(ctx.db).whereNot({ state: 'completed' });
      if (left.length === 0) break;
      const failed = left.find(({ error_code }) => error_code);
      const stuck = performance.now() > giveUpAt ? left[0] : failed;
      if (stuck) {
        const why = stuck.error_code ?? stuck.state;
        throw new OperatorError(`The demo’s check of ${stuck.host} did not finish: ${why}.`);
      }
    }
    // An alert waits a little for others that may come with it.
    await tasks.run('alerts');
    await this.passTo(clock.now() + MINUTE);
    await tasks.run('alerts');
    await tasks.run('mail');
  }

  /** Reviews a site's first check, and sends its report. */
  private async release({ host }: Sample): Promise<ReportDocument> {
    const { ctx, tasks } = this.stage.service;
    const [id = 0] = await requests(ctx.db).where({ host }).orderBy('id').pluck('id');
    const notes = 'This is where your reviewer adds their own words.';
    await releaseReport(ctx, id, { reviewer: STAFF, notes });
    await tasks.run('mail');
    return previewReport(ctx, id);
  }

  private async releaseCareReport(client: Sample): Promise<CareDocument> {
    const { ctx } = this.stage.service;
    const { month } = this;
    await beginMonth(ctx, month);
    await draftMonth(ctx, month);
    const [id = 0] = await careReports(ctx.db)
      .where({ month, mailbox: emailOf(client) })
      .pluck('id');
    await noteReport(ctx, id, { note: 'This is where you add a few words of your own.' });
    const { shown } = await openReport(ctx, id, STAFF);
    await releaseOne(ctx, id, { by: STAFF, shown });
    return (await openReport(ctx, id, STAFF)).document;
  }
}

function find(pattern: RegExp, text: string): string {
  const found = pattern.exec(text)?.[0];
  if (found === undefined) throw new Error(`The demo expected to find ${pattern.source}.`);
  return found;
}
