import {
  type AdvisedAssessment,
  type Component,
  isComponent,
  isWordPress,
  type Software,
} from '../assessment';
import type { CheckOutcome, Found, Reason } from '../checks/check';
import { checkComponent } from './components';
import type { AdvisoryData } from './data';
import { checkAbandoned, checkClosed, checkOutdated } from './directory';
import { checkLibrary } from './libraries';
import { isNamesake } from './namesakes';
import { checkSystem } from './systems';

/** Null where the check does not apply to this one. */
type Judge<Item> = (item: Item, data: AdvisoryData, now: Date) => CheckOutcome | null;

interface ItemCheck {
  covers: (item: Pick<Software, 'kind' | 'name'>) => boolean;
  judge: Judge<Software>;
}

const ofComponents = (judge: Judge<Component>): ItemCheck => ({
  covers: isComponent,
  judge: (item, data, now) => (isComponent(item) ? judge(item, data, now) : null),
});

/** The checks that judge each piece of software apart. A finding's kind and subject say which. */
const ITEM_CHECKS = {
  'component-vulnerable': ofComponents(checkComponent),
  'component-closed': ofComponents(checkClosed),
  'component-abandoned': ofComponents(checkAbandoned),
  'component-outdated': ofComponents(checkOutdated),
  'library-vulnerable': { covers: ({ kind }) => kind === 'library', judge: checkLibrary },
  'cms-end-of-life': {
    covers: (item) => item.kind === 'core' && !isWordPress(item),
    judge: checkSystem,
  },
} satisfies Record<string, ItemCheck>;

export type ItemCheckId = keyof typeof ITEM_CHECKS;
const IDS = Object.keys(ITEM_CHECKS) as ItemCheckId[];

/** A fault of ours is named before what the site does not show. */
const FIRST_REASONS: Reason[] = ['no_feed', 'no_directory', 'no_library_list', 'version_unknown'];

export function isItemCheck(id: string): id is ItemCheckId {
  return Object.hasOwn(ITEM_CHECKS, id);
}

export function listsFlaws(id: string): boolean {
  return id === 'component-vulnerable' || id === 'library-vulnerable';
}

export function itemChecksOf(item: Pick<Software, 'kind' | 'name'>): ItemCheckId[] {
  return IDS.filter((id) => ITEM_CHECKS[id].covers(item));
}

/** It passes only if each one that it applies to does. Null if there is none. */
export function checkEach(
  id: ItemCheckId,
  software: readonly Software[],
  data: AdvisoryData,
  now: Date,
): CheckOutcome | null {
  const { covers, judge } = ITEM_CHECKS[id];
  const found = new Map<string, Found>();
  const reasons: Reason[] = [];
  let applies = false;
  for (const item of software.filter(covers)) {
    const outcome = judge(item, data, now);
    applies ||= outcome !== null;
    if (outcome === null || outcome === 'passed') continue;
    if ('reason' in outcome) reasons.push(outcome.reason);
    // Of two versions of a library, the older is listed first.
    else if (!found.has(keyOf(id, item)))
      for (const finding of [outcome].flat()) found.set(keyOf(id, item), finding);
  }
  if (found.size > 0) return [...found.values()];
  const reason = FIRST_REASONS.find((first) => reasons.includes(first)) ?? reasons[0];
  if (reason !== undefined) return { reason };
  return applies ? 'passed' : null;
}

/** The findings, by identity, that current data rules out. One outcome for all cannot say that. */
export function clearedOf(software: readonly Software[], data: AdvisoryData, now: Date): string[] {
  const isCleared = new Map<string, boolean>();
  for (const item of software) {
    for (const id of itemChecksOf(item)) {
      const isClear = clears(ITEM_CHECKS[id].judge(item, data, now), item, data);
      isCleared.set(keyOf(id, item), isClear && isCleared.get(keyOf(id, item)) !== false);
    }
  }
  return [...isCleared].flatMap(([key, isClear]) => (isClear ? key : []));
}

export function uncoveredOf(
  software: readonly Software[],
  data: AdvisoryData,
  now: Date,
): NonNullable<AdvisedAssessment['uncovered']> {
  return software.flatMap((item) =>
    itemChecksOf(item)
      .filter(listsFlaws)
      .flatMap((id) => {
        const outcome = ITEM_CHECKS[id].judge(item, data, now);
        const isUntold = outcome !== null && outcome !== 'passed' && 'reason' in outcome;
        return isUntold ? { id, name: item.name, reason: outcome.reason } : [];
      }),
  );
}

function clears(outcome: CheckOutcome | null, item: Software, { lookups }: AdvisoryData): boolean {
  if (outcome === 'passed') return true;
  if (!isComponent(item)) return false;
  // A plugin that has been closed is no longer "behind". That the index lacks one rules nothing out.
  const isSetAside = outcome === null && lookups.listingOf(item.kind, item.name) !== undefined;
  return isSetAside || isNamesake(item, lookups);
}

function keyOf(id: ItemCheckId, { kind, name }: Software): string {
  return `${id}:${kind}:${name}`;
}
