import { loadConfig } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { print } from '../../../runtime/terminal';
import { loadLanguages } from '../../platform/language/languages';
import { poText } from '../../platform/language/po';
import { tagOf } from '../../platform/language/tags';
import { keyOf } from '../../platform/language/translations';
import { templateEntries } from '../views/wording-template';
import { wordingFileOf } from '../../platform/language/wording-file';

/** A PO file of all that this installation has in a language, or without one a `wording_file`. */
export function printWording(wish: string | undefined): void {
  if (wish === undefined) {
    const config = loadConfig();
    print(JSON.stringify(wordingFileOf(config, loadLanguages(config).unstated), null, 2));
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
