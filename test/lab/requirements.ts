import { CHROMIUM, findProgram } from './programs';
import { findSeaweedFs } from './s3';

const IS_MET = {
  mariadb: () => Boolean(process.env.TEST_MARIADB_URL),
  chromium: () => Boolean(findProgram(CHROMIUM)),
  certutil: () => Boolean(findProgram('certutil')),
  pdftotext: () => Boolean(findProgram('pdftotext')),
  faketime: () => Boolean(findProgram('faketime')),
  caddy: () => Boolean(findProgram('caddy')),
  // Its tests change user and group.
  firewall: () => Boolean(findProgram('nft')) && process.getuid() === 0,
  s3: () => Boolean(findSeaweedFs()),
  lab: () => Boolean(process.env.TEST_LAB),
};

export type Requirement = keyof typeof IS_MET;

/** `describe`, or a skip whose title says what is missing. `npm test` lists those titles. */
export function describeWith(needs: Requirement[], title: string, body: () => void): void {
  const missing = needs.filter((need) => !IS_MET[need]());
  if (missing.length === 0) describe(title, body);
  else describe.skip(`${title} (needs ${missing.join(', ')})`, body);
}
