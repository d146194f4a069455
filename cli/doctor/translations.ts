import type { Config } from '../../runtime/config';
import { ownTranslations } from '../../service/platform/language/translations';
import { type Finding, warning } from './finding';

const NAMED = 5;

/** What the home's PO files need from their translator, if anything. */
export function checkTranslations(config: Config): Finding | null {
  const some = (names: string[]): string =>
    names.slice(0, NAMED).join(', ') + (names.length > NAMED ? ', …' : '');
  const notes = ownTranslations(config).flatMap(({ path, outdated, unused }) => [
    ...(outdated.length > 0 ? [`${path}: the English has changed for ${some(outdated)}.`] : []),
    ...(unused.length > 0 ? [`${path}: not used: ${some(unused)}.`] : []),
  ]);
  if (notes.length === 0) return null;
  return warning(
    notes.join(' '),
    'Update the file from the template that "ct-scan wording LANGUAGE" prints, and go through what is marked as needing work.',
  );
}
