import { z } from 'zod';
import { DOMAIN_EXPIRING } from '../../core/domain/registration';
import { STAND_INS } from '../../core/troubles/answer';
import { name, reportedFinding } from './finding';

export const MAX_ADDRESSES = 32;

const found = reportedFinding.pick({ severity: true, evidence: true });

/** What answered in a site's place. It is known without reading the homepage. */
export const standIns = z.array(found.extend({ id: z.enum(STAND_INS) })).max(1);

/** What a worker saw of a site beside its task: in a look that missed the proof, or in a scan. */
export const sighting = z.strictObject({
  troubles: standIns,
  /** Where there is no result to hold it. */
  registration: z
    .array(found.extend({ id: z.literal(DOMAIN_EXPIRING) }))
    .max(1)
    .optional(),
  /** The public addresses that the DNS gave for the host or its twin. */
  addresses: z
    .record(name, z.array(z.union([z.ipv4(), z.ipv6()])).max(MAX_ADDRESSES))
    .refine((byHost) => Object.keys(byHost).length <= 2),
});
export type Sighting = z.infer<typeof sighting>;
