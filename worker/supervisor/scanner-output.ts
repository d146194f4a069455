import { z } from 'zod';
import { CONTROL } from '../../plugin/contract/control';
import {
  checkHeaderResult,
  type HeaderResult,
  RESULT_LIMITS,
  resultSize,
} from '../../plugin/contract/header-result';
import {
  controlObstacle,
  isOwnFault,
  MAX_OBSTACLE_DETAIL,
  type ScanObstacle,
  scanObstacle,
} from '../../plugin/contract/obstacles';
import { WorkerCallRefusal } from '../../plugin/contract/refusals';
import { standIns } from '../../plugin/contract/sighting';
import {
  checkSiteResult,
  type SignedScope,
  type SiteResult,
} from '../../plugin/contract/site-result';
import { fitEvidence, fitSiteResult } from '../fit-site-result';
import { tidy } from '../tidy';
import { RunFailure } from './failure';

const VERSION_FIELDS = ['wordpress_version', 'php_version', 'php_version_candidates'];
/** The fixed lists, and enough PHP versions to show a conflict, always survive trimming. */
const MIN_LIST_ITEMS = 3;
const MIN_TEXT_BYTES = 128;

const detail = z.string().transform(tidyDetail);
// Flat, so that nothing that walks it can be led arbitrarily deep.
const field = z.union([z.string(), z.number(), z.null(), z.array(z.string())]);
type Fields = Record<string, z.infer<typeof field>>;

/** Only the supervisor can know that our own network is at fault. */
const isTheSites = ({ reason }: { reason: string }): boolean => !isOwnFault(reason);

const scanOutput = z.strictObject({
  result: z.record(z.string(), field),
  obstacle: scanObstacle.extend({ detail }).refine(isTheSites).nullable(),
});

const siteOutput = scanOutput.extend({ result: z.looseObject({}) });

/** With the rest of a look's result, they must fit into one call. */
const troubles = standIns
  .transform((found) => found.map((each) => ({ ...each, evidence: fitEvidence(each.evidence) })))
  .refine((found) => JSON.stringify(found).length <= 2000)
  .default([]);

const fileOutput = z.union([
  z.strictObject({
    observed: z
      .array(z.string())
      .min(1)
      .max(CONTROL.maxObservations)
      .refine((texts) => Buffer.byteLength(texts.join('')) <= CONTROL.maxObservedBytes),
    troubles,
  }),
  z.strictObject({ obstacle: controlObstacle.extend({ detail }).refine(isTheSites), troubles }),
]);

/** Trims what a scanner returned to the protocol's limits and checks it, or throws a RunFailure. */
export function readScanOutput(
  output: unknown,
  target: string,
): { result: HeaderResult; obstacle: ScanObstacle | null } {
  const { result, obstacle } = parse(scanOutput, output);
  if (Object.keys(result).length > RESULT_LIMITS.keys)
    throw new RunFailure('scanner_result_invalid');
  const checked = blamingScanner(() => checkHeaderResult(fit(result), { target }));
  demandReason(obstacle, checked.fetch_status === 'ok');
  return { result: checked, obstacle };
}

export interface SiteOutcome {
  result: SiteResult;
  obstacle: ScanObstacle | null;
}

/** Checks what a scanner returned for a site scan, or throws a RunFailure. */
export function readSiteOutput(output: unknown, expected: SignedScope): SiteOutcome {
  const { result, obstacle } = parse(siteOutput, output);
  const checked = blamingScanner(() => checkSiteResult(result, expected));
  const { final_url, http_status } = checked;
  const isPage =
    final_url !== '' && http_status !== null && http_status >= 200 && http_status < 300;
  // A challenge can come with any status.
  if (obstacle?.reason !== 'firewall_challenge') demandReason(obstacle, isPage);
  // An honest scanner has done this already.
  return { result: fitSiteResult(checked), obstacle };
}

/** A page that was not read needs a reason, and one that was read has none. */
function demandReason(obstacle: ScanObstacle | null, wasRead: boolean): void {
  if ((obstacle === null) !== wasRead) throw new RunFailure('scanner_result_status_invalid');
}

function blamingScanner<T>(check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw error instanceof WorkerCallRefusal ? new RunFailure(`scanner_${error.reason}`) : error;
  }
}

export function readFileOutput(output: unknown): z.infer<typeof fileOutput> {
  return parse(fileOutput, output);
}

export function tidyDetail(text: string): string {
  return tidy(text, MAX_OBSTACLE_DETAIL);
}

function parse<T>(schema: z.ZodType<T>, output: unknown): T {
  const parsed = schema.safeParse(output);
  if (!parsed.success) throw new RunFailure('scanner_invalid_output');
  return parsed.data;
}

/** Fields that are each within their limit can still be too large together, so both limits shrink. */
function fit(result: Fields): Fields {
  for (let share = 1; ; share /= 2) {
    const items = Math.max(MIN_LIST_ITEMS, Math.floor(RESULT_LIMITS.listItems * share));
    const textBytes = Math.max(MIN_TEXT_BYTES, RESULT_LIMITS.textBytes * share);
    const trimmed = trim(result, items, textBytes);
    if (resultSize(trimmed) <= RESULT_LIMITS.bytes || items === MIN_LIST_ITEMS) return trimmed;
  }
}

function trim(result: Fields, items: number, textBytes: number): Fields {
  return Object.fromEntries(
    Object.entries(result).map(([key, value]): [string, Fields[string]] => {
      const bytes = VERSION_FIELDS.includes(key) ? RESULT_LIMITS.versionBytes : textBytes;
      if (Array.isArray(value)) {
        return [key, [...new Set(value.slice(0, items).map((item) => tidy(item, bytes)))]];
      }
      // A shortened address would be another address.
      return [key, typeof value === 'string' && !key.endsWith('_url') ? tidy(value, bytes) : value];
    }),
  );
}
