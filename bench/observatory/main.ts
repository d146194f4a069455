// Runs both tools on the same lab sites, and fails unless README.md here explains exactly
// their disagreements.
import { readFileSync } from 'node:fs';
import { runCheck } from '../../test/lab/check-command';
import { Lab } from '../../test/lab/lab';
import { runObservatory } from '../peers/observatory';
import { askChromium } from './browser';
import { disputedSubjects, explainedRows, type Opinions, rowsOf } from './differences';
import { serve } from './serve';
import { ourVerdict, type Report, SUBJECTS, theirVerdict } from './subjects';

const MANUAL = 'bench/observatory/README.md';

async function gather(lab: Lab): Promise<Opinions[]> {
  console.error('Setting up the sites…');
  const { sites, certificateFile } = await serve(lab);
  const hosts = sites.map(({ host }) => host);

  console.error('Running ct-scan check…');
  const reports: Report[] = JSON.parse((await runCheck(lab, ...hosts, '--json')).stdout);
  console.error('Running Observatory…');
  const peer = await runObservatory(lab, hosts);
  if (peer.code !== 0) throw new Error(peer.stderr);
  const results = JSON.parse(peer.stdout);
  console.error('Trying each in Chromium…');
  const tried = await askChromium(sites, certificateFile);

  return sites.map((site) => ({
    site,
    ours: reports.find(({ target }) => target === `https://${site.host}/`),
    theirs: results[site.host],
    chromium: tried.get(site),
  }));
}

function summarize(all: Opinions[]): string {
  const verdicts = all.length * Object.keys(SUBJECTS).length;
  const tried = all.filter(
    (each) => each.chromium && disputedSubjects(each).includes(each.site.subject),
  );
  const withUs = tried.filter(
    ({ site, ours, chromium }) => chromium === ourVerdict(site.subject, ours),
  );
  const withThem = tried.filter(
    ({ site: { subject }, theirs, chromium }) =>
      chromium === theirVerdict(subject, theirs[SUBJECTS[subject].test]),
  );
  const results = all.flatMap(({ theirs }) => Object.values(theirs).map(({ result }) => result));
  return [
    `${all.length} sites, which draw ${new Set(results).size} different results from Observatory.`,
    `The tools differ on ${all.flatMap(disputedSubjects).length} of ${verdicts} verdicts.`,
    `Chromium tried ${tried.length} of those: it sides with ct-scan on ${withUs.length} and with Observatory on ${withThem.length}.`,
  ].join('\n');
}

function printMissing(title: string, rows: string[][], from: string[][]): void {
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  const missing = rows.map(line).filter((row) => !from.map(line).includes(row));
  if (missing.length === 0) return;
  console.log(`\n${title}\n${missing.join('\n')}`);
  process.exitCode = 1;
}

async function main(): Promise<void> {
  const lab = await Lab.start();
  const all = await gather(lab).finally(() => lab.stop());
  const seen = all.flatMap(rowsOf);
  const explained = explainedRows(readFileSync(MANUAL, 'utf8'));
  console.log(summarize(all));
  printMissing(`Not explained in ${MANUAL}:`, seen, explained);
  printMissing(`In ${MANUAL}, but not seen:`, explained, seen);
}

void main();
