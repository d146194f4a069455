import { setTimeout as sleep } from 'node:timers/promises';
import { DEFACED } from '../lab/broken-sites';
import { isOpen } from '../lab/installation';
import { Page } from '../lab/page';
import type { ReceivedMail } from '../lab/smtp';
import { isCareReport } from './care-invariants';
import { setHomepage, SOUND } from './care-job';
import * as monthEnd from './month-end';
import { Job, linksIn } from './workload';

/** A question that is lost is not asked again. */
const QUESTION_MS = 8000;

/** A client in care who names two recipients, of whom one says yes, and is due a care report. */
abstract class ReportJob extends Job {
  private stopLink: string;
  private hasJoined = false;

  /** Gives the request's id. */
  protected async enrol(homepage = SOUND): Promise<number> {
    const { promises, deployment } = this;
    const host = promises.host.replace('hops', 'plain');
    const [reader, bystander] = ['reader', 'bystander'].map((name) =>
      promises.email.replace('owner', name),
    );
    Object.assign(promises, { host, standing: true, isInCare: true, care: { reader, bystander } });
    setHomepage(deployment, host, homepage);
    const id = await this.sign(true, 'site-care-v1');
    await this.prove(id, await this.confirm(id));
    this.stopLink = await this.mailedLink('stop', id);
    await this.nameRecipients();
    return id;
  }

  private async nameRecipients(): Promise<void> {
    const { care, email: signer } = this.promises;
    const status = await this.awaitLink(signer, 'status');
    if (status === undefined) return;
    const url = `${this.deployment.product.url}/status/${status.token}/recipients`;
    for (const email of [care.reader, care.bystander])
      await this.persist(async () => (await Page.open(url)).submit({ email }));
    await this.awaitQuestion();
    const question = await this.awaitLink(care.reader, 'join');
    if (question === undefined) return;
    care.saidYes = true;
    await this.persist(() => Page.open(question.url, { method: 'POST' }));
    this.hasJoined = true;
  }

  /** It leaves only when no more urgent mail waits. */
  protected awaitQuestion(): Promise<void> {
    return this.persist(async () => {
      const waiting = await this.deployment.query(
        `select outbox.id from outbox join care_recipients on care_recipients.id = care_recipient_id
          where contact_email = ? and state = 'pending'`,
        this.promises.care.reader,
      );
      if (waiting.length > 0) throw new Error('The question still waits.');
    });
  }

  private awaitLink(address: string, kind: 'status' | 'join') {
    const patientUntil = performance.now() + QUESTION_MS;
    return this.persist(async () => {
      const [link] = linksIn(this.deployment.lab.mail.mailTo(address), kind);
      if (link || performance.now() > patientUntil) return link;
      throw new Error(`No ${kind} link has arrived.`);
    });
  }

  protected async leave(): Promise<void> {
    if (!this.hasJoined) return;
    const { care } = this.promises;
    const [{ url }] = linksIn(this.deployment.lab.mail.mailTo(care.reader), 'join');
    await this.persist(async () => {
      const page = await Page.open(url);
      if (!page.text.includes('not on its list')) await page.submit();
    });
    [care.hasLeft, this.hasJoined] = [true, false];
  }

  protected async draft(): Promise<void> {
    await this.persist(() => monthEnd.backdate(this.deployment, this.promises));
    await this.persist(() => monthEnd.draft(this.deployment, this.promises));
  }

  protected release(): Promise<void> {
    return this.persist(() => monthEnd.release(this.deployment, this.promises));
  }

  /** Releases it while the mail server defers all that `fits`, and until `meanwhile` is done. */
  protected async releaseInVain(fits: (mail: ReceivedMail) => boolean, meanwhile: () => unknown) {
    const { deployment, promises } = this;
    deployment.deferrals.add(fits);
    try {
      await this.draft();
      await this.release();
      await this.persist(async () => {
        const { copies } = (await monthEnd.listed(deployment, promises)).report;
        if (copies.some(({ state, fault }) => state === 'pending' && fault === null))
          throw new Error('A copy has not been tried.');
      });
      await meanwhile();
    } finally {
      deployment.deferrals.delete(fits);
    }
  }

