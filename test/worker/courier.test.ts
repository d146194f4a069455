import { createLogger } from '../../runtime/log';
import { Courier } from '../../worker/supervisor/courier';

afterEach(() => jest.useRealTimers());

test.each([
  ['acknowledged', { kind: 'answered' }],
  ['refused for good', { kind: 'refused', status: 422, reason: 'result_invalid' }],
])(
  'a receipt that was %s is not sent again while a slow disk records that',
  async (_how, reply) => {
    jest.useFakeTimers();
    const entry = { receipt: { id: 1, lease: 'a' }, retryUntil: Infinity };
    const entries = [entry];
    const slowly = () => new Promise((done) => setTimeout(() => done(entries.pop()), 60_000));
    const spool = {
      store: async () => entry,
      recover: async () => [],
      pending: async () => ({ entries }),
      removeErased: async () => undefined,
      prune: async () => undefined,
      remove: slowly,
      quarantine: slowly,
    };
    const call = jest.fn(async () => reply);
    const stopping = new AbortController();
    const log = createLogger('debug', { write: () => undefined });
    const courier = new Courier({ call } as never, spool as never, log, stopping.signal);

    const posted = courier.post(entry as never, entry.receipt as never);
    await jest.advanceTimersByTimeAsync(50_000);
    const running = courier.run();
    await jest.advanceTimersByTimeAsync(70_000);
    stopping.abort();
    await Promise.all([posted, running]);
    expect([call.mock.calls.length, entries]).toEqual([1, []]);
  },
);
