import { Worker } from 'node:worker_threads';
import { clearLeftovers } from '../../../../service/compliance/removal/leftovers';
import { downloadReport, reportPdf } from '../../../../service/results/report/files';
import { TestService } from '../../../support/service';
import { sampleReport } from './samples';

const printed = jest.spyOn(Worker.prototype, 'postMessage');
beforeEach(() => printed.mockClear());
afterAll(() => printed.mockRestore());

test('sixty downloads and a mail share one printing, until an erasure clears what is left over', async () => {
  const read = jest.fn(async () => sampleReport());
  const files = await Promise.all(
    Array.from({ length: 60 }, () => downloadReport('pdf', 'a', read)),
  );
  const bodies = new Set([...files.map(({ body }) => body), await reportPdf(sampleReport())]);
  expect([bodies.size, read.mock.calls.length, printed.mock.calls.length]).toEqual([1, 1, 1]);

  await clearLeftovers((await TestService.start()).ctx);
  expect((await reportPdf(sampleReport())).equals(files[0].body)).toBe(true);
  expect(printed).toHaveBeenCalledTimes(2);
});

test('downloads that share a file are answered one at a time, with other work in between', async () => {
  let turn = 0;
  let ticking = setImmediate(function tick() {
    turn += 1;
    ticking = setImmediate(tick);
  });
  const download = () => downloadReport('json', 'a', async () => sampleReport()).then(() => turn);
  const turns = await Promise.all([download(), download(), download()]);
  clearImmediate(ticking);
  expect(new Set(turns).size).toBe(3);
});

test('a report that is gone, or cannot be set, fails alone', async () => {
  const outcomes = await Promise.allSettled([
    downloadReport('pdf', 'a', () => Promise.reject(new Error('erased'))),
    reportPdf({ ...sampleReport(), findings: null } as never),
    reportPdf({ ...sampleReport(), host: 'one.example' }),
    reportPdf({ ...sampleReport(), host: 'other.example' }),
  ]);
  expect(outcomes.map(({ status }) => status).join()).toBe('rejected,rejected,fulfilled,fulfilled');
  expect(outcomes[2].value.includes('one.example')).toBe(true);
  expect(outcomes[3].value.includes('other.example')).toBe(true);
});
