import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { oneAtATime } from '../../../runtime/one-at-a-time';
import { MINUTE } from '../../../runtime/time';
import { type ImageCopies, type ImageLimits, renderImage, type Rendering } from './render-image';
import { ActionRefusal } from '../refusal';
import { phrased } from '../language/phrased';

const LIMITS: ImageLimits = {
  // Above a 108-megapixel phone photo, and a full-page screenshot at double density.
  pixels: 110_000_000,
  // Decoders hold whole rows, so a long thin image is costly at any pixel count.
  side: 65_535,
  thumbnailSide: 320,
  reportWidth: 1600,
  reportPixels: 8_000_000,
  reportBytes: 400_000,
};

const DECODER = `
  const [sharp, path, limits] = JSON.parse(process.argv[1]);
  (${renderImage.toString()})(require(sharp), path, limits)
    .then((rendering) => process.send(rendering, () => process.disconnect()));
`;

/** An interlaced image near the ceiling is held in memory whole. */
const inTurn = oneAtATime();

/** Refuses an image that is too large or does not decode. */
export async function copiesOfImage(path: string): Promise<ImageCopies> {
  const rendering = await inTurn(() => renderApart(path));
  if (!('fault' in rendering)) return rendering;
  if (rendering.fault === 'damaged') {
    throw new ActionRefusal('image_damaged', phrased('refusal.image_damaged_or'), 'file');
  }
  const { width, height } = rendering;
  throw new ActionRefusal(
    'image_too_large',
    phrased('refusal.image_too_large', {
      width,
      height,
      megapixels: LIMITS.pixels / 1e6,
      side: LIMITS.side,
    }),
    'file',
  );
}

/** In a process of its own, a decoder gives back all its memory, and its crash is not the service's. */
async function renderApart(path: string): Promise<Rendering> {
  const job = JSON.stringify([require.resolve('sharp'), path, LIMITS]);
  const { TMPDIR, LD_LIBRARY_PATH } = process.env;
  const decoder = spawn(process.execPath, ['--eval', DECODER, job], {
    env: { TMPDIR, LD_LIBRARY_PATH },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    serialization: 'advanced',
    timeout: 2 * MINUTE,
  });
  const answers: Rendering[] = [];
  let complaint = '';
  decoder.on('message', (rendering: Rendering) => answers.push(rendering));
  decoder.stderr?.on(
    'data',
    (chunk: Buffer) => (complaint = (complaint + chunk.toString()).slice(-2000)),
  );
  await once(decoder, 'close');

  if (answers[0]) return answers[0];
  if (decoder.signalCode === null) throw new Error(`The image decoder failed. ${complaint}`);
  throw new ActionRefusal('image_damaged', phrased('refusal.image_could_not'), 'file');
}
