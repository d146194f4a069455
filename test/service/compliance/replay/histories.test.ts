// Random histories around a backup and a restore, judged by a model that knows only what people did.
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, MINUTE } from '../../../../runtime/time';
import { setPaused } from '../../../../service/authorization/queue/kill-switch';
import { revokeRequest } from '../../../../service/authorization/requests/cancel';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { resendByAdmin } from '../../../../service/authorization/intake/resend';
import { placeHold } from '../../../../service/compliance/holds/holds';
import { confirmErasure, previewErasure } from '../../../../service/compliance/privacy/erasure';
import { goLive } from '../../../../service/compliance/replay/go-live';
import { saveSettings, showSettings } from '../../../../service/entry/admin/settings';
import { retireKeys, rotateKey } from '../../../../service/ops/keys/rotation';
import { addOperator, removeOperator } from '../../../../service/ops/operators/operators';
import { reviewAuthority } from '../../../../service/results/review/authority-review';
import { releaseReport } from '../../../../service/results/review/release';
import { decideRestored, findRestored } from '../../../../cli/reconcile/restored';
import { Random } from '../../../faults/random';
import { callExtended, failed, refOf } from '../../../support/basic-worker';
import { onEachDatabase } from '../../../support/databases';
import { filesNaming } from '../../../support/files-naming';
import { givenSigned } from '../../../support/given';
import { makeHome } from '../../../support/home';
import { backUp as dump, backUpToFile, restoreFile } from '../../../support/restore';
import { admit, STANDING_SETTINGS } from '../../../support/series';
import { TestService } from '../../../support/service';
import { outsideWorld } from './outside';

const HISTORIES = Number(process.env.TEST_RESTORES ?? 0);
const FIRST_SEED = Number(process.env.TEST_SEED ?? 1);
const WAYS = ['in its home', 'on a new machine', 'under the running service'] as const;
const EMAILS = ['ann', 'bob', 'cyd'].map((name) => `${name}@example.org`);
const SITES = ['one.example.com', 'two.example.com'];
const OUTWARD_TASKS = /^(journal|series|mail|webhook|erasures|warnings|alerts|digest)/;

const outside = outsideWorld();

interface Signature {
  id: number;
  email: string;
  site: string;
  /** Its owner or an operator has ended it. */
  isEnded: boolean;
  isInBackup: boolean;
  /** What became of it after the backup, in the words that `reconcile` must use. */
  since: string[];
  isHeld?: boolean;
}

class History {
  s!: TestService;
  readonly story: string[] = [];
  private isBackedUp = false;
  private readonly signatures = new Map<string, Signature>();
  private readonly stopLinks: { path: string; email: string; site: string }[] = [];
  private readonly reported: string[] = [];
  private readonly scanned = new Set<string>();
  private readonly tokens = new Map<string, string>();
  private readonly removedTokens: string[] = [];
  private readonly retiredKeys: string[] = [];
  private readonly erased = new Set<string>();
  private isPaused = false;
  private limit = 10;
  private logsRead = 0;

  constructor(private readonly random: Random) {}

  private readonly actions = {
    sign: async () => {
      const email = this.random.pick(EMAILS.filter((each) => !this.erased.has(each)));
      if (this.isPaused) return;
      const { s, random } = this;
      const site = random.pick(SITES);
      const repeat = random.chance(0.6) && { repeat: 'weekly', months: '12' };
      const { id } = await givenSigned(s, { email, website: site, ...repeat });
      const { identity } = await s.row(id);
      const signature = {
        id,
        email,
        site,
        isEnded: false,
        isInBackup: !this.isBackedUp,
        since: [],
      };
      this.signatures.set(identity, signature);
      await this.noteStopLink(signature);
      if (random.chance(0.15)) return;
      await s.post(await s.mailedLink('confirm', site)).expect(303);
      this.note(signature, 'confirmed');
      const review = { evidence: 'The registrar’s invoice names them.', reviewer: 'Rita' };
      await withRequest(s.ctx, id, (request) => reviewAuthority(request, review));
    },
    scan: () => this.scanAll(),
    report: () => this.reportAll(1),
    resend: async () => {
      const signature = await this.pick((row) => row.state === 'queued');
      if (!signature) return;
      await withRequest(this.s.ctx, signature.id, (request) => resendByAdmin(request, 'Rita'));
      await this.noteStopLink(signature);
    },
    stop: async () => {
      const link = this.random.pick(this.usableLinks());
      if (link) await this.stopBy(link, this.random.chance(0.2));
    },
    revoke: async () => {
      const signature = await this.pick(() => true);
      if (!signature) return;
      await revokeRequest(this.s.ctx, signature.id, 'Rita');
      signature.isEnded = true;
    },
    hold: async () => {
      const signature = await this.pick((row) => row.confirmed_at !== null);
      if (!signature || signature.isHeld) return;
      const hold = { purpose: 'A dispute about this check.', days: 90 };
      await withRequest(this.s.ctx, signature.id, (request) => placeHold(request, hold, 'Rita'));
      signature.isHeld = true;
      this.note(signature, 'put on hold');
    },
    erase: async () => {
      const email = this.random.pick(EMAILS);
      if (this.erased.size > 0) return;
      await confirmErasure(this.s.ctx, (await previewErasure(this.s.ctx, email)).confirm_token);
      this.erased.add(email);
      for (const each of this.signatures.values()) each.isEnded ||= each.email === email;
    },
    pause: () => setPaused(this.s.ctx, (this.isPaused = !this.isPaused)),
    staff: async () => {
      const name = this.random.pick(['Rita', 'Sam']);
      const token = this.tokens.get(name);
      if (token === undefined)
        return this.tokens.set(name, await addOperator(this.s.ctx, name, 'manage'));
      await removeOperator(this.s.ctx, name);
      this.tokens.delete(name);
      this.removedTokens.push(token);
    },
    key: async () => {
      await rotateKey(this.s.ctx, 'bridge');
      const retired = await retireKeys(this.s.ctx, 'bridge', { force: true });
      this.retiredKeys.push(...retired.map(({ id }) => id));
    },
    limit: async () => {
      const { revision } = await showSettings(this.s.ctx);
      const values = { fresh_challenge_limit: (this.limit = Math.max(0, this.limit - 1)) };
      await saveSettings(this.s.ctx, { revision, values }, undefined);
    },
    week: async () => {
      this.s.advance(8 * DAY);
      await this.s.service.tasks.run('expiry');
      await this.s.service.tasks.run('series');
    },
  };

