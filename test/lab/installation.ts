import { execFile } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { promisify } from 'node:util';
import { revealingLines } from '../support/log-rule';
import { Customer } from './customer';
import { Daemon } from './daemon';
import type { Lab } from './lab';
import { createDatabase } from './mariadb';
import { freePort } from './ports';
import { COMMAND, inherited } from './product';
import { waitFor } from './wait';

export const DATABASES = ['SQLite', 'MariaDB'] as const;

export interface InstallationOptions {
  database?: (typeof DATABASES)[number];
  databaseServer?: string;
  /** Keys of config.json, passed as environment variables. */
  settings?: Settings;
  environment?: NodeJS.ProcessEnv;
  binary?: string;
}

type Settings = Record<string, string | number>;

// One client makes every request of a suite.
const ROOMY_QUOTAS = {
  global_daily_limit: 10_000,
  client_hourly_limit: 10_000,
  domain_daily_file_checks: 10_000,
};

/** Takes back what the lab sets for its own convenience. */
export const AS_SHIPPED = Object.fromEntries(
  ['profile', ...Object.keys(ROOMY_QUOTAS)].map((name) => [name, undefined]),
);

export const OPEN_STATES = [
  'awaiting_confirmation',
  'awaiting_control',
  'queued',
  'leased',
  'running',
];

const launched: Daemon[] = [];

