import { availableParallelism } from 'node:os';

const common = {
  roots: ['<rootDir>/test'],
  runtime: '<rootDir>/test/support/shared-modules.cjs',
  globalSetup: '<rootDir>/test/lab/global-setup.ts',
  globalTeardown: '<rootDir>/test/lab/global-teardown.ts',
  transform: { '\\.m?[jt]s$': ['@swc/jest', { jsc: { target: 'es2023' } }] },
};

export default {
  // It only ends a test that hangs, so it leaves room for a busy machine.
  testTimeout: 400_000,
  // Suites often wait for servers, so there is one more than cores. Each is renewed before it grows large.
  maxWorkers: availableParallelism() + 1,
  workerIdleMemoryLimit: '1GB',
  // Suites in the lab take turns with its addresses.
  ...(process.env.TEST_LAB && {
    maxWorkers: 1,
    workerIdleMemoryLimit: undefined,
  }),
  projects: [
    { ...common, displayName: 'unit', testMatch: ['**/*.test.ts', '!**/test/e2e/**'] },
    { ...common, displayName: 'e2e', testMatch: ['**/test/e2e/**/*.test.ts'] },
  ],
};
