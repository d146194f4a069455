import { isIP } from 'node:net';
import { type Config, homePath } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { peerHost, isPrivatePeer } from '../../../runtime/private-peers';
import { readTextFile } from '../../../runtime/text-file';

interface MysqlAddress {
  uri: string;
  allowPublicKeyRetrieval?: true;
  ssl?: { rejectUnauthorized: true; verifyIdentity: true; ca?: string };
}

/** How to reach a MySQL server: over verified TLS, unless the way there is private. */
export function mysqlAddress(config: Config, address: string): MysqlAddress {
  const url = new URL(address);
  // Providers' addresses carry "ssl-mode=REQUIRED" and the like. None may weaken the verification.
  const hints = [...url.searchParams].filter(([name]) => /^(ssl|tls|usessl)/i.test(name));
  for (const [name] of hints) url.searchParams.delete(name);
  const isAskedFor = hints.some(([, value]) => !/^(false|0|off|disabled?)$/i.test(value));

  const caFile = config.database_ca_file;
  if (caFile === undefined && !isAskedFor && isPrivatePeer(config, address)) {
    // Without TLS, MySQL 8 takes a password only encrypted to a key that it hands out.
    return { uri: url.href, allowPublicKeyRetrieval: true };
  }
  // Given an address, mysql2 would compare the certificate with "localhost".
  if (isIP(peerHost(address)) !== 0) {
    throw new OperatorError(
      `database_url: TLS needs the name that is in the server's certificate, not ${peerHost(address)}. ` +
        'To go without TLS on a private network, list the address in private_peers.',
    );
  }
  const trust = caFile === undefined ? {} : { ca: readAuthority(homePath(config, caFile)) };
  return { uri: url.href, ssl: { rejectUnauthorized: true, verifyIdentity: true, ...trust } };
}

function readAuthority(file: string): string {
  const text = readTextFile(file, 'database_ca_file');
  if (text.includes('-----BEGIN CERTIFICATE-----')) return text;
  throw new OperatorError(`database_ca_file: ${file} holds no certificate in PEM form.`);
}

/** What to do about a failed handshake, by mysql2's code for it. */
export const TLS_ADVICE: Record<string, string> = {
  HANDSHAKE_NO_SSL_SUPPORT:
    'Turn on TLS in the server, or, if the network between is private, list its host in private_peers.',
  HANDSHAKE_SSL_ERROR:
    "Use the host name that is in the server's certificate, and give its authority in database_ca_file.",
};