// Not in `stop`, where a failure would leave the lab's servers running. Scripts use this file too.
globalThis.afterAll?.(() => {
  const logged = launched.flatMap(({ output }) => output.match(/^\{"level".*/gm) ?? []);
  expect(revealingLines(logged.join('\n'))).toEqual([]);
});

/** The built product with a home of its own, seen only as an operator sees it. */
export class Installation {
  readonly url: string;
  private readonly processes: Daemon[] = [];

  private constructor(
    private readonly lab: Lab,
    private readonly options: InstallationOptions,
    private readonly settings: Settings,
  ) {
    this.url = `${settings.url}`;
    lab.onStop(() => this.stop());
  }

  static async create(lab: Lab, options: InstallationOptions = {}): Promise<Installation> {
    const port = await freePort();
    const server = options.databaseServer ?? process.env.TEST_MARIADB_URL;
    return new Installation(lab, options, {
      home: mkdtempSync(`${lab.folder}/home-`),
      port,
      url: `http://127.0.0.1:${port}`,
      smtp_url: lab.mail.url,
      mail_from: 'checks@example.org',
      ...(options.database === 'MariaDB' && { database_url: await createDatabase(server) }),
      // Its two requests are the easiest to account for. Suites about findings name the other.
      profile: 'r2-header-v1',
      ...ROOMY_QUOTAS,
      ...options.settings,
    });
  }

  get home(): string {
    return `${this.settings.home}`;
  }

  /** `ct-scan start`: a service and a worker. */
  start(): Promise<Daemon> {
    return this.listen('start', {});
  }

  serve(settings: Settings = {}, environment?: NodeJS.ProcessEnv): Promise<Daemon> {
    return this.listen('serve', settings, environment);
  }

  worker(settings: Settings = {}, environment?: NodeJS.ProcessEnv): Promise<Daemon> {
    const worker = this.launch('worker', settings, environment);
    return worker.ready(() => worker.output.includes('worker started'));
  }

  /** Runs an operator command with --json. Rejects, with `code` and `stdout`, when it fails. */
  async command(...args: string[]) {
    return JSON.parse(await this.printed(...args, '--json'));
  }

  /** What an operator command prints for a person. */
  async printed(...args: string[]): Promise<string> {
    const { stdout } = await promisify(execFile)(process.execPath, [this.binary, ...args], {
      env: this.environment({}),
      maxBuffer: 64 * 1024 * 1024,
    });
    return stdout;
  }

  get databaseUrl(): string {
    return `${this.settings.database_url ?? ''}`;
  }

  customer(host: string, serviceUrl = this.url, wishes: Record<string, string> = {}): Customer {
    return new Customer(this.lab, serviceUrl, host, wishes);
  }

  /** What `requests show` says about the customer's request. */
  async request(customer: Customer) {
    const requests = await this.command('requests', 'list');
    const { id } = requests.find(({ target }) => target === customer.target);
    return this.command('requests', 'show', `${id}`);
  }

  /** Waits until the customer's request is no longer open. */
  async finished(customer: Customer) {
    const ended = () => this.processes.flatMap(({ output }) => output.match(/scan ended/g) ?? []);
    let asked = { at: performance.now(), ended: ended().length };
    let request = await this.request(customer);
    const probe = async () => {
      // Each look starts a process, which is worth it only if something may have happened.
      if (
        isOpen(request) &&
        (ended().length > asked.ended || performance.now() > asked.at + 4000)
      ) {
        asked = { at: performance.now(), ended: ended().length };
        request = await this.command('requests', 'show', `${request.id}`);
      }
      return !isOpen(request) && request;
    };
    return waitFor('the request to finish', probe).catch((error) => this.explain(error, request));
  }

  authorize(id: number) {
    const evidence = 'The registrar confirmed the owner by letter.';
    return this.command('requests', 'authorize', `${id}`, '--evidence', evidence);
  }

  /** A worker may not use an admission that came late, so a saturated machine loses a look now and then. */
  async authorizeIfLookWasLost(id: number): Promise<void> {
    const { control } = await this.command('requests', 'show', `${id}`);
    if (control.last_miss?.reason === 'check_failed') await this.authorize(id);
  }

  /**
   * Month-end at the command line: one preview, then the reports that are ready, then each that is
   * held back or must be opened. One that changes meanwhile stays. Gives them as they were shown.
   */
  async releaseCareReports(...options: string[]) {
    const { reports } = await this.command('care', 'preview', ...options);
    const send = (...args: string[]) =>
      this.command('care', 'send', ...args).catch((error) => {
        if (error.code !== 3 && !/has changed since|no care report/.test(error.stderr)) throw error;
      });
    await send(...options);
    for (const { id, status, holds } of reports) {
      // Releasing one of these could be a second copy, or one after a Stop.
      if (holds.some(({ reason }) => reason.startsWith('maybe_'))) continue;
      if (status === 'review') await this.command('care', 'preview', '--report', `${id}`);
      if (status === 'review' || status === 'held') await send('--report', `${id}`);
    }
    return reports;
  }

  /** What `reconcile` finds. It exits with an error when that is anything. */
  mismatches(...options: string[]) {
    return this.command('reconcile', ...options).catch((error) => {
      if (!error.stdout) throw error;
      return JSON.parse(error.stdout);
    });
  }

  async stop(): Promise<void> {
    await Promise.all(this.processes.splice(0).map((each) => each.stop('SIGKILL')));
  }

  /** Throws `error` again, with what was seen and whatever the processes complained of. */
  explain(error: Error, seen: unknown): never {
    const logs = this.processes.flatMap(({ output }) =>
      output
        .split('\n')
        .filter((line) => /\S/.test(line) && !line.includes('"level":"info"'))
        .slice(-10),
    );
    throw new Error([error.message, JSON.stringify(seen), ...logs].join('\n'), { cause: error });
  }

  private listen(command: string, settings: Settings, environment = {}): Promise<Daemon> {
    const health = `http://127.0.0.1:${settings.port ?? this.settings.port}/healthz`;
    const isHealthy = () =>
      fetch(health).then(
        ({ ok }) => ok,
        () => false,
      );
    return this.launch(command, settings, environment).ready(isHealthy);
  }

  private launch(command: string, settings: Settings, environment = {}): Daemon {
    const env = { ...this.environment(settings), ...environment };
    const daemon = new Daemon(process.execPath, [this.binary, command], env);
    this.processes.push(daemon);
    launched.push(daemon);
    return daemon;
  }

  private get binary(): string {
    return this.options.binary ?? COMMAND;
  }

  private environment(overrides: Settings): NodeJS.ProcessEnv {
    const variables = Object.entries({ ...this.settings, ...overrides })
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => [`CT_SCAN_${key.toUpperCase()}`, `${value}`]);
    return {
      ...inherited(),
      NODE_EXTRA_CA_CERTS: this.lab.authority.file,
      ...this.options.environment,
      ...Object.fromEntries(variables),
    };
  }
}

export function isOpen({ state }): boolean {
  return OPEN_STATES.includes(state);
}

/** When each event of one kind happened, in milliseconds since 1970. */
export function eventTimes(request, kind: string): number[] {
  return request.events.filter((event) => event.kind === kind).map(({ at }) => Date.parse(at));
}