  protected isOwnReport(mail: ReceivedMail): boolean {
    return isCareReport(mail) && mail.text.includes(this.promises.host);
  }

  protected async seeDelivered(): Promise<void> {
    const { deployment, promises } = this;
    const readers = [promises.email, ...(this.hasJoined ? [promises.care.reader] : [])];
    const note = () => this.persist(() => monthEnd.noteCopies(deployment, promises, readers));
    await note();
    await this.persist(() => monthEnd.resendUnsent(deployment));
    await note();
  }

  protected stopChecks(): Promise<void> {
    return this.pressStop(this.stopLink);
  }

  /** Whatever the Stop has left gets its chance to be mailed. */
  protected async tempt(): Promise<void> {
    const { deployment, promises } = this;
    await this.persist(async () => {
      await monthEnd.hurryMail(deployment);
      const { report, shown } = await monthEnd.listed(deployment, promises);
      if (report === undefined) return;
      await deployment.admin(`/care/${report.id}/release`, { shown });
      for (const { mail_id } of report.copies)
        await deployment.admin(`/care/${report.id}/resend`, { mail_id });
    });
  }

  protected async firstCheck(homepage?: string): Promise<void> {
    await this.untilOf(await this.enrol(homepage), (request) => !isOpen(request));
  }
}

/** The report goes out, and one of its mails goes wrong. */
export class DeliveredReport extends ReportJob {
  protected async act(): Promise<void> {
    await this.firstCheck();
    const breakage = this.random.pick(['dropped_unanswered', 'kept_unanswered'] as const);
    void this.deployment.mails.set((mail) => this.isOwnReport(mail), breakage);
    await this.draft();
    await this.release();
    await this.seeDelivered();
    await this.stopChecks();
    await this.tempt();
  }
}

/** The site is defaced, and the Stop comes while its report and its alert wait for the mail server. */
export class StopWhileMailWaits extends ReportJob {
  protected async act(): Promise<void> {
    const { deferrals } = this.deployment;
    const isOwnAlert = (mail: ReceivedMail) =>
      mail.subject.startsWith('Alert') && mail.text.includes(this.promises.host);
    deferrals.add(isOwnAlert);
    try {
      await this.firstCheck(DEFACED);
      await this.releaseInVain(
        (mail) => this.isOwnReport(mail),
        () => this.stopChecks(),
      );
    } finally {
      deferrals.delete(isOwnAlert);
    }
    await this.tempt();
  }
}

/** The Stop comes at about the moment of the release. */
export class StopAtRelease extends ReportJob {
  protected async act(): Promise<void> {
    await this.enrol();
    await this.draft();
    const stop = sleep(this.random.between(0, 500)).then(() => this.stopChecks());
    await Promise.all([this.release(), stop]);
    await this.tempt();
  }
}

/** Its story has two halves, with a backup between them. A restore ends it, and undoes the second. */
export abstract class UndoneReport extends ReportJob {
  isReady = false;
  isBackedUp = false;
  isDone = false;

  protected abstract aroundBackup(): Promise<void>;

  /** The backup waits for this client, who would rather go without a recipient. */
  protected async awaitQuestion(): Promise<void> {}

  protected async act(): Promise<void> {
    await this.enrol();
    await this.aroundBackup();
    this.isDone = true;
    await this.untilFound(() => undefined);
  }

  protected async backup(): Promise<void> {
    this.isReady = true;
    await this.untilFound((all) => (this.isBackedUp ? all[0] : undefined));
  }
}

class ReleasedAfterBackup extends UndoneReport {
  protected async aroundBackup(): Promise<void> {
    await this.backup();
    await this.draft();
    await this.release();
    await this.seeDelivered();
  }
}

class MailedAfterBackup extends UndoneReport {
  protected async aroundBackup(): Promise<void> {
    await this.releaseInVain(
      (mail) => this.isOwnReport(mail),
      () => this.backup(),
    );
    await this.seeDelivered();
  }
}

class LeftAfterBackup extends UndoneReport {
  protected async aroundBackup(): Promise<void> {
    await this.backup();
    await this.leave();
  }
}

export const UNDONE_REPORTS = [ReleasedAfterBackup, MailedAfterBackup, LeftAfterBackup];
