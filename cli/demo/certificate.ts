import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';
import { DAY } from '../../runtime/time';

// Node can read a certificate but not make one, and a trial cannot count on openssl. The layout is RFC 5280's.

const TAG = {
  integer: 0x02,
  bits: 0x03,
  octets: 0x04,
  id: 0x06,
  text: 0x0c,
  time: 0x17,
  sequence: 0x30,
  set: 0x31,
  dnsName: 0x82,
  version: 0xa0,
  extensions: 0xa3,
};
const ID = { ecdsaWithSha256: '2a8648ce3d040302', organization: '55040a', otherNames: '551d11' };

/** A key and its self-signed certificate, as PEM. Only the demo's own worker trusts it. */
export function sampleCertificate(hosts: string[]): { key: string; cert: string } {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const algorithm = sequence(idOf(ID.ecdsaWithSha256));
  const issuer = sequence(idOf(ID.organization), der(TAG.text, Buffer.from('Sample Authority')));
  const name = sequence(der(TAG.set, issuer));
  const names = sequence(...hosts.map((host) => der(TAG.dnsName, Buffer.from(host))));
  const signed = sequence(
    der(TAG.version, der(TAG.integer, Buffer.of(2))),
    der(TAG.integer, Buffer.of(1)),
    algorithm,
    name,
    sequence(inDays(-90), inDays(100)),
    name,
    publicKey.export({ type: 'spki', format: 'der' }),
    der(TAG.extensions, sequence(sequence(idOf(ID.otherNames), der(TAG.octets, names)))),
  );
  const signature = der(TAG.bits, Buffer.of(0), sign('sha256', signed, privateKey));
  return {
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
    cert: new X509Certificate(sequence(signed, algorithm, signature)).toString(),
  };
}

function der(tag: number, ...parts: Buffer[]): Buffer {
  const content = Buffer.concat(parts);
  const { length } = content;
  const size =
    length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.of(tag, ...size), content]);
}

function sequence(...parts: Buffer[]): Buffer {
  return der(TAG.sequence, ...parts);
}

function idOf(hex: string): Buffer {
  return der(TAG.id, Buffer.from(hex, 'hex'));
}

function inDays(days: number): Buffer {
  const digits = new Date(Date.now() + days * DAY).toISOString().replace(/\D/g, '');
  return der(TAG.time, Buffer.from(`${digits.slice(2, 14)}Z`));
}
