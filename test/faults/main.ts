import { InvalidArgumentError, Option, program } from 'commander';
import { Lab } from '../lab/lab';
import { alteredPackage } from '../lab/package-copy';
import { toldOfSites } from './alert-invariants';
import { careCopies } from './care-invariants';
import { conduct, type FaultRun } from './conductor';
import { Deployment } from './deployment';
import { type Evidence, gatherEvidence } from './evidence';
import { findViolations } from './invariants';
import { mutate, MUTATIONS } from './mutations';
import { Random } from './random';
import { publishSites } from './workload';

const PROGRESS_EVERY_JOBS = 100;
const VIOLATIONS_SHOWN = 50;

async function run({ seed, without, ...size }) {
  const lab = await Lab.start();
  try {
    const binary =
      without && alteredPackage(lab.folder, 'program.js', (text) => without.reduce(mutate, text));
    const deployment = new Deployment(lab);
    await Promise.all([publishSites(lab), deployment.start(binary)]);
    const outcome = await conduct(deployment, size, new Random(seed), showProgress);
    return summarize(outcome, await gatherEvidence(deployment, outcome.promises));
  } finally {
    await lab.stop();
  }
}

function showProgress({ promises, struck }: FaultRun): void {
  if (promises.length % PROGRESS_EVERY_JOBS !== 0) return;
  const seconds = Math.round(process.uptime());
  console.error(`${seconds} s: ${promises.length} jobs begun, ${struck.length} faults struck`);
}

function summarize({ struck }: FaultRun, evidence: Evidence) {
  const { requests, accessLog, outbox } = evidence;
  return {
    faults: struck.length,
    jobs: requests.length,
    violations: findViolations(evidence),
    siteRequests: accessLog.length,
    tallies: {
      Faults: tally(struck),
      Jobs: tally(requests.map(({ state, error_code }) => `${state} ${error_code ?? ''}`.trim())),
      Series: tally(
        evidence.series.map(({ end_reason, runs }) => `${end_reason} after ${runs} runs`),
      ),
      'Runs that the last day cut short': tally(
        requests
          .filter(({ error_code }) => error_code === 'authorization_expired')
          .map(({ started_at }) => (started_at === null ? 'before the scan' : 'during the scan')),
      ),
      Restores: tally([
        ...evidence.promises
          .filter(({ rewound }) => rewound)
          .map(({ stoppedAt }) => `owners rewound, ${stoppedAt ? 'stopped' : 'not stopped'}`),
        ...evidence.losses.map(() => 'confirmations lost'),
      ]),
      Alerts: tally(
        toldOfSites(evidence.mails).map(
          ({ title, isOver }) => `${isOver ? 'over' : 'open'}: ${title}`,
        ),
      ),
      'Further checks': tally(requests.filter(({ further }) => further).map(({ state }) => state)),
      'Care reports': tally([
        ...careCopies(evidence).map(({ to }) => `arrived for ${to.split('-')[0]}s`),
        ...evidence.promises.flatMap(({ care, rewound }) =>
          care
            ? [
                rewound ? 'clients, rewound' : 'clients',
                ...Object.values(care.copies ?? {}).map((state) => `copies shown as ${state}`),
                ...(care.hasLeft ? ['readers who left'] : []),
              ]
            : [],
        ),
      ]),
      Mail: tally(outbox.map(({ kind, state }) => `${kind} ${state}`)),
    },
  };
}

function tally(names: string[]): Record<string, number> {
  const counts = {};
  for (const name of names.toSorted()) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}

function describe({
  faults,
  jobs,
  violations,
  siteRequests,
  tallies,
}: ReturnType<typeof summarize>) {
  return [
    ...Object.entries(tallies).flatMap(([title, counts]) => [
      title,
      ...Object.entries(counts).map(([name, count]) => `${`${count}`.padStart(7)}  ${name}`),
    ]),
    `The sites logged ${siteRequests} requests in ${Math.round(process.uptime())} s.`,
    ...violations.slice(0, VIOLATIONS_SHOWN).map((violation) => `VIOLATION ${violation}`),
    `${faults} faults, ${jobs} jobs, ${violations.length} violations`,
  ].join('\n');
}

function count(text: string): number {
  if (!/^\d{1,6}$/.test(text)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(text);
}

program
  .name('npm run faults --')
  .option('--jobs <count>', 'requests to take from the form to their end', count, 40)
  .option('--faults <count>', 'faults to inject meanwhile', count, 24)
  .option('--many-in-care', 'put every third customer in care, not every eighth')
  .option('--seed <text>', 'decides the faults and what each customer does', '1')
  .addOption(
    new Option('--without <safeguards...>', 'run a copy that lacks them, which must fail').choices(
      Object.keys(MUTATIONS),
    ),
  )
  .option('--json', 'print the outcome as JSON, with every violation')
  .addHelpText('after', '\nExample:\n  npm run faults -- --jobs 5000 --faults 1000 --seed 7')
  .action(async (options) => {
    const summary = await run(options);
    console.log(options.json ? JSON.stringify(summary, null, 2) : describe(summary));
    process.exitCode = summary.violations.length > 0 ? 1 : 0;
  })
  .parseAsync();
