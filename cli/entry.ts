// What dist/program.js exports.
import { CommanderError } from 'commander';
import { errorCode, OperatorError } from '../runtime/errors';
import { EXIT, printable } from '../runtime/terminal';
import { createProgram } from './program';

export function run(): void {
  // A reader such as `head` may close the pipe when it has seen enough.
  process.stdout.on('error', (error) => {
    if (errorCode(error) !== 'EPIPE') throw error;
  });
  createProgram().parseAsync().catch(fail);
}

/** For the build: V8 compiles a module's code when it first runs. */
export async function loadCommonParts(): Promise<void> {
  createProgram();
  await import('../service/entry/wiring/start');
  await import('../worker');
  await import('./check/command');
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
    return;
  }
  const isExpected = error instanceof OperatorError || errorCode(error) !== undefined;
  const { message, stack } = error as Error;
  process.stderr.write(`ct-scan: ${printable(isExpected ? message : (stack ?? message))}\n`);
  process.exitCode = EXIT.failed;
}
