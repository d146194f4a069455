// `npm run faults`: builds the product and the fault driver, and runs them in the lab.
import { runLabProgram } from './lab-program.mjs';

process.exitCode = await runLabProgram({
  entry: 'test/faults/main.ts',
  bundle: '.cache/faults.cjs',
  requirements: ['lab', 'faketime'],
});
