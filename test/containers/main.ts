// Runs the container recipes in the lab. Start it with `npm run containers`, which builds the images.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Agent, setGlobalDispatcher } from 'undici';
import { Lab } from '../lab/lab';
import { tryCompose } from './compose';
import { tryKubernetes } from './kubernetes';
import { printLogs, removeAll } from './podman';

const RECIPES = { compose: tryCompose, kubernetes: tryKubernetes };

async function main(): Promise<void> {
  const { positionals } = parseArgs({
    allowPositionals: true,
    options: { keep: { type: 'boolean' } },
  });
  const unknown = positionals.find((name) => !(name in RECIPES));
  if (unknown) throw new Error(`There is no recipe "${unknown}". Name compose or kubernetes.`);

  const lab = await Lab.start();
  setGlobalDispatcher(new Agent({ connect: { ca: readFileSync(lab.authority.file) } }));
  // Podman keeps its networks and its runtime's state there. They end with the lab.
  execFileSync('mount', ['-t', 'tmpfs', 'none', '/run']);
  await removeAll();
  for (const name of positionals.length > 0 ? positionals : Object.keys(RECIPES)) {
    console.log(`\n${name}`);
    try {
      await RECIPES[name](lab);
    } catch (error) {
      console.error(error.message, error.stdout ?? '');
      printLogs();
      process.exitCode = 1;
    }
    await removeAll();
  }
  await lab.stop();
}

void main();
