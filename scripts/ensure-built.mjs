// Installs and builds whatever is missing or stale, so that `npm start` works on a fresh clone.
import { ensureBuilt } from './project.mjs';

try {
  await ensureBuilt({ development: false });
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
