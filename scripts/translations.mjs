// `npm run translations -- COMMAND` keeps the shipped PO files in step with the source.
import { loadSource } from './load-source.mjs';
import { ROOT } from './project.mjs';

const { run } = await loadSource('scripts/translations', ['commands']);
process.exitCode = run(ROOT, process.argv.slice(2));
