import { createDatabase } from '../lab/mariadb';
import { describeWith } from '../lab/requirements';

export type DatabaseSettings = () => Promise<{ database_url?: string }>;

export const mariaDb: DatabaseSettings = async () => ({
  database_url: await createDatabase(process.env.TEST_MARIADB_URL!),
});

/** CI has time to run only these twice: admission, Stop, restore, backup and the schema. */
const TWICE_IN_CI =
  /\/(authorization\/(queue|requests\/stop)|compliance\/replay|ops\/backup|platform\/db|released|e2e)\b/;

/** Runs the same tests on SQLite and on MariaDB. Each call of `database` gives an empty one. */
export function onEachDatabase(body: (database: DatabaseSettings) => void) {
  if (!process.env.CI || TWICE_IN_CI.test(expect.getState().testPath))
    describe('on SQLite', () => body(async () => ({})));
  describeWith(['mariadb'], 'on MariaDB', () => body(mariaDb));
}
