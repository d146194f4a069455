import { statSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import type { AdvisoryData } from '../../core/advisories/data';
import { SEVERITIES, type Severity } from '../../core/assessment';
import { type ProfileId, PROFILES } from '../../plugin/contract/profiles';
import { type Config, loadConfig } from '../../runtime/config';
import { OperatorError } from '../../runtime/errors';
import { withProgress } from '../../runtime/progress';
import { shutdownRequested } from '../../runtime/shutdown';
import { EXIT, printable } from '../../runtime/terminal';
import { readTextFile } from '../../runtime/text-file';
import { currentData } from '../../service/results/advisories/current';
import { LocalChecker, weightOf } from '../../worker/local/checker';
import { lowerOwnPriority } from '../../worker/supervisor/sandbox/priority';
import { pageLoadsOf, type RecordedPage } from './har';
import { MAX_ENTRY_MEGABYTES, MAX_MEGABYTES as MAX_HAR_MEGABYTES } from './har-entries';
import { withArchive } from './har-file';
import { recordedSites } from './har-sites';
import { parseList } from './list';
import { lookUpSeen } from './look-up';
import { type Format, printReports, printTargets } from './output';
import { reportOfRecording, reportOfScan, type SiteReport } from './site-report';
import { collectSites, type Mention, type Sites } from './sites';
import { loadLanguages } from '../../service/platform/language/languages';
import { type Say, sayEnglish } from '../../service/platform/language/wording';

const HOMEPAGES_AT_ONCE = 200;
const MAX_CONCURRENCY = 500;
const MAX_MEGABYTES = { '--list': 10, '--har': MAX_HAR_MEGABYTES } as const;

interface Options extends Format {
  list?: string[];
  column?: string;
  har?: string[];
  failOn?: Severity;
  profile: ProfileId;
  concurrency?: number;
  dryRun?: boolean;
  language?: string;
}

/** `ct-scan check` */
export async function check(urls: string[], options: Options, command: Command): Promise<void> {
  const misuse = misuseOf(urls, options);
  if (misuse !== null) command.error(`error: ${misuse}`);
  const config = loadConfig();
  const say = sayIn(config, options.language, command);
  if (options.har !== undefined) {
    const advisories = await currentData({ config });
    const reports = [];
    for (const file of options.har)
      reports.push(...(await checkRecording(say, advisories, file, options.profile)));
    finish(reports, options, say);
    return;
  }

  const { targets, faults } = await readSites(urls, options);
  for (const fault of faults) warn(fault);
  if (faults.length > 0) process.exitCode = EXIT.failed;
  if (targets.length === 0) throw new OperatorError('There is no website to check.');
  if (options.dryRun) {
    printTargets(targets, options);
    return;
  }
  if (options.list !== undefined) lowerOwnPriority();
  finish(await checkLive(say, config, targets, options), options, say);
  // The lines themselves have scrolled away by now.
  if (faults.length > 0)
    warn(`Entries that could not be read and were not checked: ${faults.length}.`);
}

function misuseOf(urls: string[], { list, har, column, concurrency = 1 }: Options): string | null {
  if (har !== undefined && urls.length > 0) return '--har is offline, and takes no websites';
  if (urls.length === 0 && !list && !har) return 'give a website, --list <file> or --har <file>';
  if (column !== undefined && !list) return '--column needs --list';
  return concurrency > MAX_CONCURRENCY ? `--concurrency is at most ${MAX_CONCURRENCY}` : null;
}

function sayIn(config: Config, wish: string | undefined, command: Command): Say {
  if (wish === undefined) return sayEnglish;
  const languages = loadLanguages(config);
  const known = languages.all.map(({ tag }) => tag).join(', ');
  const language = languages.match(wish);
  return language?.say ?? command.error(`error: --language is one of ${known}`);
}

async function readSites(urls: string[], { list = [], column }: Options): Promise<Sites> {
  const typed = urls.map((text, index): Mention => ({ text, place: `argument ${index + 1}` }));
  const listed: Mention[][] = [];
  for (const file of list) {
    demandSize(file, '--list');
    const { mentions, notes } = await parseList(readTextFile(file, `--list ${file}`), file, column);
    if (mentions.length === 0) throw new OperatorError(`${file} lists no website.`);
    for (const note of notes) warn(note);
    listed.push(mentions);
  }
  return collectSites([...typed, ...listed.flat()]);
}

async function checkRecording(
  say: Say,
  advisories: AdvisoryData,
  file: string,
  profile: ProfileId,
): Promise<SiteReport[]> {
  demandSize(file, '--har');
  const reports = await withArchive(file, (archive) => {
    if (archive.oversized > 0)
      warn(
        `${file}: entries of more than ${MAX_ENTRY_MEGABYTES} MB were not read: ${archive.oversized}.`,
      );
    const report = (page: RecordedPage): SiteReport =>
      reportOfRecording(advisories, page, profile, say);
    return PROFILES[profile].reach === null
      ? pageLoadsOf(archive).map((load) => report(load.read()))
      : Array.from(recordedSites(archive), report);
  });
  if (reports.length === 0) {
    throw new OperatorError(
      `${file} holds no page. Open the browser’s network panel, reload the page, and save it again.`,
    );
  }
  return reports;
}

async function checkLive(
  say: Say,
  config: Config,
  targets: string[],
  { profile, concurrency = Math.ceil(HOMEPAGES_AT_ONCE / weightOf(profile)) }: Options,
): Promise<SiteReport[]> {
  const { reach, maxRequests } = PROFILES[profile];
  if (reach !== null) {
    warn(
      `${profile} makes up to ${maxRequests} requests to each site, a second apart. Nobody has signed for them here: you answer for having the owner’s permission.`,
    );
  }
  // Relayed bytes are freed only by a collection, which a growing nursery puts off.
  setFlagsFromString('--semi-space-growth-factor=1');
  const shutdown = shutdownRequested();
  const checker = await LocalChecker.start({ config, concurrency, profile });
  const interrupted = new AbortController();
  void shutdown.then(() => {
    interrupted.abort();
    checker.interrupt();
  });
  if (checker.caveat !== null) warn(checker.caveat);
  const scans = await withProgress((progress) => {
    progress.step('Checking', targets.length);
    return Promise.all(
      targets.map(async (target) => {
        const outcome = await checker.check(target);
        progress.advance();
        return { target, outcome };
      }),
    );
  }).finally(() => checker.close());

  const software = scans.flatMap(({ outcome }) =>
    'failure' in outcome ? [] : outcome.result.assessment.software,
  );
  const notes = await withProgress((progress) => {
    progress.step('Looking up plugins and libraries');
    return lookUpSeen(config, software, interrupted.signal);
  });
  for (const note of notes) warn(note);
  const advisories = await currentData({ config });
  return scans.map(({ target, outcome }) => reportOfScan(advisories, target, outcome, say));
}

function finish(reports: SiteReport[], options: Options, say: Say): void {
  printReports(reports, options, say);
  const unassessed = reports.filter(({ status }) => status !== 'assessed').length;
  if (unassessed > 0) {
    warn(`${unassessed} of ${reports.length} could not be assessed.`);
    process.exitCode = EXIT.failed;
  }
  const { failOn } = options;
  if (failOn === undefined) return;
  const failing = SEVERITIES.slice(0, SEVERITIES.indexOf(failOn) + 1);
  if (reports.some(({ findings }) => findings.some(({ severity }) => failing.includes(severity)))) {
    process.exitCode = EXIT.needsAttention;
  }
}

function demandSize(file: string, option: keyof typeof MAX_MEGABYTES): void {
  const megabytes = MAX_MEGABYTES[option];
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > megabytes * 1e6) {
    throw new OperatorError(`${option}: ${file} is larger than ${megabytes} MB.`);
  }
}

function warn(message: string): void {
  process.stderr.write(`ct-scan: ${printable(message)}\n`);
}
