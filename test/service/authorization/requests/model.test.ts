import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { INTERRUPTED } from '../../../../plugin/contract/obstacles';
import { DAY, SECOND } from '../../../../runtime/time';
import { sweepAllTimers } from '../../../../service/authorization/requests/timers';
import { signIn } from '../../../support/admin';
import { callExtended, completed, failed, refOf, resultFor } from '../../../support/basic-worker';
import { onEachDatabase } from '../../../support/databases';
import { runs } from '../../../support/fuzz';
import { givenSigned } from '../../../support/given';
import { TestService } from '../../../support/service';

const OPTIONS = runs(15);
const OPEN = ['awaiting_confirmation', 'awaiting_control', 'queued', 'leased', 'running'];
const NO_LEASE = 'f'.repeat(64);

// The model is docs/requests.md and docs/worker.md in brief. It shares no code with the service.
const newModel = () => ({
  state: 'awaiting_confirmation',
  starts: 0,
  admitted: 0,
  revoked: false,
  expired: false,
  reported: false,
  receipt: null,
});
const moves = (model, from: string[], to: string) =>
  from.includes(model.state) && Boolean((model.state = to));

function receipt(outcome: 'completed' | 'failed' | 'failed_unknown') {
  return {
    model(m) {
      const isDeath = outcome === 'failed_unknown';
      if (m.state === 'completed' || m.state === 'failed') return m.receipt === outcome;
      if (isDeath && (m.state === 'failed_unknown' || moves(m, ['leased'], 'queued'))) return true;
      if (m.revoked || m.expired || m.reported) return false;
      if (outcome === 'completed' && m.admitted === 0) return false;
      return moves(m, ['running', 'failed_unknown'], outcome) && Boolean((m.receipt = outcome));
    },
    real({ s, ref, target }) {
      const error = outcome === 'failed' ? undefined : INTERRUPTED;
      const body = outcome === 'completed' ? completed(ref, resultFor(target)) : failed(ref, error);
      return callExtended(s, 'result', { ...body, obstacle: null });
    },
  };
}

function admit({ s, ref, host }, lease = ref.lease) {
  s.advance(SECOND);
  return callExtended(s, 'admit', { ...ref, lease, kind: 'http', host });
}

function wait(ms: number) {
  return ({ s }) => {
    s.advance(ms);
    return sweepAllTimers(s.ctx);
  };
}

/** `model` changes the model, and says whether the service must agree, if its answer tells. */
const STEPS = {
  confirm: {
    model: (m) => void moves(m, ['awaiting_confirmation'], 'awaiting_control'),
    real: ({ s, confirm }) => s.post(confirm),
  },
  authorize: {
    model: (m) => moves(m, ['awaiting_control'], 'queued'),
    real: ({ admin, id }) => admin.post(`/requests/${id}/authorize`, { evidence: 'x'.repeat(20) }),
  },
  claim: {
    model: (m) => moves(m, ['queued'], 'leased'),
    async real(real) {
      const { job } = (await callExtended(real.s, 'claim')).body;
      if (job) real.ref = refOf(job);
      return { ok: job !== null };
    },
  },
  start: {
    model: (m) =>
      moves(m, ['leased'], 'running') ? ++m.starts > 0 : m.state === 'running' && m.admitted === 0,
    real: ({ s, ref }) => callExtended(s, 'start', ref),
  },
  admit: { model: (m) => m.state === 'running' && ++m.admitted > 0, real: (real) => admit(real) },
  admitStranger: { model: () => false, real: (real) => admit(real, 'e'.repeat(64)) },
  complete: receipt('completed'),
  fail: receipt('failed'),
  die: receipt('failed_unknown'),
  report: {
    model(m) {
      const isDue = /^(completed|failed)/.test(m.state) && !m.revoked && !m.reported;
      m.reported ||= isDue;
      return isDue;
    },
    async real({ s, admin, id }) {
      const answer = await admin.post(`/requests/${id}/report`);
      await s.service.tasks.run('mail');
      return answer;
    },
  },
  lapse: {
    model: (m) => void (moves(m, ['leased'], 'queued') || moves(m, ['running'], 'failed_unknown')),
    real: wait(301 * SECOND),
  },
  expire: {
    model(m) {
      if (!moves(m, ['running'], 'failed_unknown')) moves(m, OPEN, 'expired');
      m.expired = true;
    },
    real: wait(61 * DAY),
  },
  stop: {
    model: (m) => void (moves(m, OPEN, 'cancelled') && (m.revoked = true)),
    real: ({ s, stop }) => s.post(stop),
  },
  revoke: {
    model(m) {
      moves(m, OPEN, 'cancelled');
      return (m.revoked = true);
    },
    real: ({ admin, id }) => admin.post(`/requests/${id}/revoke`),
  },
};

const command = (name: string) => ({
  // Twice over, it would outlast every link.
  check: (model) => !(name === 'expire' && model.expired),
  toString: () => name,
  async run(model, real) {
    const agrees = STEPS[name].model(model);
    const answer = await STEPS[name].real(real);
    const row = await real.s.row(real.id);
    const events = await real.s.events(real.id);
    const count = (kind) => events.filter((each) => each === kind).length;
    expect(answer?.status ?? 200).toBeLessThan(500);
    expect({
      agrees: agrees === undefined ? undefined : answer.ok,
      state: row.state,
      revoked: row.revoked_at !== null,
      counts: [count('started'), count('http_admitted'), row.http_admitted],
    }).toEqual({
      agrees,
      state: model.state,
      revoked: model.revoked,
      counts: [model.starts, model.admitted, model.admitted],
    });
  },
});

const HAPPY_PATH = ['confirm', 'authorize', 'claim', 'start', 'admit', 'complete'];

onEachDatabase((database) => {
  test(
    'any order of steps leaves a request where the model says',
    async () => {
      const s = await TestService.start({
        ...(await database()),
        global_daily_limit: 1_000_000,
        client_hourly_limit: 1_000_000,
      });
      const admin = await signIn(s);
      const commands = fc.commands(
        Object.keys(STEPS).map((name) => fc.constant(command(name))),
        { maxCommands: 14, size: 'max' },
      );
      // Left to chance, few runs would get as far as a scan.
      const headStart = fc.constantFrom(0, 1, 2, 3, 3, 4, 4, 5, 5, 5, 6);
      const property = fc.asyncProperty(headStart, commands, async (steps, rest) => {
        const signed = await givenSigned(s);
        const { id, host } = signed;
        const [confirm, stop] = [
          await s.mailedLink('confirm', host),
          await s.mailedLink('stop', host),
        ];
        const ref = { id, lease: NO_LEASE, scope_hash: (await s.row(id)).scope_hash };
        const real = { ...signed, s, admin, confirm, stop, ref };
        const all = [...HAPPY_PATH.slice(0, steps).map(command), ...rest];
        try {
          await fc.asyncModelRun(() => ({ model: newModel(), real }), all);
        } finally {
          // So that the next run's claims find only its own request, and its links come quickly.
          await admin.post(`/requests/${id}/revoke`);
          await s.service.tasks.run('mail');
          rmSync(join(s.home, 'mail'), { recursive: true, force: true });
        }
      });
      await fc.assert(property, { ...OPTIONS, endOnFailure: !process.env.TEST_FUZZ });
    },
    OPTIONS.numRuns * 8000,
  );
});
