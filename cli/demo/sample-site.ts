import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect, Socket } from 'node:net';
import type { Network } from '../../worker';

export const SAMPLE_HOST = 'bakery.example.com';

/** Only has to pass the destination check. The dialer below never uses it. */
const PRETEND_ADDRESS = '11.0.0.1';

const HOMEPAGE = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>Sample Bakery</title>
<meta name="generator" content="WordPress 6.8.1">
<link rel="stylesheet" href="/wp-content/themes/crumb/style.css?ver=1.2">
<link rel="stylesheet" href="/wp-content/plugins/bakery-orders/css/orders.css?ver=2.4.1">
<script src="/wp-includes/js/jquery/jquery.min.js?ver=3.7.1"></script>
</head>
<body><h1>Fresh bread every morning</h1></body>
</html>`;

export interface SampleSite {
  /** Answers every lookup from memory and leads every connection to the site, on loopback. */
  network: Network;
  publishRecord(name: string, value: string): void;
  /** The paths that were asked for, in order. */
  accessLog: string[];
  close(): void;
}

export async function startSampleSite(): Promise<SampleSite> {
  const accessLog: string[] = [];
  const records = new Map<string, string[]>();
  const server = createServer((req, res) => {
    accessLog.push(req.url ?? '');
    if (req.url === '/robots.txt') {
      res
        .writeHead(200, { 'content-type': 'text/plain' })
        .end('User-agent: *\nDisallow: /wp-admin/\n');
    } else {
      const headers = {
        'content-type': 'text/html',
        server: 'nginx/1.22.1',
        'x-powered-by': 'PHP/8.3.14',
      };
      res.writeHead(200, headers).end(HOMEPAGE);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    network: {
      resolver: {
        addresses: () => Promise.resolve([PRETEND_ADDRESS]),
        txt: (name) => Promise.resolve({ records: records.get(name) ?? [], cname: null }),
        records: () => Promise.resolve([]),
        isWorking: () => Promise.resolve(true),
      },
      hasRoute: () => Promise.resolve(true),
      dial: (_address, asked) => (asked === 80 ? connect(port, '127.0.0.1') : refusedConnection()),
    },
    publishRecord: (name, value) => records.set(name, [value]),
    accessLog,
    close: () => server.close(),
  };
}

/** The sample site has no HTTPS, which is one of the things that its report says. */
function refusedConnection(): Socket {
  return new Socket().destroy(Object.assign(new Error('Refused'), { code: 'ECONNREFUSED' }));
}
