import { hostname } from 'node:os';
import { version } from '../package.json';

/** The name that a robots.txt addresses the scanner by. */
export const ROBOTS_TOKEN = 'ct-scan';

/** An origin that no site can have reason to trust. RFC 2606 reserves the name. */
export const STRANGER_ORIGIN = 'https://ct-scan.invalid';

export function userAgent(scannerUrl: string | undefined): string {
  const release = version.split('.', 2).join('.');
  const link = scannerUrl === undefined ? '' : ` (+${new URL(scannerUrl).href})`;
  return `${ROBOTS_TOKEN}/${release}${link}`;
}

/** What a phone sends after a search. Sites that cloak look for these words; our own name stays. */
export function fromSearchHeaders(ownAgent: string): Record<string, string> {
  return {
    'User-Agent': `Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36 ${ownAgent}`,
    Referer: 'https://www.google.com/',
  };
}

/** How the overview lists this worker: in ASCII, and at most 100 characters. */
export function workerName(host = hostname(), pid = process.pid): string {
  return `${machineName(host)}:${pid}`;
}

export function machineName(host = hostname()): string {
  return host.replace(/[^\w.-]/g, '_').slice(0, 89);
}
