import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, writeFileSync } from 'node:fs';
import { DAY } from '../../runtime/time';

// Long enough for the suites that move the clock.
const TEN_YEARS = 3650;
const NEW_KEY = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes'];

const CONFIGURATION = `
[ca]
default_ca = lab
[lab]
certificate = ca.pem
private_key = ca.key
database = index.txt
new_certs_dir = .
rand_serial = yes
default_md = sha256
unique_subject = no
copy_extensions = copy
policy = any
[any]
commonName = supplied
organizationName = optional
`;

export interface Certificate {
  certificateFile: string;
  keyFile: string;
}

export class CertificateAuthority {
  /** The root certificate, for NODE_EXTRA_CA_CERTS. */
  readonly file: string;
  private readonly folder: string;
  private issued = 0;

  constructor(parent: string, name: string) {
    this.folder = mkdtempSync(`${parent}/ca-`);
    this.file = `${this.folder}/ca.pem`;
    writeFileSync(`${this.folder}/ca.cnf`, CONFIGURATION);
    writeFileSync(`${this.folder}/index.txt`, '');
    this.openssl(
      ...['req', '-x509', ...NEW_KEY, '-subj', `/CN=${name}`, '-days', `${TEN_YEARS}`],
      ...['-keyout', 'ca.key', '-out', 'ca.pem'],
    );
  }

  /** A negative `daysLeft` gives a certificate that has expired. */
  issue(
    names: string[],
    daysLeft = TEN_YEARS,
    extensions: string[] = [],
    organization = '',
  ): Certificate {
    const stem = `${this.folder}/${++this.issued}`;
    this.openssl(
      ...['req', ...NEW_KEY, '-subj', `/CN=${names[0]}${organization && `/O=${organization}`}`],
      ...['-addext', `subjectAltName=${names.map((name) => `DNS:${name}`).join(',')}`],
      ...extensions.flatMap((extension) => ['-addext', extension]),
      ...['-keyout', `${stem}.key`, '-out', `${stem}.csr`],
    );
    this.openssl(
      ...['ca', '-batch', '-notext', '-config', 'ca.cnf', '-in', `${stem}.csr`],
      ...['-startdate', daysFromNow(Math.min(daysLeft, 0) - 30), '-enddate', daysFromNow(daysLeft)],
      ...['-out', `${stem}.pem`],
    );
    return { certificateFile: `${stem}.pem`, keyFile: `${stem}.key` };
  }

  /** An authority below this one. Its `file` is the intermediate certificate. */
  intermediate(name: string, organization = ''): CertificateAuthority {
    const below = new CertificateAuthority(this.folder, name);
    const signed = this.issue(
      [name],
      TEN_YEARS,
      ['basicConstraints=critical,CA:TRUE', 'keyUsage=keyCertSign'],
      organization,
    );
    copyFileSync(signed.certificateFile, below.file);
    copyFileSync(signed.keyFile, `${below.folder}/ca.key`);
    return below;
  }

  private openssl(...args: string[]): void {
    execFileSync('openssl', args, { cwd: this.folder, stdio: 'pipe' });
  }
}

function daysFromNow(days: number): string {
  return new Date(Date.now() + days * DAY).toISOString().replace(/[-:T]|\.\d+/g, '');
}
