import type { Finding } from '../../../core/assessment';
import {
  compareFindings,
  type Fate,
  identityOf,
  type OpenFinding,
  openFindingOf,
  SITE_CHANGED,
} from '../../../core/changes';
import { type Baseline, followSite } from '../../../core/site-change';
import type { Run } from '../sites/runs';

/** What a check saw. Checks that saw the same share one. */
export type Seen = Omit<Run, 'id' | 'at'>;

export interface OwnCheck {
  id: number;
  at: number;
  /** Null once retention has cleared it. */
  seen: Seen | null;
}

/** One finding, from the check that made it until it ended. If it comes back, that is another. */
export interface Episode {
  identity: string;
  /** As it was last seen. */
  finding: Finding;
  seenIn: [OwnCheck, ...OwnCheck[]];
  state: 'present' | Fate;
  /** When it came into that state. */
  changedAt: number;
}

export interface Story {
  /** Oldest first. */
  checks: OwnCheck[];
  episodes: Episode[];
  /** The checks in which a site answered that nobody has accepted as the client's. */
  strangers: Set<number>;
}

type Unended = OpenFinding & { episode: Episode };

/** Takes one signer's checks of one site through the rule for "fixed". It touches no database. */
export function storyOf(runs: OwnCheck[], accepted: number[]): Story {
  const story: Story = { checks: [], episodes: [], strangers: new Set() };
  let unended: Unended[] = [];
  let baseline: Baseline | null = null;

  for (const check of runs) {
    const { id, at, seen } = check;
    // A run that ended with its look for the proof is a check only if it shows a trouble, or its end.
    const isAfterTrouble = seen?.checked && unended.some(({ source }) => source !== undefined);
    if (seen?.isLeftOut && !seen.checked?.findings.length && !isAfterTrouble) continue;
    const previous = story.checks.at(-1);
    story.checks.push(check);

    if (previous?.seen === seen && accepted.length === 0) {
      for (const { episode } of unended)
        if (episode.state === 'present') episode.seenIn.push(check);
      if (story.strangers.has(previous.id)) story.strangers.add(id);
      continue;
    }

    // A change that was accepted is over, and not fixed.
    const change = unended.find((each) => each.id === SITE_CHANGED);
    if (change && accepted.some((each) => each >= change.episode.seenIn[0].id && each <= id))
      unended = unended.filter((each) => each !== change);
    let checked = seen?.checked ?? null;
    if (checked) ({ checked, baseline } = followSite(baseline, id, checked, accepted));
    if (checked?.findings.some((each) => each.id === SITE_CHANGED)) story.strangers.add(id);

    const { present, ...fates } = compareFindings(unended, checked);
    for (const [fate, findings] of Object.entries(fates) as [Fate, Unended[]][])
      for (const { episode } of findings) move(episode, fate, at);
    const earlier = new Map(unended.map(({ episode }) => [episode.identity, episode]));
    const made = new Map(present.map(({ finding }) => [identityOf(finding), finding]));
    unended = [
      ...Array.from(made, ([identity, finding]): Unended => {
        let episode = earlier.get(identity);
        if (episode) episode.seenIn.push(check);
        else {
          episode = { identity, finding, seenIn: [check], state: 'present', changedAt: at };
          story.episodes.push(episode);
        }
        episode.finding = finding;
        move(episode, 'present', at);
        return { ...openFindingOf(finding), episode };
      }),
      ...fates.notAssessed.map((each) => ({ ...each, noLongerSeen: undefined })),
      ...fates.noLongerSeen.map((each): Unended => ({ ...each, noLongerSeen: true })),
    ];
  }
  const wasAccepted = ({ finding, seenIn }: Episode): boolean =>
    finding.id === SITE_CHANGED && accepted.some((each) => each >= seenIn[0].id);
  // One that was put back before a later change was accepted stays a trouble that is over.
  story.episodes = story.episodes.filter((each) => each.state === 'fixed' || !wasAccepted(each));
  return story;
}

function move(episode: Episode, state: Episode['state'], at: number): void {
  if (episode.state !== state) Object.assign(episode, { state, changedAt: at });
}

export function wasRead({ seen }: OwnCheck): boolean {
  return seen !== null && seen.result !== 'unassessed';
}
