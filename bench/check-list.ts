import { writeFileSync } from 'node:fs';
import { runCheck } from '../test/lab/check-command';
import type { Lab } from '../test/lab/lab';
import { type Benchmark, tenths } from './benchmark';
import { sharedMib, timeAndMemory } from './load/processes';
import { addUsualSites } from './load/sites';
import { runObservatory } from './peers/observatory';

const SITES = 1000;
/** Observatory keeps one pace throughout, and would take 100 s for all. */
const PEER_SITES = 250;
const MEMORY = 'MiB (peak proportional set size)';

/** `ct-scan check --list` with pacing on, from start to exit. Observatory has no pacing, and its start is not counted. */
export const checkList: Benchmark = async (lab) => {
  const hosts = (await addUsualSites(lab, SITES)).map(({ host }) => host);
  const ours = await checkAll(lab, hosts);
  const start = await measure(runObservatory(lab, []), 0);
  const peer = await measure(runObservatory(lab, hosts.slice(0, PEER_SITES)), PEER_SITES);
  return [
    {
      name: 'check-list',
      ours: tenths(SITES / ours.seconds),
      peer: tenths(PEER_SITES / (peer.seconds - start.seconds)),
      unit: 'sites/s',
    },
    { name: 'check-list-memory', ours: ours.peakMib, peer: peer.peakMib, unit: MEMORY },
  ];
};

/** Whether a list ten times as long takes more memory, or more time for each site. */
export const longList: Benchmark = async (lab) => {
  const hosts = (await addUsualSites(lab, 10 * SITES)).map(({ host }) => host);
  const figures = [];
  for (const count of [SITES, hosts.length]) {
    const { seconds, peakMib } = await checkAll(lab, hosts.slice(0, count));
    figures.push(
      { name: `long-list-${count}`, ours: tenths(count / seconds), peer: null, unit: 'sites/s' },
      { name: `long-list-${count}-memory`, ours: peakMib, peer: null, unit: MEMORY },
    );
  }
  return figures;
};

function checkAll(lab: Lab, hosts: string[]) {
  writeFileSync(`${lab.folder}/list.txt`, hosts.join('\n'));
  return measure(runCheck(lab, '--list', 'list.txt', '--json'), hosts.length);
}

async function measure(run: ReturnType<typeof runCheck>, sites: number) {
  const { outcome, peakMib, seconds } = await timeAndMemory(run, sharedMib);
  if (outcome.code !== 0 || Object.keys(JSON.parse(outcome.stdout)).length !== sites)
    throw new Error(`Not every site was checked: ${outcome.stderr}`);
  return { seconds, peakMib };
}
