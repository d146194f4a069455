import { mkdir, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { OperatorError } from '../../runtime/errors';
import { shutdownRequested } from '../../runtime/shutdown';
import { output, type OutputOptions, print, table } from '../../runtime/terminal';
import { mailboxUrl } from '../../service/entry/pages/mailbox';
import { localOperator } from '../../service/ops/operators/operators';
import { signInUrl } from '../../service/ops/operators/passes';
import { careFile } from '../../service/results/care/render';
import { saveFile, saveReportFile } from '../../service/results/report/files';
import { type Stage, withStage } from './stage';
import { type Outcome, Story } from './story';

interface Options extends OutputOptions {
  out?: string;
  stay?: boolean;
}

type Files = Record<'report' | 'pdf' | 'care_report' | 'care_pdf', string>;
type Links = Record<'admin' | 'mailbox' | 'form', string>;

export async function demo(options: Options): Promise<void> {
  const tell = options.json ? () => undefined : print;
  if (options.out !== undefined) await mkdir(options.out, { recursive: true });
  const interruption = new AbortController();
  // A closed terminal must not leave the demo's home behind.
  const shutdown = shutdownRequested('SIGHUP').then(() =>
    interruption.abort(new OperatorError('The demo was interrupted.')),
  );

  tell('Playing some weeks at a sample agency. Nothing leaves this machine.');
  await withStage(Story.start(Date.now()), async (stage) => {
    tell(`${stage.isolation}\n`);
    const outcome = await new Story(stage, tell, interruption.signal).play();
    const files = await save(outcome, options.out);
    const links = (options.stay ?? isWatched(options)) ? await linksOf(stage) : undefined;
    const requests = stage.web.accessLog
      .filter(({ host }) => host === outcome.report.host)
      .map(({ path }) => path);
    output(options, { ...files, requests, ...links }, () => guide(stage, files, links));
    if (links) await shutdown;
  });
}

/** Whether a person is there to look around, and not a script that waits for the files. */
function isWatched({ json, out }: Options): boolean {
  const { stdin, stdout, env } = process;
  return !json && out === undefined && !env.CI && stdin.isTTY && stdout.isTTY;
}

async function save({ report, careReport }: Outcome, out: string | undefined): Promise<Files> {
  const folder = resolve(out ?? (await mkdtemp(join(tmpdir(), 'ct-scan-report-'))));
  const files = {
    report: join(folder, 'report.html'),
    pdf: join(folder, 'report.pdf'),
    care_report: join(folder, 'care-report.html'),
    care_pdf: join(folder, 'care-report.pdf'),
  };
  await saveReportFile(report, 'html', files.report);
  await saveReportFile(report, 'pdf', files.pdf);
  await saveFile(await careFile('html', careReport), files.care_report);
  await saveFile(await careFile('pdf', careReport), files.care_pdf);
  return files;
}

async function linksOf({ service: { ctx } }: Stage): Promise<Links> {
  return {
    admin: await signInUrl(ctx, await localOperator(ctx)),
    mailbox: mailboxUrl(ctx),
    form: `${ctx.url}/`,
  };
}

function guide({ samples }: Stage, files: Files, links: Links | undefined): string {
  const { garage, florist, library } = samples;
  const list = (rows: [string, string][]): string => table(rows.map((row) => ['', ...row]));
  const reports = `\nWhat clients get:\n${list([
    ['Report', pathToFileURL(files.report).href],
    ['  as PDF', pathToFileURL(files.pdf).href],
    ['Care report', pathToFileURL(files.care_report).href],
    ['  as PDF', pathToFileURL(files.care_pdf).href],
  ])}`;
  if (links === undefined) return `${reports}\n\nAdd --stay to look around the admin screens too.`;
  return `${reports}

Look around:
${list([
  ['Admin', links.admin],
  ['Mailbox', links.mailbox],
  ['Form', links.form],
])}

  - Start with Admin. Its overview leads to what was found on ${garage.host}.
  - Under Care reports, release the one for ${florist.name}. It arrives in the mailbox.
  - The mailbox has your alert, and an invitation that you can sign as ${library.name}.
    Its DNS record is published for you: just ask to look for it.

The demo is offline: it reaches only the samples, and downloads no lists of flaws.
To check a site of your own, run "ct-scan start".
Press Ctrl-C to end. All but the four files above is then deleted.`;
}
