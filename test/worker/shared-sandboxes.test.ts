import { SharedSandboxes } from '../../worker/local/shared-sandboxes';

test('a sandbox that cannot start does not keep the next site waiting', async () => {
  const recipe = { command: ['/no/such/program'], bundle: Buffer.alloc(0), extraCertificates: '' };
  const shared = new SharedSandboxes(recipe, 1);
  const seats = await Promise.allSettled(Array.from({ length: 200 }, () => shared.seat()));
  expect(seats).toMatchObject(seats.map(() => ({ reason: { code: 'ENOENT' } })));
  await shared.close();
});
