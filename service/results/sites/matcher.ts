import { exposureOf, outcomesFor, isPhp } from '../../../core/advisories/exposure';
import { clearedOf, listsFlaws } from '../../../core/advisories/item-checks';
import { HOMEPAGE } from '../../../core/assessment';
import { resultsOf } from '../../../core/checks/results';
import { datesOf } from '../../../core/advisories/data';
import type { Checked } from '../../../core/changes';
import { sha256 } from '../../../plugin/contract/hashing';
import type { CurrentData } from '../advisories/current';
import { type Item, softwareOf } from '../../platform/tables/sites';

export interface Match {
  /** What a check would give that saw this version today, and nothing else. */
  checked: Checked;
  /** A short hash for each advisory on a plugin, theme or library. Its finding names only the worst. */
  flaws: string[];
  digest: string;
}

/** Today's advisories, asked once about each version. */
export class Matcher {
  private readonly known = new Map<string, Match>();

  constructor(
    readonly data: CurrentData,
    readonly now: number,
  ) {}

  match(item: Item): Match {
    const key = `${item.kind} ${item.name}\n${item.version}\n${item.about}`;
    const match = this.known.get(key) ?? this.ask(item);
    this.known.set(key, match);
    return match;
  }

  private ask(item: Item): Match {
    const [software, now] = [softwareOf(item), new Date(this.now)];
    const outcomes = outcomesFor(software, this.data, now);
    const { findings, passed } = resultsOf(outcomes);
    const exposed = findings.some(({ id }) => listsFlaws(id))
      ? exposureOf(software, null, this.data, now)
      : null;
    const flaws = (exposed?.advisories ?? []).map(({ url }) => sha256(url).slice(0, 8));
    const cleared = clearedOf([software], this.data, now);
    const digest = sha256(JSON.stringify([findings, passed, flaws, cleared])).slice(0, 16);
    const checked: Checked = {
      read: [HOMEPAGE, software.about?.seenOn ?? HOMEPAGE],
      findings,
      passed: ['page-cut', ...passed],
      notChecked: [],
      software: [software],
      php: { verdict: 'unknown', version: isPhp(item) ? software.version : null },
      advisories: datesOf(this.data, now, [software]),
      cleared,
    };
    return { checked, flaws, digest };
  }
}
