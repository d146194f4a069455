// Installs and builds whatever is missing or stale, so that a script works on a fresh clone.
import { ensureBuilt } from './project.mjs';

try {
  await ensureBuilt({ development: false });
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
