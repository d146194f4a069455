import { z } from 'zod';
import { SECTIONS, SEVERITIES, SOFTWARE_KINDS } from '../../../core/assessment';
import { PHP_VERDICTS } from '../../../core/php-verdict';
import { FIXERS } from '../../../plugin/contract/review';
import type { REPORT_WORDING } from '../language/report-phrases';

// Format 1 of a report. A sent report is never rewritten, so a new field must be optional.

type LabelOf<Phrase> = Phrase extends `report.label_${infer Name}` ? Name : never;
export type Label = LabelOf<keyof typeof REPORT_WORDING>;

const text = z.string();
const severity = z.enum(SEVERITIES);
const section = z.enum(SECTIONS);
const fixer = z.enum(FIXERS);
export type Fixer = z.infer<typeof fixer>;

/** An earlier report has only the words of its day, which are all that it needs. */
const wordsFor = <Name extends string>(): z.ZodType<Record<Name, string>> => z.record(text, text);

const fact = z.object({ label: text, text });
export type Fact = z.infer<typeof fact>;

const link = z.object({ label: text, url: text });
export type Link = z.infer<typeof link>;

const image = z.object({ type: z.enum(['image/png', 'image/jpeg']), base64: text });
const picture = image.extend({ width: z.number(), height: z.number() });
export type Picture = z.infer<typeof picture>;

const namedFinding = z.object({
  id: text,
  kind: z.enum(SOFTWARE_KINDS).optional(),
  /** Both as in an `OpenFinding`. */
  resources: z.array(text).optional(),
  unread: z.array(text).optional(),
  severity,
  title: text,
});

/** A finding with all its words, whether a check or a person made it. */
const reportFinding = namedFinding.extend({
  subject: text.nullable(),
  evidence: text,
  why: text,
  fix: text,
  snippet: text.nullable(),
  fixer,
  group: z.enum(['trouble', 'vulnerability', 'header', 'other', 'coverage']),
  /** Absent from a reviewer's own, and in a report without `sections`. */
  section: section.optional(),
  fixedIn: text.nullable(),
  references: z.array(link),
  /** A calendar date, and the same in words. */
  fixBy: z.object({ date: text, text }).optional(),
  images: z.array(picture).optional(),
  /** Says that the agency's policy gave it this severity, and why. */
  policy: fact.optional(),
  /** Against the report that `changes` names. */
  mark: z.enum(['new', 'still_present']).optional(),
});
export type ReportFinding = z.infer<typeof reportFinding>;

/** A finding of an earlier report, without its evidence: an `OpenFinding` and its title. */
const earlierFinding = namedFinding.extend({
  subject: text.optional(),
  fixedIn: text.optional(),
  version: text.optional(),
  release: text.optional(),
  byVerdict: z.literal(true).optional(),
  obsolete: z.literal(true).optional(),
  noLongerSeen: z.literal(true).optional(),
  /** When the last reported check that found it was made. */
  seenAt: text,
});
export type EarlierFinding = z.infer<typeof earlierFinding>;

const changes = z.object({
  /** When the check of the contact's last report was made. */
  since: text,
  /** That date and the counts, in words. */
  text,
  fixed: z.array(earlierFinding),
  notAssessed: z.array(earlierFinding),
  /** These two are absent in a report of release 0.2.0. */
  withdrawn: z.array(earlierFinding).optional(),
  noLongerSeen: z.array(earlierFinding).optional(),
});
export type ReportChanges = z.infer<typeof changes>;

const action = reportFinding.pick({ severity: true, title: true, why: true, fixer: true }).extend({
  /** The findings that it stands for, as indexes into the document's list. */
  findings: z.array(z.int()),
});
export type Action = z.infer<typeof action>;

const summary = z.object({
  /** There is no tone for "safe". */
  tone: z.enum(['urgent', 'advised', 'neutral']),
  headline: text,
  intro: z.array(text),
  /** What kept the scanner out, and how to let it in. */
  trouble: text.nullable(),
  actions: z.array(action),
  /** Says how many findings the actions leave out. */
  more: text.nullable(),
  ask: link.nullable(),
  notes: text.nullable(),
  caveats: z.array(text),
});
export type Summary = z.infer<typeof summary>;

const madeRequest = z.object({
  /** When it was admitted. */
  at: text.nullable(),
  /** The same in words. Absent from a report of release 0.2.0. */
  when: text.optional(),
  /** Null where the worker did not report it. */
  url: text.nullable(),
  status: z.number().nullable(),
  /** The address and the status in words. */
  what: text,
  outcome: text,
});
export type MadeRequest = z.infer<typeof madeRequest>;

const dated = z.object({ asOf: text, stale: z.boolean() });

/**
 * The whole report, and its JSON form. It holds every word and the logo, so that rendering it
 * needs no settings, catalogue or database. All text is plain; times are ISO 8601.
 */
export const reportDocument = z.object({
  format: z.literal(1),
  /** From 1. A correction replaces the one before it. */
  revision: z.int(),
  language: text,
  direction: z.enum(['ltr', 'rtl']),
  title: text,
  dateline: text,
  agency: z.object({ name: text, contact: text.nullable(), logo: image.nullable() }),
  target: text,
  host: text,
  profile: text,
  checkedAt: text,
  /** Null in a preview. */
  releasedAt: text.nullable(),
  summary,
  php: z.object({ verdict: z.enum(PHP_VERDICTS), version: text.nullable() }),
  findings: z.array(reportFinding),
  /** Absent if there was no earlier report to compare with. */
  changes: changes.optional(),
  /** What the detail is grouped under. Absent from a basic report, and from those of release 0.2.0. */
  sections: z.array(z.object({ id: section, title: text })).optional(),
  seen: z.array(fact.extend({ section: section.optional() })),
  software: z.array(
    z.object({ kind: z.enum(SOFTWARE_KINDS), name: text, version: text.nullable() }),
  ),
  passed: z.array(z.object({ id: text, text, section: section.optional() })),
  notChecked: z.array(
    z.object({ id: text, reason: text, check: text, why: text, section: section.optional() }),
  ),
  scope: z.array(fact),
  limits: text,
  /** Absent unless more than the homepage was read. */
  coverage: z.object({ read: text, unread: z.array(fact) }).optional(),
  advisories: dated
    .extend({ components: dated.extend({ attribution: text }).nullable() })
    .nullable(),
  data: z.array(fact),
  requests: z.array(madeRequest),
  requestNotes: z.array(text),
  words: z.object({
    labels: wordsFor<Label>(),
    severities: wordsFor<z.infer<typeof severity>>(),
    fixers: wordsFor<Fixer>(),
    software: wordsFor<(typeof SOFTWARE_KINDS)[number]>(),
  }),
});
export type ReportDocument = z.infer<typeof reportDocument>;
