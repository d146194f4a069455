import { mkdirSync } from 'node:fs';
import { knex } from 'knex';
import { createPool, type Pool } from 'mysql2/promise';
import { INTERRUPTED } from '../../plugin/contract/obstacles';
import type { Receipt } from '../../plugin/contract/worker-routes';
import { unfoldEvents } from '../../service/authorization/requests/patterns';
import { Spool } from '../../worker/supervisor/spool';
import { MovableClock } from '../lab/clock';
import { Installation } from '../lab/installation';
import type { Lab } from '../lab/lab';
import { type MariaDb, startMariaDb } from '../lab/mariadb';
import { freePort } from '../lab/ports';
import { type Call, type Mishap, startRelay } from '../lab/relay';
import { SmallDisk } from '../lab/small-disk';
import type { Breakage, ReceivedMail } from '../lab/smtp';
import { Agency } from '../lab/wordpress-agency';
import { AGENCY } from './alert-invariants';
import { Offer } from './offer';
import { Supervised } from './supervised';
import { Traps } from './traps';

/** Longer than any lease. */
const LEAP_S = 310;
const NO_QUOTA = 1_000_000;
const MB = 1024 * 1024;

/** Two services behind a relay, three workers on two spools, WordPress, and a MariaDB that may be killed. */
export class Deployment {
  readonly calls = new Traps<Call, Mishap>();
  readonly mails = new Traps<ReceivedMail, Breakage>();
  /** The mail server defers whatever fits one of these. */
  readonly deferrals = new Set<(mail: ReceivedMail) => boolean>();
  /** By lease: each scan's own receipt that was sent, or that a killed worker left on its disk. */
  readonly receipts = new Map<string, Receipt>();
  readonly offer = new Offer((profile) => this.offerProfile(profile));
  readonly databaseClock: MovableClock;
  readonly disks: SmallDisk[];
  readonly spools: Spool[];
  readonly homeDisk: SmallDisk;
  /** Every event that was ever stored, in order, with those that a restore has since undone. */
  readonly history = new Map<string, Record<string, never>>();
  /** The confirmed requests that a restore lost, and whether `reconcile` said so. */
  readonly losses: { id: number; isNamed: boolean }[] = [];
  agency: Agency;
  database: MariaDb;
  product: Installation;
  services: Supervised[];
  workers: Supervised[];
  private pool: Pool;
  private token: string;

  constructor(readonly lab: Lab) {
    this.databaseClock = new MovableClock(lab.folder);
    this.disks = [new SmallDisk(4 * MB), new SmallDisk(4 * MB)];
    this.spools = this.disks.map(({ folder }) => new Spool(`${folder}/spool`));
    this.homeDisk = new SmallDisk(64 * MB);
    lab.onStop(() => [...this.disks, this.homeDisk].forEach((disk) => disk.remove()));
    lab.mail.breakageFor = (mail) =>
      [...this.deferrals].some((fits) => fits(mail)) ? 'deferred' : this.mails.spring(mail);
  }

  async start(binary: string | undefined): Promise<void> {
    const { lab } = this;
    this.database = await startMariaDb(this.databaseClock.environment);
    lab.onStop(this.database.stop);
    const ports = [await freePort(), await freePort()];
    const serviceUrls = ports.map((port) => `http://127.0.0.1:${port}`);
    const url = await startRelay(lab, serviceUrls, (call) => {
      if (call.path.endsWith('/v1/result')) this.noteReceipt(JSON.parse(`${call.body}`));
      return this.calls.spring(call);
    });
    this.product = await Installation.create(lab, {
      binary,
      database: 'MariaDB',
      databaseServer: this.database.url,
      settings: {
        home: `${this.homeDisk.folder}/home`,
        backup_folder: `${lab.folder}/backups`,
        url,
        site_url: url,
        // Left to the admin, who switches it.
        profile: '',
        offer_standing: true,
        reply_to: AGENCY,
        // The run has one month, even if its clock leaps into the next.
        care_day: 0,
        concurrency: 8,
        poll_seconds: 1,
        global_daily_limit: NO_QUOTA,
        target_daily_limit: 10,
        unconfirmed_daily_limit: NO_QUOTA,
        client_hourly_limit: NO_QUOTA,
        domain_daily_file_checks: NO_QUOTA,
      },
    });
    mkdirSync(this.product.home);
    this.openPool();
    lab.onStop(() => this.pool.end().catch(() => undefined));
    this.token = (await this.product.command('operators', 'add', 'admin')).token;

    // One mails by SMTP, and the other through WordPress.
    this.services = [{ port: ports[0] }, { port: ports[1], smtp_url: '' }].map(
      (settings) => new Supervised(lab.folder, (env) => this.product.serve(settings, env)),
    );
    this.workers = [0, 0, 1].map((disk) => {
      const spool = this.spools[disk].root;
      return new Supervised(lab.folder, (env) => this.product.worker({ spool }, env));
    });
    [this.agency] = await Promise.all([
      Agency.create(lab, { databaseServer: this.database.url }),
      ...this.nodes.map((node) => node.start()),
    ]);
    lab.onStop(() => Promise.all(this.nodes.map((node) => node.stop('SIGKILL'))));
    this.agency.sendMailBySmtp(lab);
    await this.agency.connect(this.product);
    await this.agency.press(await this.agency.signIn(), 'mail', { wp_mail: 'on' });
  }

