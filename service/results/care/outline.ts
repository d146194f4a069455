import { paragraph } from '../../platform/language/blocks';
import type { CareDocument, Topic } from '../../platform/tables/care-document';
import { paragraphIf, type Part, under } from '../report/parts';

/** What a care report says and in which order, for the mail, the page, the PDF and the text alike. */
export function careParts(document: CareDocument): Part[] {
  const { tone, headline, greeting, note, figures, chart, remarks, topics, smallPrint } = document;
  return [
    { kind: 'verdict', tone, text: headline },
    paragraph(greeting),
    { kind: 'figures', figures },
    { kind: 'chart', ...chart },
    ...remarks.map(paragraph),
    ...under(note.title, paragraphIf(noteOf(document))),
    ...topics.flatMap((topic) => under(topic.title, topicParts(topic))),
    ...smallPrint.map((small): Part => ({ kind: 'small', ...small })),
  ];
}

function topicParts({ entries, remarks }: Topic): Part[] {
  return [
    ...(entries.length > 0 ? [{ kind: 'entries', entries } as const] : []),
    ...remarks.map(paragraph),
  ];
}

/** One note goes to clients in every language, so each of its lines keeps its own direction. */
function noteOf({ note, direction }: CareDocument): string | null {
  return direction === 'rtl' ? (note.text?.replace(/.+/g, '\u2068$&\u2069') ?? null) : note.text;
}
