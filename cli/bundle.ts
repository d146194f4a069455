// Compiling the command takes longer than most commands run, so the build keeps V8's compiled code beside it.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';
import { packageFile } from '../runtime/package-files';

const BUNDLE = packageFile('dist/program.js');
/** It fits only the Node that made it. Any other compiles as it goes. */
export const COMPILED = packageFile(
  `dist/compiled/${process.version}-${process.platform}-${process.arch}`,
);

interface Loaded {
  script: Script;
  exports: typeof import('./entry');
}

export function loadBundle(): Loaded {
  const script = new Script(readFileSync(BUNDLE, 'utf8'), {
    filename: BUNDLE,
    cachedData: existsSync(COMPILED) ? readFileSync(COMPILED) : undefined,
  });
  const loaded = { script } as Loaded;
  const evaluate = script.runInThisContext() as (require: NodeJS.Require, module: Loaded) => void;
  evaluate(createRequire(BUNDLE), loaded);
  return loaded;
}
