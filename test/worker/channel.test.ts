import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { Channel, type ChannelEnd, type Frame, MAX_FRAME_BYTES } from '../../worker/channel';

function encode(write: (channel: Channel<unknown>) => void): Buffer {
  const chunks: Buffer[] = [];
  const pipe = Object.assign(new PassThrough(), {
    write: (chunk: Buffer) => chunks.push(chunk) > 0,
  });
  write(new Channel(pipe, { frame: () => undefined, end: () => undefined }));
  return Buffer.concat(chunks);
}

function decode(bytes: Buffer, chunkSize = bytes.length): (Frame | ChannelEnd)[] {
  const events: (Frame | ChannelEnd)[] = [];
  const pipe = new PassThrough();
  new Channel(pipe, { frame: (frame) => events.push(frame), end: (cause) => events.push(cause) });
  for (let at = 0; at < bytes.length; at += chunkSize) {
    pipe.emit('data', bytes.subarray(at, at + chunkSize));
  }
  return events;
}

test('frames arrive whole and in order however the pipe cuts them', () => {
  const frame = fc.oneof(
    fc.record({ sequence: fc.nat(), message: fc.string({ unit: 'grapheme' }) }),
    fc.record({
      sequence: fc.nat(),
      bytes: fc.uint8Array({ minLength: 1 }).map((bytes) => Buffer.from(bytes)),
    }),
  );
  fc.assert(
    fc.property(fc.array(frame), fc.integer({ min: 1, max: 40 }), (frames, chunkSize) => {
      const bytes = encode((channel) => {
        for (const one of frames) {
          if ('bytes' in one) channel.sendBytes(one.bytes, one.sequence);
          else channel.send(one.message, one.sequence);
        }
      });
      expect(decode(bytes, chunkSize)).toEqual(frames);
    }),
    { seed: 1 },
  );
});

test('the largest frame passes; after a larger one nothing more is read', () => {
  const withFrameOf = (size: number) =>
    decode(
      encode((channel) => {
        channel.sendBytes(Buffer.alloc(size), 1);
        channel.send('next');
      }),
      65_536,
    );
  expect(withFrameOf(MAX_FRAME_BYTES).at(-1)).toEqual({ sequence: 0, message: 'next' });
  expect(withFrameOf(MAX_FRAME_BYTES + 1)).toEqual(['oversized']);
});
