import { writeFileSync } from 'node:fs';
import type { Installation } from './installation';
import type { Lab } from './lab';
import { Page } from './page';

const RECORD = /(_ct-scan-challenge-site-\d+\.example\.com).*?(ct-scan-verify=[0-9a-f]{64})/g;

/** Imports a list of clients, all named Pat Doe, and mails their invitations. */
export async function inviteClients(
  product: Installation,
  rows: { host: string; email: string; frequency?: string }[],
): Promise<void> {
  const lines = rows.map(
    ({ host, email, frequency = 'weekly' }) => `${host},${email},Pat Doe,${frequency}`,
  );
  const file = `${product.home}-clients.csv`;
  writeFileSync(file, ['Website,Email,Name,Frequency', ...lines].join('\r\n'));
  await product.command('sites', 'import', file, '--send');
}

/**
 * Signs once for all of a client's sites, and proves each by DNS or, given a way to publish it, by
 * file. Gives the records.
 */
export async function acceptInvitation(
  lab: Lab,
  email: string,
  publishFile?: (content: string) => void,
) {
  const link = /https?:\/\/\S+\/invite\/[\w-]+/;
  const { text } = await lab.mail.waitForMail(email, (mail) => link.test(mail.text));
  const invitation = await Page.open(link.exec(text)[0]);
  let page = await invitation.submit({ signature: 'Pat Doe', accept: true });
  const values = new Map(
    Array.from(page.text.matchAll(RECORD), ([, name, value]) => [name, value]),
  );
  const records = Array.from(values, ([name, value]) => ({ name, type: 'TXT' as const, value }));
  if (publishFile)
    for (const { value } of records) publishFile(value.replace('ct-scan-verify=', ''));
  else await lab.dns.publish(...records);
  for (let left = records.length; left > 0; left -= 1)
    page = await page.submit({ method: publishFile ? 'https_file' : 'dns_txt' });
  return records;
}
