import type { DnsRecord } from './dns';
import type { Lab } from './lab';
import { Page } from './page';
import type { Site } from './site';
import type { ReceivedMail } from './smtp';

export const PROOF_FILE = '/.well-known/ct-scan-challenge.txt';

const NAME = 'Pat Doe';

let customersNamed = 0;

/** A site's owner, who has only the service's pages, a mailbox, and their own DNS and files. */
export class Customer {
  readonly email = `owner-${++customersNamed}@example.net`;
  readonly target: string;
  private statusUrl: string;
  private challenge: string;

  constructor(
    private readonly lab: Lab,
    private readonly serviceUrl: string,
    readonly host: string,
    /** More fields of the form, such as `repeat`. */
    private readonly wishes: Record<string, string> = {},
  ) {
    this.target = `https://${host}/`;
  }

  async sign(): Promise<void> {
    const form = await Page.open(this.serviceUrl);
    const terms = await form.submit({
      website: this.host,
      name: NAME,
      email: this.email,
      ...this.wishes,
    });
    await terms.submit({ signature: NAME, accept: true });
  }

  async confirm(): Promise<void> {
    const page = await Page.open(await this.mailedLink('confirm'));
    const status = await page.submit();
    this.statusUrl = status.url;
    this.challenge = /ct-scan-verify=([0-9a-f]{64})/.exec(status.text)[1];
  }

  async signAndConfirm(): Promise<this> {
    await this.sign();
    await this.confirm();
    return this;
  }

  record(): DnsRecord {
    const value = `ct-scan-verify=${this.challenge}`;
    return { name: `_ct-scan-challenge.${this.host}`, type: 'TXT', value };
  }

  publishRecord(): Promise<void> {
    return this.lab.dns.publish(this.record());
  }

  publishFile(site: Site): void {
    site.publishFile(PROOF_FILE, `${this.challenge}\n`);
  }

  tag(): string {
    return `<meta name="ct-scan-verify" content="${this.challenge}">`;
  }

  async askForCheck(method: 'dns_txt' | 'https_file' | 'meta_tag'): Promise<void> {
    await (await this.statusPage()).submit({ method });
  }

  async proveByDns(): Promise<void> {
    await this.publishRecord();
    await this.askForCheck('dns_txt');
  }

  async stop(): Promise<void> {
    await (await Page.open(await this.mailedLink('stop'))).submit();
  }

  statusPage(): Promise<Page> {
    return Page.open(this.statusUrl);
  }

  report(): Promise<ReceivedMail> {
    return this.lab.mail.waitForMail(
      this.email,
      ({ subject }) => subject === `Your website check: ${this.host}`,
    );
  }

  async mailedLink(kind: 'confirm' | 'stop'): Promise<string> {
    const link = new RegExp(`https?://\\S+/${kind}/[\\w-]+`);
    const mail = await this.lab.mail.waitForMail(this.email, ({ text }) => link.test(text));
    return link.exec(mail.text)[0];
  }
}
