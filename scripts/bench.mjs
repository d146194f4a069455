// `npm run bench`: builds the product and the benchmarks, and runs them in the lab.
import { otherCheckout } from '../bench/other-checkout.mjs';
import { installObservatory } from '../bench/peers/install.mjs';
import { runLabProgram } from './lab-program.mjs';

process.exitCode = await runLabProgram({
  entry: 'bench/main.ts',
  bundle: '.cache/bench.cjs',
  requirements: ['lab', 's3', 'chromium'],
  prepare: installObservatory,
  plugins: otherCheckout(),
});
