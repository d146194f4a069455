import { z } from 'zod';
import { SEVERITIES, SOFTWARE_KINDS } from '../../../core/assessment';
import { reportDocument } from './report-document';

// Format 1 of a care report. A released one is never rewritten, so a new field must be optional.

const text = z.string();
/** `YYYY-MM-DD`, in UTC. */
const day = z.string();

/** What a day's checks came to. With several, the one that is listed last here counts. */
export const DAY_MARKS = ['none', 'read', 'unread', 'trouble'] as const;
export type DayMark = (typeof DAY_MARKS)[number];

const finding = z.object({
  id: text,
  subject: text.nullable(),
  /** Only that of a finding which a reviewer wrote. */
  title: text.optional(),
  severity: z.enum(SEVERITIES),
  since: day,
});

const siteFacts = z.object({
  site: text,
  /** The first and the last day of its regular checks, if they fall in this month. */
  began: day.nullable(),
  ended: day.nullable(),
  checks: z.int(),
  /** How many of them read the site's own page. */
  read: z.int(),
  /** How many of them have a result that is no longer kept. */
  cleared: z.int(),
  /** How many of them had no answer at first, and had one a minute later. */
  blips: z.int(),
  /** Whether the latest check before the month's end read the site. */
  endsRead: z.boolean(),
  /** From the first of the month. */
  days: z.array(z.enum(DAY_MARKS)),
  /** Stretches without a check that could tell how the site was, longer than its frequency explains. */
  gaps: z.array(z.object({ from: day, to: day })),
  /** Only `fixed` is known to be over. `on` is the day of the check that showed it. */
  troubles: z.array(
    finding.extend({ end: z.enum(['fixed', 'open', 'unconfirmed']), on: day.nullable() }),
  ),
  /** The first and the last version that were seen. An update unless `isBack`. */
  versions: z.array(
    z.object({
      kind: z.enum(SOFTWARE_KINDS),
      name: text,
      from: text,
      to: text,
      isBack: z.boolean(),
    }),
  ),
  closed: z.array(finding.extend({ on: day, days: z.int() })),
  /** `isCarried` if the latest check could not tell whether it is still there. */
  open: z.array(
    finding.extend({ actor: z.enum(['we', 'you', 'host', 'developer']), isCarried: z.boolean() }),
  ),
  /** Neither open nor closed: the site stopped showing what they were about. */
  noLongerSeen: z.array(finding),
  certificateEnds: day.nullable(),
  domainEnds: day.nullable(),
});
export type SiteFacts = z.infer<typeof siteFacts>;

const chart = z.object({
  /** The ends of its axis. */
  first: text,
  last: text,
  /** `description` says in words what the days show. */
  rows: z.array(z.object({ label: text, text, description: text, days: siteFacts.shape.days })),
  legend: z.array(z.object({ mark: z.enum(DAY_MARKS), label: text })),
});
export type Chart = z.infer<typeof chart>;

const topic = z.object({
  title: text,
  /** What it is about, on which of several sites, and what became of it. */
  entries: z.array(z.object({ text, sites: text, detail: text })),
  remarks: z.array(text),
});
export type Topic = z.infer<typeof topic>;

/**
 * One client's month, and its JSON form. It holds every word, so that rendering it needs no
 * settings, catalogue or database. All text is plain.
 */
export const careDocument = z.object({
  format: z.literal(1),
  /** `YYYY-MM`, in UTC. */
  month: text,
  /** The month's last day, or the day of writing in a month that is still running. */
  until: day,
  ...reportDocument.pick({
    language: true,
    direction: true,
    title: true,
    dateline: true,
    agency: true,
  }).shape,
  /** The site or, with several, the client. */
  name: text,
  subject: text,
  greeting: text,
  ...reportDocument.shape.summary.pick({ tone: true, headline: true }).shape,
  note: z.object({ title: text, text: text.nullable() }),
  figures: z.array(z.object({ value: text, label: text })),
  chart,
  /** What the reader must know about the checks themselves. */
  remarks: z.array(text),
  topics: z.array(topic),
  smallPrint: z.array(z.object({ text, links: z.array(z.object({ label: text, url: text })) })),
  /** What the words were made from. */
  sites: z.array(siteFacts),
});
export type CareDocument = z.infer<typeof careDocument>;
