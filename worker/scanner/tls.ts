import { constants } from 'node:crypto';
import type { Duplex } from 'node:stream';
import {
  checkServerIdentity,
  connect,
  createSecureContext,
  type DetailedPeerCertificate,
  type SecureContext,
  type SecureContextOptions,
  type TLSSocket,
} from 'node:tls';
import type { TlsFacts } from '../../core/observation';
import { Unreachable } from './obstacle';

const ISSUER_MISSING = ['UNABLE_TO_VERIFY_LEAF_SIGNATURE', 'UNABLE_TO_GET_ISSUER_CERT_LOCALLY'];

export interface Trust {
  current: SecureContext;
  /** Also speaks TLS 1.0 and 1.1. That takes weaker signatures too, so it is never the first try. */
  legacy(): SecureContext;
}

interface RootStore {
  addCACert(pem: string): void;
}

export function createTrust(extraCertificates: string): Trust {
  function trusting(options: SecureContextOptions): SecureContext {
    const trust = createSecureContext(options);
    // The `ca` option replaces Node's roots, and listing them there would parse each a second time.
    if (extraCertificates !== '') (trust.context as RootStore).addCACert(extraCertificates);
    return trust;
  }
  let legacy: SecureContext | undefined;
  return {
    current: trusting({}),
    legacy: () =>
      (legacy ??= trusting({
        minVersion: 'TLSv1',
        ciphers: 'DEFAULT:@SECLEVEL=0',
        secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT,
      })),
  };
}

/** What a verified handshake with one host leaves for the next, which then needs no certificate. */
export interface Resumption {
  earlier?: { session: Buffer; tls: TlsFacts };
}

/** Shakes hands over `stream`. Throws Unreachable unless the certificate is good for `host`. */
export function startTls(
  stream: Duplex,
  host: string,
  trust: SecureContext,
  {
    readsUnverified = false,
    resumption = {},
  }: { readsUnverified?: boolean; resumption?: Resumption } = {},
): Promise<{ stream: Duplex; tls: TlsFacts }> {
  return new Promise((resolve, reject) => {
    const { earlier } = resumption;
    const socket = connect({
      socket: stream,
      session: earlier?.session,
      servername: host,
      secureContext: trust,
      ALPNProtocols: ['http/1.1'],
      // Node would discard a bad certificate unread. It is refused below, before a byte is sent.
      rejectUnauthorized: false,
    });
    socket.once('secureConnect', () => {
      const tls = earlier && socket.isSessionReused() ? earlier.tls : factsOf(socket, host);
      if (tls.fault === null)
        socket.on('session', (session: Buffer) => (resumption.earlier = { session, tls }));
      if (tls.fault === null || (readsUnverified && tls.issuerLeftOut === true)) {
        resolve({ stream: socket, tls });
        return;
      }
      const detail = String(socket.authorizationError);
      reject(new Unreachable({ reason: `certificate_${tls.fault}`, detail }, tls));
      socket.destroy();
    });
    socket.on('error', ({ code = '' }: NodeJS.ErrnoException) => {
      reject(new Unreachable({ reason: 'tls_failed', detail: code }));
    });
  });
}

function factsOf(socket: TLSSocket, host: string): TlsFacts {
  const code = socket.authorized ? null : String(socket.authorizationError);
  // Before the next call, which takes the certificate off the chain.
  const issuerLeftOut = code !== null && ISSUER_MISSING.includes(code) && isMendable(socket, host);
  const certificate = socket.getPeerX509Certificate();
  return {
    protocol: socket.getProtocol(),
    fault: code === null ? null : faultOf(code),
    issuerLeftOut,
    validFrom: isoDate(certificate?.validFrom),
    validTo: isoDate(certificate?.validTo),
    // Node puts a backslash before a comma in a name.
    issuer: /^O=(.*)$/m.exec(certificate?.issuer ?? '')?.[1]?.replaceAll('\\', '') ?? '',
    names: namesFor(host, certificate?.subjectAltName ?? ''),
  };
}

function namesFor(host: string, alternatives: string): string[] {
  const listed = alternatives.toLowerCase().split(', ');
  const concerning = [host, `*.${host}`, host.replace(/^[^.]+/, '*')];
  return concerning.filter((name) => listed.includes(`dns:${name}`));
}

/** Whether the chain names where a browser can fetch its missing part, and has no other fault. */
function isMendable(socket: TLSSocket, host: string): boolean {
  const leaf = socket.getPeerCertificate(true);
  const chain = new Set([leaf]);
  for (const { issuerCertificate } of chain as Set<Partial<DetailedPeerCertificate>>) {
    if (issuerCertificate !== undefined) chain.add(issuerCertificate);
  }
  const now = Date.now();
  const certificates = [...chain];
  return (
    certificates.at(-1)?.infoAccess?.['CA Issuers - URI'] !== undefined &&
    // Node compares the name only once it trusts the chain.
    checkServerIdentity(host, leaf) === undefined &&
    certificates.every(
      (each) => Date.parse(each.valid_from) <= now && now < Date.parse(each.valid_to),
    )
  );
}

function faultOf(code: string): TlsFacts['fault'] {
  if (code === 'CERT_HAS_EXPIRED') return 'expired';
  return code === 'ERR_TLS_CERT_ALTNAME_INVALID' ? 'wrong_name' : 'untrusted';
}

function isoDate(text = ''): string | null {
  const moment = Date.parse(text);
  return Number.isNaN(moment) ? null : new Date(moment).toISOString();
}
