// Runs a TypeScript program of the project's own in the lab, against the built product.
import { labObstacle, runInLab } from './lab-namespace.mjs';
import { ensureBuilt, ROOT } from './project.mjs';
import { installSystemPackages } from './system-packages.mjs';

/** `prepare` runs once the lab is known to work. Gives the exit code. */
export async function runLabProgram({
  entry,
  bundle,
  requirements,
  prepare,
  plugins,
  needsBuild = true,
}) {
  try {
    if (needsBuild) await ensureBuilt({ development: true });
    installSystemPackages(requirements);
    const obstacle = labObstacle();
    if (obstacle) throw new Error(obstacle);
    prepare?.();

    const { build } = await import('esbuild');
    await build({
      absWorkingDir: ROOT,
      entryPoints: [entry],
      outfile: bundle,
      bundle: true,
      platform: 'node',
      packages: 'external',
      plugins,
      logLevel: 'warning',
    });
    return await runInLab([process.execPath, bundle, ...process.argv.slice(2)]);
  } catch (error) {
    console.error(error.message);
    return 1;
  }
}
