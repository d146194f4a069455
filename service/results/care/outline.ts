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
    ...under(note.title, paragraphIf(note.text)),
    ...topics.flatMap((topic) => under(topic.title, topicParts(topic))),
    ...smallPrint.map((small): Part => ({ kind: 'small', ...small })),
  ];
}

function topicParts({ columns, rows, remarks }: Topic): Part[] {
  const share = 0.5 / (columns.length - 1);
  const table: Part = {
    kind: 'table',
    columns: columns.map((label, index) => ({ label, share: index === 0 ? 0.5 : share })),
    rows: rows.map(({ cells }) => cells),
    asides: rows.map(({ aside }) => aside),
  };
  return [...(rows.length > 0 ? [table] : []), ...remarks.map(paragraph)];
}
