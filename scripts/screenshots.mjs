// `npm run screenshots`: remakes docs/images from sample data, in Chromium.
import { spawnSync } from 'node:child_process';
import jestConfig from '../jest.config.mjs';
import { ensureBuilt, ROOT } from './project.mjs';

await ensureBuilt({ development: true });
const config = { ...jestConfig.projects[0], testMatch: ['**/test/admin-ui/screenshots.ts'] };
const { status } = spawnSync(
  process.execPath,
  ['node_modules/jest/bin/jest.js', `--config=${JSON.stringify(config)}`],
  { cwd: ROOT, stdio: 'inherit' },
);
process.exitCode = status ?? 1;
