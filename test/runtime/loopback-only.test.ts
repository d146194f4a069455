import { once } from 'node:events';
import { connect, createServer } from 'node:net';

// In capitals the name is not on the guard's list, and would still lead only to this server.
test('outside the lab, a test connects to no other name', async () => {
  const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const reach = (host) =>
    once(connect({ host, port: server.address().port, family: 4 }).resume(), 'close');
  const told = jest.spyOn(process.stderr, 'write').mockReturnValue(true);
  try {
    await reach('localhost');
    await expect(reach('LOCALHOST')).rejects.toThrow('tests do not look up LOCALHOST');
  } finally {
    told.mockRestore();
    server.close();
  }
});
