import { type Config, isLoopbackUrl } from './config';

/** In lower case, and an IPv6 address without its brackets. */
export function peerHost(url: string): string {
  return new URL(url).hostname.replace(/^\[|\]$/g, '').toLowerCase();
}

/** Whether `url` may be reached unencrypted: it is on loopback, or the operator has named its host. */
export function isPrivatePeer(config: Pick<Config, 'private_peers'>, url: string): boolean {
  return isLoopbackUrl(url.toLowerCase()) || config.private_peers.includes(peerHost(url));
}
