// Builds the admin screens into plugin/build/admin, unless they are up to date.
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { ADMIN_OUTPUTS, isStale, ROOT } from './project.mjs';

const INPUTS = [
  'admin-ui',
  'plugin/contract',
  'core',
  'package-lock.json',
  'scripts/build-admin.mjs',
];

if (isStale(ADMIN_OUTPUTS, INPUTS)) {
  execFileSync(
    process.execPath,
    [
      createRequire(import.meta.url).resolve('@wordpress/scripts/bin/wp-scripts.js'),
      'build',
      '--webpack-no-externals',
      '--source-path=admin-ui',
      '--output-path=plugin/build/admin',
      '--config=admin-ui/webpack.config.js',
      '--stats=errors-warnings',
    ],
    { cwd: ROOT, stdio: 'inherit' },
  );
}
