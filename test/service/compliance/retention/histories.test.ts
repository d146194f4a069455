import fc from 'fast-check';
import { randomHex } from '../../../../plugin/contract/hashing';
import { loadConfig } from '../../../../runtime/config';
import { createLogger } from '../../../../runtime/log';
import { DAY } from '../../../../runtime/time';
import { transact } from '../../../../service/platform/context/transaction';
import { latestHold, placeHold, releaseHold } from '../../../../service/compliance/holds/holds';
import { replayJournal } from '../../../../service/compliance/replay/replay';
import { eraseRequest } from '../../../../service/compliance/removal/erase-request';
import { revokeRequest } from '../../../../service/authorization/requests/cancel';
import { createRequest } from '../../../../service/authorization/requests/create';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { runRetention } from '../../../../service/compliance/retention/run';
import { makeHome } from '../../../support/home';
import { backUp } from '../../../support/restore';
import { openContext } from '../../../../service/entry/wiring/open-context';

const RUNS = Number(process.env.TEST_HISTORIES ?? 15);
const YEAR = 365 * DAY;
const STEPS = `create create close close close hold release erase wait wait wait configure run run
  skew jumpBack fail backUp restore`.split(/\s+/);
const history = fc.array(fc.tuple(fc.constantFrom(...STEPS), fc.nat(11), fc.nat(11)), {
  minLength: 25,
  maxLength: 50,
  size: 'max',
});

/** Plays a history against the real code, beside a record of what truly happened and when. */
async function play(steps: [string, number, number][]) {
  let now = Date.UTC(2027, 0);
  const error = { local: 0, shared: 0 };
  const clock = { local: () => now + error.local, shared: async () => now + error.shared };
  const ctx = await openContext(
    loadConfig({ CT_SCAN_HOME: makeHome() }),
    createLogger('silent'),
    clock,
  );
  await ctx.db.raw('pragma synchronous = off');
  let known: ReturnType<typeof JSON.parse>[] = [];
  let years = 6;
  let backup: { restore: () => Promise<unknown>; known: unknown[] } | undefined;
  const act = async (pick, work) => {
    const present = known.filter(({ gone }) => !gone);
    const truth = present[pick % present.length];
    if (truth)
      await withRequest(ctx, truth.id, (request) => work(request, truth), { timers: false });
  };
  const close = async (pick) => {
    const open = known.filter(({ gone, closed }) => !gone && !closed);
    const truth = open[pick % open.length];
    if (!truth) return;
    await revokeRequest(ctx, truth.id, 'tester');
    truth.closed = now;
  };
  const run = () => runRetention(ctx);

  const STEP = {
    async create(kind) {
      const truth = { created: now, confirmed: kind % 4 > 0, legacy: kind % 3 === 0, heldUntil: 0 };
      const { id, identity } = await transact(ctx, async (tx) => {
        const request = await createRequest(
          tx,
          {
            ...{ target: 'https://example.com/', twin: null, profile: 'r2-header-v1' },
            ...{ contact_name: 'Owner', contact_email: 'owner@example.org', summary_hash: null },
            ...{ terms_version: truth.legacy ? '2026-10-21-r2' : 'new', terms_hash: '' },
            ...{ bound_required: 0, control_required: 0, intake_key: randomHex(64) },
            ...{ created_at: now, accepted_at: now, expires_at: 9e12, confirm_by: 9e12 },
          },
          { summary: null, signature: null, statement: null, terms_url: null, contract: null },
        );
        if (truth.confirmed) await request.move('queued', 'confirmed', { confirmed_at: now });
        return request.row;
      });
      known.push({ ...truth, id, identity });
    },
    close,
    hold: (pick, length) =>
      act(pick, async (request, truth) => {
        if ((await latestHold(request))?.releasable) return;
        const days = [1, 40, 730][length % 3];
        await placeHold(request, { days, purpose: 'A dispute about the scope' }, 'legal');
        Object.assign(truth, { expires: now + days * DAY, heldUntil: now + (days + 3) * DAY });
      }),
    release: (pick) =>
      act(pick, async (request, truth) => {
        if (!(await latestHold(request))?.releasable) return;
        await releaseHold(request, undefined, 'legal');
        truth.heldUntil = Math.min(truth.expires, now) + 3 * DAY;
      }),
    erase: (pick) =>
      act(pick, async (request, truth) => {
        await eraseRequest(request);
        Object.assign(truth, { erased: true, closed: truth.closed ?? now });
      }),
    async wait(length) {
      now += [1, 2, 29, 31, 365, 367, 700, 1090, 1100, 1500, 2180, 2200][length] * DAY;
      await run();
    },
    configure(choice) {
      ctx.config.evidence_retention_years = [0, 'never', 6, 8][choice % 4];
      years = choice % 4 === 3 ? 8 : 6;
    },
    run,
    async skew(pick) {
      error.shared = 9 * YEAR;
      expect((await run())!.halted).not.toBeNull();
      error.shared = -2 * YEAR;
      await close(pick);
      await run();
      error.shared = 0;
    },
    async jumpBack(pick) {
      await STEP.create(pick);
      error.local = error.shared = -2 * YEAR;
      await close(pick);
      expect((await run())!.halted).not.toBeNull();
      error.local = error.shared = 0;
    },
    async fail(where, length) {
      const step = [
        'insert on tombstones',
        'delete on requests',
        'insert on journal',
        'update on requests',
      ][where % 4];
      await ctx.db.raw(`create trigger fault before ${step} begin select raise(abort, 'no'); end`);
      await STEP.wait(length);
      await ctx.db.raw('drop trigger fault');
    },
    async backUp() {
      backup = { restore: await backUp(ctx), known: [...known] };
    },
    async restore() {
      if (!backup) return;
      await backup.restore();
      known = [...backup.known];
      await run();
      await replayJournal(ctx);
    },
  };

  async function check() {
    const rows = await ctx.db('requests');
    for (const truth of known) {
      const row = rows.find(({ identity }) => identity === truth.identity);
      const { created, closed = Infinity, confirmed, legacy, erased, heldUntil } = truth;
      const isCleared = !row || row.findings_cleared_at !== null;
      if (truth.gone) expect(row).toBeUndefined();
      else if (!row) {
        const signed = legacy ? created + 3 * YEAR : closed + years * YEAR;
        const due = confirmed ? signed : erased ? 0 : created + 30 * DAY;
        expect(now).toBeGreaterThanOrEqual(Math.max(due, closed, heldUntil));
      } else if (isCleared && !truth.cleared) {
        expect(now).toBeGreaterThanOrEqual(Math.max(erased ? 0 : closed + 366 * DAY, heldUntil));
      }
      Object.assign(truth, { gone: !row, cleared: truth.cleared || isCleared });
    }
  }

  try {
    for (const [name, first, second] of steps) {
      await STEP[name](first, second);
      await check();
    }
    // The first run closes what ended under a wrong clock, as of then.
    for (const wait of [1, 9 * YEAR]) {
      now += wait + DAY;
      await run();
      await check();
    }
    expect(known.filter(({ closed, gone }) => closed && !gone)).toEqual([]);
  } finally {
    await ctx.db.destroy();
  }
}

test(
  'no history deletes a record early or while it is held, and each deletes what is due in the end',
  () => fc.assert(fc.asyncProperty(history, play), { numRuns: RUNS, seed: 6, endOnFailure: true }),
  RUNS * 8000,
);
