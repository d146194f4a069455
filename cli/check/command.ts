import { statSync } from 'node:fs';
import type { Command } from 'commander';
import type { AdvisoryData } from '../../core/advisories/data';
import { SEVERITIES, type Severity } from '../../core/assessment';
import { type ProfileId, PROFILES } from '../../plugin/contract/profiles';
import { type Config, loadConfig } from '../../runtime/config';
import { OperatorError } from '../../runtime/errors';
import { EXIT } from '../../runtime/terminal';
import { readTextFile } from '../../runtime/text-file';
import { currentData } from '../../service/results/advisories/current';
import { weightOf } from '../../worker/local/checker';
import { lowerOwnPriority } from '../../worker/supervisor/sandbox/priority';
import { pageLoadsOf, type RecordedPage } from './har';
import { MAX_ENTRY_MEGABYTES, MAX_MEGABYTES as MAX_HAR_MEGABYTES } from './har-entries';
import { withArchive } from './har-file';
import { recordedSites } from './har-sites';
import { parseList } from './list';
import { checkLive } from './live';
import { type Format, printReports, printTargets, type Reports, warn } from './output';
import { reportOfRecording, type SiteReport } from './site-report';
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
    await finish(reports, options, say);
    return;
  }

  const { targets, faults } = await readSites(urls, options);
  for (const fault of faults) warn(fault);
  if (faults.length > 0) process.exitCode = EXIT.failed;
  if (targets.length === 0) throw new OperatorError('There is no website to check.');
  if (options.dryRun) {
    await printTargets(targets, options);
    return;
  }
  if (options.list !== undefined && config.low_priority) lowerOwnPriority();
  const { profile, concurrency = Math.ceil(HOMEPAGES_AT_ONCE / weightOf(profile)) } = options;
  const { reach, maxRequests } = PROFILES[profile];
  if (reach !== null) {
    warn(
      `${profile} makes up to ${maxRequests} requests to each site, a second apart. Nobody has signed for them here: you answer for having the owner’s permission.`,
    );
  }
  await finish(checkLive(targets, { config, concurrency, profile }, say), options, say);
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

async function finish(reports: Reports, options: Options, say: Say): Promise<void> {
  const { failOn } = options;
  const failing = failOn ? SEVERITIES.slice(0, SEVERITIES.indexOf(failOn) + 1) : [];
  const tally = { all: 0, unassessed: 0, failing: 0 };
  async function* tallied(): AsyncGenerator<SiteReport> {
    for await (const report of reports) {
      tally.all += 1;
      if (report.status !== 'assessed') tally.unassessed += 1;
      if (report.findings.some(({ severity }) => failing.includes(severity))) tally.failing += 1;
      yield report;
    }
  }
  await printReports(tallied(), options, say);
  if (tally.unassessed > 0) {
    warn(`${tally.unassessed} of ${tally.all} could not be assessed.`);
    process.exitCode = EXIT.failed;
  }
  if (tally.failing > 0) process.exitCode = EXIT.needsAttention;
}

function demandSize(file: string, option: keyof typeof MAX_MEGABYTES): void {
  const megabytes = MAX_MEGABYTES[option];
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > megabytes * 1e6) {
    throw new OperatorError(`${option}: ${file} is larger than ${megabytes} MB.`);
  }
}
