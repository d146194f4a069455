// `npm run containers`: builds the image, and runs the container recipes in the lab under podman.
// Name `compose` or `kubernetes` for one of them. --keep keeps the images, to make the next run quick.
import { rmSync } from 'node:fs';
import { buildImages, IMAGE_FOLDERS } from './container-images.mjs';
import { runLabProgram } from './lab-program.mjs';

process.exitCode = await runLabProgram({
  entry: 'test/containers/main.ts',
  bundle: '.cache/containers.cjs',
  requirements: ['lab', 'firewall'],
  needsBuild: false,
  prepare: buildImages,
});
if (!process.argv.includes('--keep')) {
  for (const folder of IMAGE_FOLDERS) rmSync(folder, { recursive: true, force: true });
}
