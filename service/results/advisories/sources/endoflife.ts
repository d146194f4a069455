import { z } from 'zod';
import type { DatedSystem } from '../../../../core/advisories/data';
import { jsonBody, readWhole, SMALL_DOCUMENT_BYTES, type Source } from './source';

const TITLES = { php: 'PHP', drupal: 'Drupal', joomla: 'Joomla', typo3: 'TYPO3' };

export function endOfLife(product: 'php' | DatedSystem): Source {
  const isPhp = product === 'php';
  const named = z.object({ name: z.literal(product) });
  const release = z.object({
    name: z.string().regex(isPhp ? /^\d+\.\d+$/ : /^\d+(\.\d+)?$/),
    eolFrom: z.iso.date().nullable(),
    isEol: z.boolean().optional(),
  });
  const document = z.object({
    generated_at: z.iso.datetime({ offset: true }).optional(),
    result: named.extend({ releases: z.array(release) }),
  });
  return {
    name: isPhp ? 'endoflife.date' : `endoflife.date-${product}`,
    url: `https://endoflife.date/api/v1/products/${product}/`,
    subject: `${TITLES[product]} end of life`,
    credit: `${TITLES[product]} end of life: endoflife.date, under the MIT licence.`,
    maxBytes: SMALL_DOCUMENT_BYTES,
    recognizes: ({ key, value }) => key === 'result' && named.safeParse(value).success,

    async read(entries) {
      const { generated_at: generatedAt, result } = await readWhole(entries, document);
      // A content system's newest series often has no end yet. One that ended on no known day is left out.
      const dated = result.releases.filter(
        ({ eolFrom, isEol }) => eolFrom !== null || !(isPhp || isEol),
      );
      const lastDay = Object.fromEntries(dated.map(({ name, eolFrom }) => [name, eolFrom]));
      return {
        count: dated.length,
        body: jsonBody({ lastDay }),
        writtenOn: generatedAt?.slice(0, 10),
      };
    },
  };
}
