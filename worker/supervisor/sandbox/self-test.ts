import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { z } from 'zod';
import { Sandbox, type SandboxRecipe } from './sandbox';

const report = z.object({
  output: z.object({ connected: z.boolean(), readable: z.array(z.string()) }),
});

export type Breaches = z.infer<typeof report>['output'];

/** Has a real scanner try to reach a listener of ours and to read `files`. Throws if none starts. */
export async function findBreaches(recipe: SandboxRecipe, files: string[]): Promise<Breaches> {
  const sandbox = await Sandbox.start(recipe);
  const listener = createServer((socket) => socket.destroy());
  try {
    sandbox.demandRightToKill();
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    const { port } = listener.address() as AddressInfo;
    const answer = await sandbox.exchange({
      type: 'task',
      task: { kind: 'self_test', port, files },
    });
    return report.parse(answer).output;
  } finally {
    listener.close();
    sandbox.kill();
    await sandbox.gone;
  }
}
