import { type Config, homePath } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { peerHost, isPrivatePeer } from '../../../runtime/private-peers';
import { readTextFile } from '../../../runtime/text-file';
import type { Context } from '../../platform/context';

// What both ends of the provider protocol share.

export const SIGNATURE_HEADER = 'Cratefield-Signature';

export type ProviderRoute = 'export' | 'erase/plan' | 'erase/apply';

/** A call holds an address, and whoever reads its signature can repeat it for five minutes. */
export function demandEncryptedProviders(config: Config): void {
  for (const { name, url } of config.privacy_providers) {
    if (url.startsWith('https:') || isPrivatePeer(config, url)) continue;
    throw new OperatorError(
      `privacy_providers: ${name} is plain HTTP, and not on loopback. Use https://, or, if the network between is private, list ${peerHost(url)} in private_peers.`,
    );
  }
}

interface SecretSource {
  secret_env?: string | undefined;
  secret_file?: string | undefined;
}

/** Read at every call, so that a file can be replaced while the service runs. Blank is missing. */
export function sharedSecret(ctx: Context, source: SecretSource): string | undefined {
  const { secret_env, secret_file } = source;
  const fromVariable = secret_env === undefined ? undefined : process.env[secret_env]?.trim();
  if (fromVariable || secret_file === undefined) return fromVariable || undefined;
  try {
    return readTextFile(homePath(ctx.config, secret_file), 'secret_file').trim() || undefined;
  } catch (err) {
    ctx.log.warn({ err }, 'a privacy provider’s secret cannot be read');
    return undefined;
  }
}