  async act(...names: string[]) {
    for (const name of names) {
      this.story.push(name);
      await this.actions[name]();
      await this.noteReports();
    }
  }

  someActions(count: number) {
    const names = [...Object.keys(this.actions), 'sign', 'sign', 'scan', 'report', 'stop'];
    return Array.from({ length: count }, () => this.random.pick(names));
  }

  noteBackup() {
    this.isBackedUp = true;
    this.story.push('BACKUP');
  }

  adopt(s: TestService) {
    if (s !== this.s) this.logsRead = 0;
    this.s = s;
  }

  /** The second rule. */
  async expectSilence(s: TestService) {
    const before = [outside.calls.length, (await s.mails()).length];
    s.advance(2 * MINUTE);
    for (const { name } of s.service.tasks.tasks)
      if (OUTWARD_TASKS.test(name)) await s.service.tasks.run(name);
    for (const route of ['claim', 'control/claim'])
      expect((await callExtended(s, route)).body).toEqual({ error: 'ct_scan_disabled' });
    expect([outside.calls.length, (await s.mails()).length]).toEqual(before);
    expect((await findRestored(s.ctx)).map(({ kind }) => kind)).toContain('standby');
  }

  /** The first rule. The operator is as careless as can be, and resumes everything. */
  async expectNothingUndone() {
    const { s } = this;
    expect((await s.http.get('/healthz')).body.enabled).toBe(!this.isPaused);
    for (const token of this.removedTokens)
      await s.http.get('/ct-scan/v1/admin/overview').auth(token, { type: 'bearer' }).expect(401);
    await s.ctx.keys.refresh();
    for (const { id } of s.ctx.keys.valid.bridge) expect(this.retiredKeys).not.toContain(id);
    if (this.limit < 10)
      expect((await showSettings(s.ctx)).values.fresh_challenge_limit).toBe(this.limit);

    const named = await findRestored(s.ctx);
    for (const [identity, { id, isInBackup, since, isHeld }] of this.signatures) {
      const row = await s.db('requests').where({ identity }).first();
      if (isHeld && isInBackup)
        expect(await s.db('holds').where({ request_id: id })).toHaveLength(1);
      if (isInBackup && (since.length === 0 || !row)) continue;
      const loss = named.find((each) =>
        row
          ? each.kind === 'lost_steps' && each.id === id
          : each.explanation.includes(`former request ${id} `),
      );
      for (const word of ['', ...since]) expect(loss?.explanation).toContain(word);
    }

    outside.isProviderUp = true;
    s.advance(DAY);
    await s.service.tasks.run('erasures');
    expect(outside.erased).toEqual([...this.erased]);
    expect(filesNaming(join(s.home, 'journal'), /example\.(org|com)|Rita|Site Owner/i)).toEqual([]);

    const late = this.usableLinks().at(-1);
    if (late && this.random.chance(0.7)) await this.stopBy(late, false);
    await setPaused(s.ctx, (this.isPaused = false));
    for (let week = 0; week < 2; week += 1) {
      await decideRestored(s.ctx, 'resume', 'all', 'Rita');
      await this.scanAll();
      await this.reportAll(Infinity);
      await this.noteReports();
      await this.actions.week();
    }
  }

  private note(signature: Signature, word: string) {
    if (this.isBackedUp) signature.since.push(word);
  }

