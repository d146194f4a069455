import { PROFILE_IDS, PROFILES } from '../../plugin/contract/profiles';
import { packageFile } from '../../runtime/package-files';
import { shippedTerms } from '../../service/authorization/intake/terms';
import { CATALOGUE } from '../../service/platform/language/catalogue';
import { readPo } from '../../service/platform/language/po';

/** Words of English sentences that German, French and Spanish lack. They give away text that is in no catalogue. */
const COMMON_WORDS =
  /(?<![\p{L}\d./_@=-])(the|your|you|and|with|this|that|from|have|our)(?![\p{L}\d/_@=-])/giu;

const flat = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** What a message says whatever its values are, in pieces of two words or more. */
function piecesOf(message: string): string[] {
  return message
    .replace(/\{\w+(, *\w+)*,?|(=\d+|\w+) \{(?!\w+[,}])|^\[\w+\]/gm, '\n')
    .split(/[\n{}#]/)
    .map(flat)
    .filter((piece) => /[a-z]{2} [a-z]{2}/i.test(piece) && piece.length > 8);
}

/**
 * The English in what a reader of a shipped language was shown. A phrase that its PO file does not
 * translate yet is excused, so with a full file, which another test demands, nothing is.
 */
export function englishIn(shown: string, language: string): string[] {
  const { entries } = readPo(packageFile(`assets/languages/${language}.po`));
  const translated = entries.filter(
    ({ context, source, texts, isFuzzy }) => CATALOGUE[context] === source && texts[0] && !isFuzzy,
  );
  const done = new Set(translated.map(({ context }) => context));
  const lacking = Object.keys(CATALOGUE).filter((phrase) => !done.has(phrase));
  // A translation may keep a name, such as that of a header or of a host's menu.
  const kept = translated.filter(({ source, texts }) => texts[0] !== source);
  const excused = flat(
    [...lacking.map((phrase) => CATALOGUE[phrase]), ...kept.map(({ texts }) => texts[0])].join(
      '\n',
    ),
  );
  const signed = PROFILE_IDS.flatMap((id) => [shippedTerms(id).text, PROFILES[id].summaryForm]);
  const text = flat(shown);
  const pieces = [...Object.values(CATALOGUE), ...signed]
    .flatMap(piecesOf)
    .filter((piece) => text.includes(piece) && !excused.includes(piece));
  return [...new Set([...pieces, ...((lacking.length === 0 && text.match(COMMON_WORDS)) || [])])];
}
