import { readFile } from 'node:fs/promises';
import { errorMessage, OperatorError } from '../runtime/errors';
import { packageFile } from '../runtime/package-files';
import { readTextFile } from '../runtime/text-file';
import type { SandboxRecipe } from './supervisor/sandbox/sandbox';

export const WALL_LIMITS_MS = { scan: 180_000, check: 80_000 };

export interface ScannerOptions {
  /** PEM certificates to trust beside Node's own. The default is NODE_EXTRA_CA_CERTS's. */
  extraCertificates?: string;
  scannerFile?: string;
}

export async function loadScanner(
  options: ScannerOptions,
): Promise<Omit<SandboxRecipe, 'command'>> {
  const bundle = await readFile(options.scannerFile ?? packageFile('dist', 'scanner.js')).catch(
    blame('The scanner is not built (run "npm run build")'),
  );
  return { bundle, extraCertificates: options.extraCertificates ?? certificatesFromEnvironment() };
}

function certificatesFromEnvironment(): string {
  const file = process.env.NODE_EXTRA_CA_CERTS;
  return file ? readTextFile(file, 'NODE_EXTRA_CA_CERTS') : '';
}

export function blame(fault: string): (error: unknown) => never {
  return (error) => {
    throw new OperatorError(`${fault}: ${errorMessage(error)}`);
  };
}