  private async pick(fits: (row) => boolean) {
    const rows = await this.s.db('requests').where({ run_number: 1, erased_at: null });
    return this.signatures.get(this.random.pick(rows.filter(fits))?.identity);
  }

  private async noteStopLink({ email, site }: Signature) {
    const mail = (await this.s.mails()).at(-1)!;
    expect(mail.to![0].address).toBe(email);
    this.stopLinks.push({ path: /\/stop\/[0-9a-f]{64}/.exec(mail.text!)![0], email, site });
  }

  private usableLinks() {
    return this.stopLinks.filter(({ email }) => !this.erased.has(email));
  }

  private async stopBy({ path, email, site }, isForAll: boolean) {
    await this.s.post(path, isForAll ? { all: 'yes' } : {}).expect(200);
    for (const each of this.signatures.values())
      each.isEnded ||= each.email === email && (isForAll || each.site === site);
  }

  private async scanAll() {
    const { s } = this;
    for (let scans = 0; !this.isPaused && scans < 20; scans += 1) {
      s.advance(MINUTE);
      const { job } = (await callExtended(s, 'claim').expect(200)).body;
      if (!job) return;
      await callExtended(s, 'start', refOf(job)).expect(200);
      await admit(s, job).expect(200);
      const row = await s.row(job.id);
      const signature = this.signatures.get((await s.row(row.series_id ?? row.id)).identity)!;
      expect({ scanned: signature }).toMatchObject({ scanned: { isEnded: false } });
      expect({ scannedBefore: this.scanned.has(row.identity) }).toEqual({ scannedBefore: false });
      this.scanned.add(row.identity);
      if (row.run_number === 1) this.note(signature, 'scanned');
      const obstacle = { reason: 'page_error', detail: '500' };
      await callExtended(s, 'result', { ...failed(refOf(job), 'page_error'), obstacle }).expect(
        200,
      );
    }
  }

  private async reportAll(most: number) {
    const waiting = await this.s.db('requests').where({ stage: 'review' }).pluck('id');
    for (const id of waiting.slice(0, most))
      await releaseReport(this.s.ctx, id, { reviewer: 'Rita' });
  }

  private async noteReports() {
    await this.s.service.tasks.run('mail');
    const lines = this.s.logs.slice(this.logsRead).map((line) => JSON.parse(line));
    this.logsRead += lines.length;
    for (const { request } of lines.filter(({ kind }) => kind === 'report')) {
      const { identity } = await this.s.row(request);
      expect({ reportedBefore: this.reported.includes(identity) }).toEqual({
        reportedBefore: false,
      });
      this.reported.push(identity);
    }
  }
}

async function play(history: History, way: string, database, before: string[], after: string[]) {
  outside.reset();
  const limits = { target_daily_limit: 10, global_daily_limit: 1000, client_hourly_limit: 1000 };
  const settings = { ...STANDING_SETTINGS, ...limits, unconfirmed_mail_limit: 1000 };
  const s = await TestService.start({ ...settings, ...outside.settings(), ...(await database()) });
  history.adopt(s);
  await history.act(...before);
  const [file, loadDump] = [await backUpToFile(s), await dump(s.ctx)];
  history.noteBackup();
  await history.act(...after);

  await s.service.tasks.run('journal');
  if (way === 'under the running service') await loadDump();
  else {
    await s.stop();
    const practice = makeHome(await database());
    await restoreFile(file, practice, s.now());
    const drill = await TestService.startIn(practice, s.now());
    await history.expectSilence(drill);
    await drill.stop();

    const home = way === 'in its home' ? s.home : makeHome(await database());
    if (!existsSync(join(home, 'journal')))
      cpSync(join(s.home, 'journal'), join(home, 'journal'), { recursive: true });
    await restoreFile(file, home, s.now());
    history.adopt(await TestService.startIn(home, s.now()));
  }
  await history.s.service.tasks.run('journal');
  await history.expectSilence(history.s);
  await goLive(history.s.ctx);
  await history.expectNothingUndone();
}

onEachDatabase((database) => {
  const isQuick = HISTORIES === 0;
  const seeds = Array.from({ length: HISTORIES || 3 }, (_, index) => FIRST_SEED + index);

  test.each(seeds)('history %i keeps both rules of a restore', async (seed) => {
    const random = new Random(`restore ${seed}`);
    const history = new History(random);
    // A quick run has few histories, so each has everything in it once.
    const before = [
      'staff',
      'sign',
      'sign',
      ...(isQuick ? ['scan', 'sign', 'sign'] : history.someActions(8)),
    ];
    const everything = 'scan report resend stop hold erase staff staff key limit sign'.split(' ');
    const after = isQuick
      ? [...random.shuffle(everything), 'pause']
      : ['limit', ...history.someActions(12)];
    const way = WAYS[seed % WAYS.length];
    await play(history, way, database, before, after).catch((error) => {
      error.message = `${history.story.join(' ')} RESTORE ${way}\n\n${error.message}`;
      throw error;
    });
  });
});
