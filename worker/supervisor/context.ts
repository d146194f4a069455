import type { Logger } from '../../runtime/log';
import type { AddressLimits } from './address-limits';
import type { Courier } from './courier';
import type { Registries } from './domain/registries';
import type { OwnNetwork } from './network/own-network';
import type { Pacer } from './pacer';
import type { SandboxPool } from './sandbox/pool';
import type { ServiceClient } from './service-client';
import type { Spool } from './spool';

/** What one worker's scans and checks share. */
export interface WorkerContext {
  client: ServiceClient;
  courier: Courier;
  log: Logger;
  network: OwnNetwork;
  registries: Registries;
  pacer: Pacer;
  limits: AddressLimits;
  pool: SandboxPool;
  spool: Spool;
  revision: string;
  wallLimitsMs: { scan: number; check: number };
  slackMs: number;
}
