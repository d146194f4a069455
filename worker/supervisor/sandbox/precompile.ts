import { gunzipSync } from 'node:zlib';
import { z } from 'zod';
import { Sandbox, type SandboxRecipe } from './sandbox';

const answer = z.object({ output: z.base64() });

/**
 * Has one scanner compile the bundle for all later ones, which saves each a quarter of its work.
 * That scanner has seen nothing of any site, so its code is as trustworthy as the bundle.
 */
export async function precompile(recipe: SandboxRecipe): Promise<SandboxRecipe> {
  const sandbox = await Sandbox.start(recipe);
  try {
    const { output } = answer.parse(
      await sandbox.exchange({ type: 'task', task: { kind: 'compile' } }),
    );
    return { ...recipe, compiled: gunzipSync(Buffer.from(output, 'base64')) };
  } finally {
    sandbox.kill();
    await sandbox.gone;
  }
}