  get nodes(): Supervised[] {
    return [...this.services, ...this.workers];
  }

  /** Moves the database's clock past every lease, so that none has to be waited out. */
  leap(): void {
    this.databaseClock.move(LEAP_S);
  }

  async noteSpooledReceipts(): Promise<void> {
    for (const spool of this.spools) {
      for (const { receipt } of (await spool.pending()).entries) this.noteReceipt(receipt);
    }
  }

  /** Gives the keys of the events that the database has now. */
  async noteHistory(): Promise<Set<string>> {
    const keys = new Set<string>();
    const rows = await this.query('select * from events order by id');
    const stored = rows.map((row: { detail: string }) => ({
      ...row,
      detail: JSON.parse(row.detail),
    }));
    const db = knex({ client: 'mysql2', connection: this.product.databaseUrl });
    const unfolded = await unfoldEvents(db, stored).finally(() => db.destroy());
    const steps = unfolded.flatMap((all) =>
      all.map((one) => ({ ...one, isFolded: all.length > 1 })),
    );
    for (const event of steps) {
      // Folding gives an event the id of its run's last, and a restore may give it its own back.
      const key = JSON.stringify({ ...event, id: undefined, isFolded: undefined });
      this.history.set(key, event);
      keys.add(key);
    }
    return keys;
  }

  /** With none of our own connections open, since `restore` refuses a database that is in use. */
  async alone(work: () => Promise<unknown>): Promise<void> {
    await this.pool.end();
    await work().finally(() => this.openPool());
  }

  private openPool(): void {
    this.pool = createPool({ uri: this.product.databaseUrl, connectionLimit: 2 });
  }

  async query(sql: string, ...values: unknown[]) {
    return (await this.pool.query(sql, values))[0] as never[];
  }

  /** Gives the status of an admin's action. Throws if it is not known what became of it. */
  async admin(path: string, input: object = {}): Promise<number> {
    return (await this.answerTo(path, input)).status;
  }

  async answerTo(path: string, input: object) {
    const response = await fetch(`${this.product.url}/ct-scan/v1/admin${path}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' },
      body: JSON.stringify(input),
    });
    const text = await response.text();
    if (response.status >= 500) throw new Error(`${path} answered ${response.status}: ${text}`);
    return { status: response.status, text };
  }

  /** What a screen is given. Throws unless there is an answer. */
  async read(path: string, query: Record<string, string>) {
    const url = `${this.product.url}/ct-scan/v1/admin${path}?${new URLSearchParams(query)}`;
    const response = await fetch(url, { headers: { authorization: `Bearer ${this.token}` } });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${text}`);
    return JSON.parse(text);
  }

  private async offerProfile(profile: string): Promise<void> {
    const status = await this.admin('/profile', { profile });
    if (status !== 200) throw new Error(`The switch to ${profile} was refused with ${status}.`);
  }

  private noteReceipt(receipt: Receipt): void {
    // This one only says that a worker died.
    if (receipt.error !== INTERRUPTED) this.receipts.set(receipt.lease, receipt);
  }
}
