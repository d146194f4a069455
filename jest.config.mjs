const ES_MODULES_ONLY = [
  'htmlparser2',
  'image-meta',
  'node-diff3',
  'fontkit',
  'linebreak',
  'brotli',
  'dfa',
  'restructure',
  'unicode-[a-z]+',
  '@noble/[a-z-]+',
  '@scure/base',
  'age-encryption',
  'entities',
  'dom[a-z-]+',
  '@exodus/bytes',
  'stream-(json|chain)',
  'file-type',
  'strtok3',
  'token-types',
  'uint8array-extras',
  '@tokenizer/inflate',
  '@borewit/text-codec',
  'intl-messageformat',
  '@formatjs/[a-z-]+',
  'gettext-parser',
];

const common = {
  roots: ['<rootDir>/test'],
  globalSetup: '<rootDir>/test/lab/global-setup.ts',
  globalTeardown: '<rootDir>/test/lab/global-teardown.ts',
  setupFiles: ['<rootDir>/test/support/loopback-only.cjs'],
  transform: { '\\.m?[jt]s$': ['@swc/jest', { jsc: { target: 'es2023' } }] },
  transformIgnorePatterns: [`/node_modules/(?!(${ES_MODULES_ONLY.join('|')})/)`],
};

export default {
  testTimeout: 30_000,
  // Suites mostly wait for servers, so every core gets one. Each is renewed before it grows large.
  maxWorkers: '100%',
  workerIdleMemoryLimit: '1GB',
  // Suites in the lab take turns with its addresses, and wait for real scans.
  ...(process.env.TEST_LAB && {
    maxWorkers: 1,
    workerIdleMemoryLimit: undefined,
    testTimeout: 120_000,
  }),
  projects: [
    { ...common, displayName: 'unit', testMatch: ['**/*.test.ts', '!**/test/e2e/**'] },
    { ...common, displayName: 'e2e', testMatch: ['**/test/e2e/**/*.test.ts'] },
  ],
};
