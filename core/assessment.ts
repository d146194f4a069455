import type { DomainFacts } from './domain/observed';
import type { Evidence } from './findings/evidence';
import type { PhpVerdict } from './php-verdict';
import type { Marks } from './troubles/marks';

/** Worst first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

export function worstFirst(a: { severity: Severity }, b: { severity: Severity }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

export function isSerious({ severity }: { severity: Severity }): boolean {
  return severity === 'critical' || severity === 'high';
}

/** The parts of a report's detail, in their order. */
export const SECTIONS = ['site', 'software', 'domain', 'protections'] as const;
export type Section = (typeof SECTIONS)[number];

export const SOFTWARE_KINDS = ['core', 'plugin', 'theme', 'server', 'library'] as const;
export const SERVER_KINDS = ['apache', 'nginx', 'litespeed', 'iis', 'caddy'] as const;

/** What tells a piece of software from another of the same name, or says whose it is to update. */
export interface About {
  /** Of a library: the content system that ships this copy, or the plugin or theme that does. */
  partOf?: string;
  /** Of a library that the homepage does not load: the first page that does. */
  seenOn?: string;
  /** From a readme.txt or style.css, in a form that is only for comparing. */
  title?: string;
  authors?: string[];
  /** It says that its updates do not come from wordpress.org. */
  updatedElsewhere?: true;
  /** It has the site's own name, so it was probably made for the site. */
  namedAfterSite?: true;
}

/**
 * A content system is `core`; plugins and themes go by slug; a `library` has retire.js's name for it;
 * PHP is a `server` named `php`.
 */
export interface Software {
  kind: (typeof SOFTWARE_KINDS)[number];
  name: string;
  version: string | null;
  about?: About;
}

export type Component = Software & { kind: 'plugin' | 'theme' };

export function isComponent<Item extends Pick<Software, 'kind'>>(
  item: Item,
): item is Item & Pick<Component, 'kind'> {
  return item.kind === 'plugin' || item.kind === 'theme';
}

export function isWordPress({ kind, name }: Pick<Software, 'kind' | 'name'>): boolean {
  return kind === 'core' && name === 'wordpress';
}

/** As it is shown. */
export function named({ kind, name, version }: Software): Software {
  return { kind, name, version };
}

/** Names the homepage as a resource, wherever it forwards to. */
export const HOMEPAGE = '/';

/** Any other page or file goes by its path: it is the same one on the twin, and with another `?ver=`. */
export function resourceOf(url: string): string {
  return URL.parse(url)?.pathname ?? '';
}

/** Its id, kind and subject say which finding it is, from one check to the next. */
export interface Finding {
  id: string;
  severity: Severity;
  evidence: Evidence;
  /** What it is about, where an id can occur more than once: a plugin's slug, say. */
  subject?: string;
  /** What the subject is. A plugin and a theme can have the same slug. */
  kind?: Software['kind'];
  /** The pages and files that it was seen on. Absent where only the homepage was asked. */
  resources?: string[];
  /** Where its places show different things: the gist of each. */
  sightings?: string[];
  fixedIn?: string;
  references?: { label: string; url: string }[];
}

/** A finding as it is shown, with its evidence in words. */
export interface WordedFinding extends Omit<Finding, 'evidence'> {
  evidence: string;
}

/** Every check ends in exactly one of these lists. */
export interface CheckResults {
  findings: Finding[];
  passed: string[];
  /** `reason` is a slug with wording in the catalogue. */
  notChecked: { id: string; reason: string }[];
}

export interface Assessment extends CheckResults {
  /** The resources that were read as the site's own: the homepage even in part, the others whole. */
  read: string[];
  /** The pages and files that answered 404 or 410. */
  gone?: string[];
  /** Short hashes of the scripts that the pages load, and of all the site's pages if those are known. */
  named?: { scripts: string[]; pages?: string[] };
  /** The certificate could not be verified, so somebody else may have answered. */
  unverified?: boolean;
  /** What identifies the site. Absent unless all of its own homepage was read, and in results of 0.2.0. */
  marks?: Marks;
  /** Absent unless the site has a domain of its own, and the profile has that looked up. */
  domain?: DomainFacts;
  /** How much was judged beyond the homepage. `unjudged` were asked for, and something else answered. */
  sample?: { pages: number; scripts: number; partial: number; unjudged: number };
  /** Short hashes of the site's own links: those that led to a page, and the rest unless they are too many. */
  links?: { working: string[]; untried?: string[] };
  /** The r2-header-v1 verdict. */
  php: { verdict: PhpVerdict; version: string | null };
  software: Software[];
  /** What the advice on fixing is fitted to. */
  platform: {
    server: (typeof SERVER_KINDS)[number] | null;
    cdn: string | null;
    wordpress: boolean;
  };
}

export function isOwnPage({ read }: Pick<Assessment, 'read'>): boolean {
  return read.includes(HOMEPAGE);
}

/** How current the advisories behind an assessment were. Dates are `YYYY-MM-DD`. */
export interface AdvisoryDates {
  asOf: string;
  stale: boolean;
  /** Null without a feed or a lookup: plugins and themes were then not checked for vulnerabilities. */
  components: { asOf: string; stale: boolean; attribution: string } | null;
}

/** An assessment with the advisory checks added. */
export interface AdvisedAssessment extends Assessment {
  advisories: AdvisoryDates;
  /** The identities of the findings on single pieces of software that current data rules out. */
  cleared?: string[];
  /** The software of which no source could say whether it has flaws. One outcome for all cannot name it. */
  uncovered?: { id: string; name: string; reason: string }[];
}

/** For a site of which nothing is known, or that something else stood in for. */
export const UNKNOWN_PLATFORM: Assessment['platform'] = {
  server: null,
  cdn: null,
  wordpress: false,
};
