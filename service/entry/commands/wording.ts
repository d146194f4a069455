import { loadConfig } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { print } from '../../../runtime/terminal';
import { loadLanguages } from '../../platform/language/languages';
import { poText } from '../../platform/language/po';
import { tagOf } from '../../platform/language/tags';
import { keyOf } from '../../platform/language/translations';
import { templateEntries } from '../views/wording-template';

/** The template, or with a language all that this installation has in it. */
export function printWording(wish: string | undefined): void {
  if (wish === undefined) {
    print(poText({}, templateEntries()).trimEnd());
    return;
  }
  const tag = tagOf(wish);
  if (tag === null) throw new OperatorError(`${wish} is not a language, such as de or pt_BR.`);
  const language = loadLanguages(loadConfig()).match(tag);
  const entries = templateEntries().map((entry) => ({
    ...entry,
    texts: [language?.translationOf(keyOf(entry)) ?? ''],
  }));
  print(poText({ Language: tag.replaceAll('-', '_') }, entries).trimEnd());
}
