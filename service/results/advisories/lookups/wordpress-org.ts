import { z } from 'zod';
import type { Listing } from '../../../../core/advisories/data';
import type { Component } from '../../../../core/assessment';
import { aboutOf } from '../../../../core/software/version-files';

type Kind = Component['kind'];

/** What wordpress.org is known to answer in one request. */
export const SLUGS_A_REQUEST = 50;

const FIELDS = {
  last_updated: 1,
  contributors: 1,
  sections: 0,
  description: 0,
  versions: 0,
  screenshots: 0,
  reviews: 0,
};

// PHP writes what is missing as false, null or [].
const optional = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  schema.optional().catch(undefined);
const day = optional(
  z
    .string()
    .transform((text) => text.slice(0, 10))
    .pipe(z.iso.date()),
);
const entry = z.object({
  error: optional(z.string()),
  name: optional(z.string()),
  version: optional(z.union([z.string().trim().min(1).max(64), z.number().transform(String)])),
  last_updated: day,
  closed_date: day,
  reason: optional(z.string()),
  contributors: optional(z.record(z.string(), z.unknown())),
  author: optional(z.union([z.string(), z.record(z.string(), z.unknown())])),
});

export function listingsAddress(api: string, kind: Kind, slugs: readonly string[]): string {
  const fields = Object.entries(FIELDS).map(([name, on]) => `&request[fields][${name}]=${on}`);
  const asked = `action=${kind}_information&request[slugs]=${slugs.join(',')}`;
  return `${api}/${kind}s/info/1.2/?${asked}${fields.join('')}`;
}

/** By slug. One that the answer leaves out, or that cannot be read, is not there. */
export function readListings(
  kind: Kind,
  slugs: readonly string[],
  answer: unknown,
): Map<string, Listing> {
  const bySlug = z.record(z.string(), z.unknown()).safeParse(answer).data ?? {};
  const listings = new Map<string, Listing>();
  for (const slug of slugs) {
    // Asked about one slug, it may answer with the entry alone.
    const given = Object.hasOwn(bySlug, slug) ? bySlug[slug] : slugs.length === 1 && answer;
    const { data } = entry.safeParse(given);
    const listing = data && listingOf(kind, data);
    if (listing) listings.set(slug, listing);
  }
  if (listings.size === 0) throw new Error('unexpected content');
  return listings;
}

function listingOf(kind: Kind, given: z.infer<typeof entry>): Listing | null {
  const { error, version, author } = given;
  const ofTheme =
    typeof author === 'object'
      ? [author.author, author.display_name, author.user_nicename]
      : [author];
  // A readme names the contributors, and a style.css the author.
  const makers = kind === 'plugin' ? Object.keys(given.contributors ?? {}) : ofTheme;
  const { title = '', authors = [] } = aboutOf(
    given.name ?? '',
    makers.filter((maker) => typeof maker === 'string'),
  );
  const named = { title, authors };
  if (error === 'closed') {
    const forSecurity = given.reason === 'security-issue';
    return { ...named, state: 'closed', closedOn: given.closed_date ?? null, forSecurity };
  }
  if (error !== undefined) return /not found/i.test(error) ? { ...named, state: 'absent' } : null;
  if (version === undefined) return null;
  return { ...named, state: 'open', version, updatedOn: given.last_updated ?? null };
}

/** Subversion's list of folders, in the form that `isIndexed` reads. */
export function readIndex(html: string): { count: number; body: Buffer } {
  // A list that broke off would call every later slug private.
  if (!/<\/ul>/i.test(html)) throw new Error('not a complete list');
  const slugs = Array.from(html.matchAll(/<a href="([\w.-]{1,200})\/"/g), ([, slug = '']) =>
    slug.toLowerCase(),
  );
  const body = Buffer.from(`\n${slugs.sort().join('\n')}\n`);
  return { count: slugs.length, body };
}
