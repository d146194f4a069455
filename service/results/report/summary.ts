import { isSerious } from '../../../core/assessment';
import { isTrouble } from '../../../core/checks/explain';
import { checkOf } from '../../../core/checks/registry';
import type { Say } from '../../platform/language/wording';
import type { Action, ReportFinding, Summary } from '../../platform/tables/report-document';
import type { Reading } from './reading';

/** An owner acts on a short list. Only serious findings make it longer. */
const USUAL_ACTIONS = 5;
const MOST_ACTIONS = 10;

/** `findings` come sorted, the first to fix first. */
export function summarize(
  say: Say,
  { findings, quietHeadline, urgentHeadline, changes }: Reading,
): Pick<Summary, 'tone' | 'headline' | 'actions' | 'more'> {
  const all = actionsFor(say, findings);
  const room = Math.max(all.filter(isSerious).length, USUAL_ACTIONS);
  const actions = all.slice(0, Math.min(room, MOST_ACTIONS));
  const left = findings.length - actions.flatMap((action) => action.findings).length;
  const more =
    left > 0 ? say(all.length > 0 ? 'report.more' : 'report.only_notes', { count: left }) : null;
  const trouble = findings.find(isTrouble);
  if (trouble) {
    const headline = say('report.headline_trouble', { title: trouble.title });
    return { tone: 'urgent', headline, actions, more };
  }
  if (all.some(isSerious)) {
    return {
      tone: 'urgent',
      headline: urgentHeadline ?? say('report.headline_urgent'),
      actions,
      more,
    };
  }
  // Hiding a version must not make a report read as if the flaw had gone.
  if (changes?.notAssessed.some(isSerious) || changes?.noLongerSeen?.some(isSerious))
    return { tone: 'advised', headline: say('report.headline_unassessed'), actions, more };
  return all.length > 0
    ? { tone: 'advised', headline: say('report.headline_advised'), actions, more }
    : { tone: 'neutral', headline: quietHeadline, actions, more };
}

/** Findings that one piece of work mends are one item, as severe as the first of them. */
function actionsFor(say: Say, findings: ReportFinding[]): Action[] {
  const actions = new Map<string, Action>();
  for (const [index, finding] of findings.entries()) {
    const { id, severity, title, why, fixer } = finding;
    if (severity === 'info') continue;
    const work = checkOf(id)?.action;
    // A reviewer's findings each stand alone, whatever their titles.
    const key = id === 'manual' ? `\0${index}` : (work ?? title);
    const action = actions.get(key) ?? { severity, title, why, fixer, findings: [] };
    action.findings.push(index);
    // A header's own title means nothing to an owner.
    if (work && (work === 'headers' || title !== action.title)) {
      action.title = say(`report.${work}_title`);
      action.why = say(`report.${work}_why`);
    }
    actions.set(key, action);
  }
  return [...actions.values()];
}
