import { mkdir, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import PostalMime from 'postal-mime';
import { challengeRecordName } from '../../plugin/contract/control';
import { loadConfig } from '../../runtime/config';
import { createLogger } from '../../runtime/log';
import { output, type OutputOptions, print } from '../../runtime/terminal';
import { type Service, startService } from '../../service/entry/wiring/start';
import { listLocalMail, mailboxFolder } from '../../service/platform/outbox/local-mailbox';
import { saveReportFile } from '../../service/results/report/files';
import { previewReport, releaseReport } from '../../service/results/review/release';
import { findRequest } from '../../service/authorization/requests/row';
import { isScanned } from '../../service/authorization/requests/states';
import { startWorker } from '../../worker';
import { SAMPLE_HOST, type SampleSite, startSampleSite } from './sample-site';
import { hiddenFieldsOf, visit } from './visitor';

/** The only request in the demo's own, empty database. */
const REQUEST = 1;
const CUSTOMER = {
  website: `http://${SAMPLE_HOST}`,
  name: 'Sample Owner',
  email: 'owner@example.com',
};

export async function demo(options: OutputOptions & { out?: string }): Promise<void> {
  const tell = options.json ? () => undefined : print;
  const out = resolve(options.out ?? (await mkdtemp(join(tmpdir(), 'ct-scan-report-'))));
  await mkdir(out, { recursive: true });

  const home = await mkdtemp(join(tmpdir(), 'ct-scan-demo-'));
  const undo: (() => unknown)[] = [() => rm(home, { recursive: true, force: true })];
  try {
    // Not the real environment: the demo must never touch an operator's database or mail server.
    const config = loadConfig({
      CT_SCAN_HOME: home,
      CT_SCAN_PORT: '0',
      // The demo is offline, and this also turns the lookups off.
      CT_SCAN_ADVISORY_UPDATES: 'false',
      CT_SCAN_PROFILE: 'passive-site-v1',
      CT_SCAN_ORGANIZATION: 'Sample Agency',
      CT_SCAN_FIX_URL: 'https://agency.example.com/contact',
    });
    const log = createLogger('error');
    const site = await startSampleSite();
    undo.push(() => site.close());
    const service = await startService(config, log);
    undo.push(() => service.stop());
    const worker = await startWorker({
      config,
      log,
      serviceUrl: service.localUrl,
      trial: true,
      network: site.network,
    });
    undo.push(() => worker.stop());
    tell(`Playing one request against a sample site on this machine.\n${worker.isolation}\n`);

    await play(service, site, tell);
    const document = await previewReport(service.ctx, REQUEST);
    const report = join(out, 'report.html');
    const pdf = join(out, 'report.pdf');
    await saveReportFile(document, 'html', report);
    await saveReportFile(document, 'pdf', pdf);
    output(
      options,
      { report, pdf, requests: site.accessLog },
      () =>
        `\nOpen the report: ${pathToFileURL(report).href}\nOr as a PDF:     ${pathToFileURL(pdf).href}`,
    );
  } finally {
    for (const step of undo.reverse()) await step();
  }
}

async function play(
  service: Service,
  site: SampleSite,
  tell: (line: string) => void,
): Promise<void> {
  const { ctx } = service;
  const terms = await visit(`${ctx.url}/`, CUSTOMER);
  await visit(`${ctx.url}/sign`, {
    ...hiddenFieldsOf(terms),
    signature: CUSTOMER.name,
    accept: 'yes',
  });
  tell(`1. The owner of ${SAMPLE_HOST} fills in the form and signs the terms.`);

  const status = await visit(find(/^http\S+\/confirm\/\w+$/m, await newestMail(service)), {});
  tell('2. They confirm with the link in their email.');

  site.publishRecord(challengeRecordName(SAMPLE_HOST), find(/ct-scan-verify=\w+/, status.html));
  await visit(status.url, { method: 'dns_txt' });
  tell('3. They publish a DNS record and ask us to look for it.');

  await scanned(service);
  tell(
    `4. The record is found. The sandbox asks for ${new Intl.ListFormat('en-GB').format(site.accessLog)}, each admitted first.`,
  );

  const notes = 'This is where your reviewer adds their own words.';
  await releaseReport(ctx, REQUEST, { reviewer: 'demo', notes });
  await service.tasks.run('mail');
  tell('5. A reviewer releases the report, and it is mailed to the owner.');
}

async function newestMail({ ctx, tasks }: Service): Promise<string> {
  await tasks.run('mail');
  const [name = ''] = await listLocalMail(ctx.config);
  return (await PostalMime.parse(await readFile(join(mailboxFolder(ctx.config), name)))).text ?? '';
}

async function scanned({ ctx }: Service): Promise<void> {
  for (let waitedMs = 0; waitedMs < 60_000; waitedMs += 50) {
    const row = await findRequest(ctx.db, REQUEST);
    if (row?.state === 'completed') return;
    if (row && isScanned(row.state))
      throw new Error(`The demo's scan failed: ${row.error_code ?? row.state}.`);
    await sleep(50);
  }
  throw new Error("The demo's scan did not finish within a minute.");
}

function find(pattern: RegExp, text: string): string {
  const found = pattern.exec(text)?.[0];
  if (found === undefined) throw new Error(`The demo expected to find ${pattern.source}.`);
  return found;
}
