import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import PostalMime from 'postal-mime';
import supertest from 'supertest';
import { loadConfig } from '../../runtime/config';
import { createLogger } from '../../runtime/log';
import { DAY } from '../../runtime/time';
import { type Service, startService } from '../../service/entry/wiring/start';
import { systemClock } from '../../service/platform/db/clock';
import { listLocalMail } from '../../service/platform/outbox/local-mailbox';
import type { TaskRunner } from '../../service/platform/tasks/runner';
import { eventsOf } from '../../service/authorization/requests/events';
import { findRequest } from '../../service/authorization/requests/row';
import { makeHome } from './home';
import { revealingLines } from './log-rule';
import { copySchemaTo } from './schema';

const nextNoon = () => (Math.round(Date.now() / DAY) + 0.5) * DAY;

const running = new Set<TestService>();
afterEach(async () => {
  for (const service of running) await service.stop();
});

/**
 * Takes the runner's timers away, since on a slow machine they would overtake the test. The turns of
 * a start are over when this returns.
 */
async function runOnlyWhenAsked(runner: TaskRunner) {
  for (const state of runner['states']) runner['plan'](state, DAY);
  runner['plan'] = () => undefined;
  for (const { name, first } of runner.tasks) if (first === 0) await runner.run(name);
}

/**
 * The real service on a loopback port, with a clock that a test can move. A task has a turn when a
 * signal wakes it, as new mail does, or when the test calls `service.tasks.run(name)`.
 */
export class TestService {
  readonly logs: string[] = [];
  service!: Service;

  private constructor(
    readonly home: string,
    private readonly time: { aheadMs: number; stoppedAt?: number },
  ) {}

  static start(settings: object = {}, files = {}) {
    const home = makeHome({ port: 0, profile: 'r2-header-v1', ...settings }, files);
    // Each series has its own time of day, so the hour decides which is due first.
    return TestService.startIn(home, 'offer_standing' in settings ? nextNoon() : Date.now());
  }

  static startIn(home: string, now = Date.now()) {
    return new TestService(home, { aheadMs: now - Date.now() }).boot({});
  }

  /** Another node on the same home and clock. `env` overrides settings. */
  async sibling(env: Record<string, string> = {}) {
    // In one process, a second SQLite connection would block the first while it waited for it.
    if (running.has(this)) await this.service.tasks.run('mail');
    return new TestService(this.home, this.time).boot(env);
  }

  private async boot(env: Record<string, string>) {
    const clock = {
      local: () => this.now(),
      shared: async (db) =>
        (this.time.stoppedAt ?? (await systemClock.shared(db))) + this.time.aheadMs,
    };
    const log = createLogger('debug', { write: (line) => this.logs.push(line) });
    const config = loadConfig({ CT_SCAN_HOME: this.home, ...env });
    // They would only fail: loopback-only.cjs lets no source be reached.
    config.component_lookups = false;
    config.advisory_updates ??= false;
    await copySchemaTo(config);
    this.service = await startService(config, log, clock);
    running.add(this);
    await runOnlyWhenAsked(this.service.tasks);
    return this;
  }

  async stop() {
    running.delete(this);
    await this.service.stop();
    expect(revealingLines(this.logs.join(''))).toEqual([]);
  }

  /** From now on, new mail waits in the outbox until the test has it sent. */
  async holdMail() {
    await this.service.tasks.run('mail');
    this.ctx.signals.removeAllListeners('mail');
  }

  get ctx() {
    return this.service.ctx;
  }

  get db() {
    return this.ctx.db;
  }

  get http() {
    return supertest(this.service.localUrl);
  }

  get workerKey() {
    return readFileSync(join(this.home, 'keys/worker.key'), 'utf8').trim();
  }

  now() {
    return (this.time.stoppedAt ?? Date.now()) + this.time.aheadMs;
  }

  advance(ms: number) {
    this.time.aheadMs += ms;
  }

  /** For a test that counts seconds: from now on, only `advance` moves the clock. */
  stopClock() {
    this.time.stoppedAt ??= Date.now();
  }

  async row(id: number) {
    return (await findRequest(this.db, id))!;
  }

  async events(id: number) {
    return (await eventsOf(this.db, id)).map(({ kind }) => kind);
  }

  /** Changes a request behind the service's back. */
  async tamper(id: number, changes: object) {
    await this.db('requests').where({ id }).update(changes);
  }

  /** Everything stored but nonces, to show that a call changed nothing. */
  async snapshot() {
    await this.service.tasks.run('mail');
    const tables =
      'requests acceptances results reports events links outbox site_locks quota_uses holds reviews manual_findings files drafts deferred_bindings';
    return JSON.stringify(await Promise.all(tables.split(' ').map((table) => this.db(table))));
  }

  /** What is in the local mailbox once the outbox has been worked, oldest first. */
  async mails() {
    await this.service.tasks.run('mail');
    const names = (await listLocalMail(this.ctx.config)).reverse();
    return Promise.all(
      names.map((name) => PostalMime.parse(readFileSync(join(this.home, 'mail', name)))),
    );
  }

  /** The path of the newest mailed link of this kind. */
  async mailedLink(purpose: string, about = '') {
    const pattern = new RegExp(`/${purpose}/[0-9a-f]{64}`);
    const mails = await this.mails();
    const mail = mails.findLast(({ text }) => pattern.test(text!) && text!.includes(about));
    if (!mail) throw new Error(`No mail about "${about}" has a ${purpose} link.`);
    return pattern.exec(mail.text!)![0];
  }

  post(path: string, fields: object = {}) {
    return this.http.post(path).type('form').send(fields);
  }
}
