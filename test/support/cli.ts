import { execFile } from 'node:child_process';
import { packageFile } from '../../runtime/package-files';
import { inherited } from '../lab/product';

/** Runs the built binary on a home. */
export function ctScan(home: string, args: (string | number)[], env = {}) {
  return new Promise<{ code: number; stdout: string; stderr: string; json: () => never }>(
    (resolve) => {
      const options = {
        env: {
          ...inherited(),
          TEST_LAB: process.env.TEST_LAB,
          TEST_MARIADB_URL: process.env.TEST_MARIADB_URL,
          CT_SCAN_HOME: home,
          CT_SCAN_COMPONENT_LOOKUPS: 'false',
          ...env,
        },
      };
      execFile(
        process.execPath,
        [
          '--require',
          `${__dirname}/loopback-only.cjs`,
          packageFile('dist/cli.js'),
          ...args.map(String),
        ],
        options,
        (error, stdout, stderr) =>
          resolve({
            code: error ? Number(error.code) : 0,
            stdout,
            stderr,
            json: () => JSON.parse(stdout),
          }),
      );
    },
  );
}
