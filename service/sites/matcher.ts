import type { AdvisoryData } from '../../core/advisories/data';
import { outcomesFor } from '../../core/advisories/exposure';
import type { Finding, Software } from '../../core/assessment';
import { sha256 } from '../../plugin/contract/digest';
import type { SiteSoftwareRow } from './rows';

export type Item = Pick<SiteSoftwareRow, 'kind' | 'name' | 'version'>;

export interface Match {
  findings: Finding[];
  /** The checks that were made and found nothing. */
  passed: string[];
  digest: string;
}

export function softwareOf({ kind, name, version }: Item): Software {
  return { kind, name, version: version || null };
}

/** Today's advisories, asked once about each version. */
export class Matcher {
  private readonly known = new Map<string, Match>();

  constructor(
    readonly data: AdvisoryData,
    readonly now: number,
  ) {}

  match(item: Item): Match {
    const key = `${item.kind} ${item.name}\n${item.version}`;
    const match = this.known.get(key) ?? this.ask(item);
    this.known.set(key, match);
    return match;
  }

  private ask(item: Item): Match {
    const outcomes = outcomesFor(softwareOf(item), this.data, new Date(this.now));
    const findings = outcomes.flatMap(([id, outcome]) =>
      typeof outcome === 'string' ? [] : outcome.map((finding) => ({ id, ...finding })),
    );
    const passed = outcomes.flatMap(([id, outcome]) => (outcome === 'passed' ? id : []));
    return { findings, passed, digest: sha256(JSON.stringify([findings, passed])).slice(0, 16) };
  }
}
