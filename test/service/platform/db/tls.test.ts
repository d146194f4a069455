import { loadConfig } from '../../../../runtime/config';
import { connect } from '../../../../service/platform/db/connect';
import { mysqlAddress } from '../../../../service/platform/db/tls';
import { CertificateAuthority } from '../../../lab/certificates';
import { type MariaDb, startMariaDb } from '../../../lab/mariadb';
import { describeWith } from '../../../lab/requirements';
import { makeHome } from '../../../support/home';

const configWith = (settings: object) => loadConfig({ CT_SCAN_HOME: makeHome(settings) });
const VERIFIED = { rejectUnauthorized: true, verifyIdentity: true };

test.each([
  ['mysql://u:p@db.example.com/x', [], VERIFIED],
  ['mysql://u:p@db.example.com/x', ['other.example.com'], VERIFIED],
  ['mysql://u:p@db.example.com/x?ssl=false', [], VERIFIED],
  ['mysql://u:p@db.example.com/x?ssl={"rejectUnauthorized":false}', [], VERIFIED],
  ['mysql://u:p@localhost.example.com/x', [], VERIFIED],
  ['mysql://u:p@db/x?ssl-mode=REQUIRED', ['db'], VERIFIED],
  ['mysql://u:p@db/x?ssl-mode=DISABLED', ['db'], undefined],
  ['mysql://u:p@DB:3307/x', ['Db'], undefined],
  ['mysql://u:p@[fd00::5]/x', ['fd00::5'], undefined],
  ['mysql://u:p@LocalHost/x', [], undefined],
  ['mysql://u:p@127.0.0.1/x', [], undefined],
])('%s with the private peers %j', (url, private_peers, ssl) => {
  expect(mysqlAddress(configWith({ private_peers }), url)).toEqual({
    uri: url.split('?')[0],
    ...(ssl ? { ssl } : { allowPublicKeyRetrieval: true }),
  });
});

test('what cannot be verified is refused, with the way out', () => {
  expect(() => mysqlAddress(configWith({}), 'mysql://u:p@10.0.0.5/x')).toThrow(
    /name that is in the server's certificate.*private_peers/,
  );
  for (const [database_ca_file, cause] of [
    ['missing.pem', /^database_ca_file: ENOENT/],
    ['config.json', /holds no certificate/],
  ]) {
    expect(() => mysqlAddress(configWith({ database_ca_file }), 'mysql://db/x')).toThrow(cause);
  }
  expect(() => configWith({ private_peers: ['http://db'] })).toThrow(/private_peers.*no scheme/);
});

describeWith(['mariadb'], 'TLS to MariaDB', () => {
  const authority = new CertificateAuthority(makeHome(), 'Database root');
  let servers: MariaDb[] = [];
  beforeAll(async () => {
    servers = await Promise.all(
      ['localhost', 'other.example.com'].map((name) => {
        const { certificateFile, keyFile } = authority.issue([name]);
        return startMariaDb({}, [`--ssl-cert=${certificateFile}`, `--ssl-key=${keyFile}`]);
      }),
    );
  });
  afterAll(() => Promise.all(servers.map((server) => server.stop())));

  const open = (url: string, database_ca_file?: string) =>
    connect(configWith({ database_url: url.replace('127.0.0.1', 'localhost'), database_ca_file }));

  test('is used with a certificate that verifies', async () => {
    const db = await open(servers[0].url, authority.file);
    const [[status]] = await db.raw("show status like 'Ssl_version'").finally(() => db.destroy());
    expect(status.Value).toMatch(/^TLSv1\.[23]$/);
  });

  test('is refused for another name, another authority or none', async () => {
    await expect(open(servers[1].url, authority.file)).rejects.toThrow(/altnames.*host name/s);
    const stranger = new CertificateAuthority(makeHome(), 'Another root');
    await expect(open(servers[0].url, stranger.file)).rejects.toThrow(/database_ca_file/);
    await expect(open(`${servers[0].url}?ssl-mode=REQUIRED`)).rejects.toThrow(/database_ca_file/);
  });

  test('never falls back to plain text', async () => {
    await expect(open(process.env.TEST_MARIADB_URL, authority.file)).rejects.toThrow(
      /cannot open the database.*(private_peers|database_ca_file)/s,
    );
  });
});
