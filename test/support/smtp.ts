import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';

type Script =
  | 'accept'
  | 'busy'
  | 'no-such-user'
  | 'reject-content'
  | 'vanish-before-data'
  | 'vanish-after-data';

const servers: SMTPServer[] = [];
afterEach(() =>
  Promise.all(servers.splice(0).map((server) => new Promise((done) => server.close(done)))),
);

/** A mail server on loopback that misbehaves as `script` says. */
export async function startSmtp() {
  const refusal = (responseCode, reply) => Object.assign(new Error(reply), { responseCode });
  const sockets = new Set();
  const vanish = () => sockets.forEach((socket) => socket.destroy());
  const smtp = {
    script: 'accept' as Script,
    received: [] as { to: string[]; raw: string }[],
    url: '',
    /** What happens while the server keeps the sender waiting. */
    meanwhile: async () => undefined,
  };
  const server = new SMTPServer({
    closeTimeout: 100,
    logger: false,
    disableReverseLookup: true,
    onAuth: ({ username, password }, _session, done) =>
      password === 'p@ss' ? done(null, { user: username }) : done(refusal(535, 'Wrong password')),
    async onRcptTo({ address }, _session, done) {
      await smtp.meanwhile();
      if (smtp.script === 'vanish-before-data') vanish();
      else if (smtp.script === 'busy') done(refusal(451, 'Try later'));
      else done(smtp.script === 'no-such-user' ? refusal(550, `<${address}> is unknown`) : null);
    },
    async onData(stream, { envelope }, done) {
      // A service that stops hangs up in the middle of a message.
      const raw = await text(stream).catch(() => null);
      if (raw === null) return;
      if (smtp.script === 'reject-content') return done(refusal(554, 'Not wanted'));
      smtp.received.push({ to: envelope.rcptTo.map(({ address }) => address), raw });
      return smtp.script === 'vanish-after-data' ? vanish() : done();
    },
  });
  servers.push(server);
  server.on('error', () => undefined);
  server.server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  smtp.url = `smtp://sender:p%40ss@127.0.0.1:${server.server.address().port}`;
  return smtp;
}
