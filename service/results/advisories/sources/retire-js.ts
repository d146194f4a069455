import { z } from 'zod';
import type { Vulnerability } from '../../../../core/advisories/data';
import { IndexWriter } from '../component-index';
import { hasField, readWhole, SMALL_DOCUMENT_BYTES, type Source } from './source';

const HOME = 'https://github.com/RetireJS/retire.js';
const MAX_SUMMARY = 120;
// None is critical for us: we see that a library is loaded, not that its flaw can be reached.
const SCORES: Record<string, number> = { low: 2, medium: 5.5, high: 7.5, critical: 8.9 };
/** How the list says "every release of this series". */
const NO_RELEASE = /(^|\.)999/;

const version = z.string().min(1).max(64);
const record = z.object({
  atOrAbove: version.optional(),
  below: version,
  severity: z.string(),
  identifiers: z
    .object({ summary: z.string().optional(), CVE: z.array(z.string().max(32)).optional() })
    .optional(),
  info: z.array(z.string()).optional(),
});
const document = z.record(
  z.string().max(100),
  z.object({ vulnerabilities: z.array(record).optional() }),
);

export const retireJs: Source = {
  name: 'retire.js',
  url: 'https://raw.githubusercontent.com/RetireJS/retire.js/master/repository/jsrepository-v5.json',
  subject: 'script library vulnerabilities',
  credit: 'Script library vulnerabilities: retire.js, under the Apache License 2.0.',
  maxBytes: SMALL_DOCUMENT_BYTES,
  recognizes: ({ value }) => hasField(value, 'vulnerabilities'),

  async read(entries) {
    const index = new IndexWriter();
    let count = 0;
    for (const [name, library] of Object.entries(await readWhole(entries, document))) {
      for (const flaw of library.vulnerabilities ?? []) {
        index.add('library', name, flawOf(flaw));
        count += 1;
      }
    }
    return { count, body: index.toBuffer() };
  },
};

function flawOf({
  atOrAbove,
  below,
  severity,
  identifiers,
  info,
}: z.infer<typeof record>): Vulnerability {
  const [cve = null] = identifiers?.CVE ?? [];
  const whole = (identifiers?.summary ?? '').replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  const summary = whole.length > MAX_SUMMARY ? `${whole.slice(0, MAX_SUMMARY - 1)}…` : whole;
  return {
    title: cve && summary ? `${summary} (${cve})` : (cve ?? (summary || `a flaw before ${below}`)),
    url: info?.find((link) => /^https?:\/\/\S{1,400}$/.test(link)) ?? HOME,
    cve,
    score: SCORES[severity] ?? null,
    affected: [
      {
        from: atOrAbove === undefined ? null : { version: atOrAbove, inclusive: true },
        to: { version: below, inclusive: false },
      },
    ],
    patched: NO_RELEASE.test(below) ? [] : [below],
    aliases: identifiers?.CVE ?? [],
  };
}
