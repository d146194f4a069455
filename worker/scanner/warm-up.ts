import { Duplex } from 'node:stream';
import type { SecureContext } from 'node:tls';
import { createGet } from './http';
import type { Connect } from './link';

const ANSWER = 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok';

/** Connections that lead nowhere: whatever is written to one is answered from memory. */
export function inMemory(answer: (request: string) => Buffer | string): Connect {
  return () => {
    const stream = new Duplex({
      read: () => undefined,
      write(bytes: Buffer, _encoding, written) {
        written();
        setImmediate(() => stream.push(answer(bytes.toString())));
      },
    });
    return Promise.resolve({ stream, obstacle: null, silentMs: 0, close: () => stream.destroy() });
  };
}

/** Runs HTTP and the start of TLS against memory, so that a real request finds them compiled. */
export async function warmUp(trust: SecureContext): Promise<void> {
  const get = createGet(
    inMemory(() => ANSWER),
    trust,
    'warm-up',
  );
  const limits = { maxBytes: ANSWER.length, delayMs: 0 };
  await get(new URL('http://warm-up.invalid/'), limits);
  // The answer is not TLS, so this one fails once it has sent its hello.
  await get(new URL('https://warm-up.invalid/'), limits).catch(() => undefined);
}
