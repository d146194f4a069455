import type { Component } from '../assessment';
import { isCommercial } from '../software/commercial';
import { isAbandoned, type Listing, type Lookups } from './data';
import { compareVersions, startsLong } from './versions';

// A plugin or theme goes by its folder's name, and anybody can name a folder.

/** What developers call the theme or plugin that they make for one site. */
const GENERIC =
  /^(.*[-_]child|child[-_]?theme|(my|custom|site|main)[-_]?(theme|plugin|functions)|child|custom|theme|site|main|default)$/i;
const FILLER = /^(wp|wordpress|plugin|theme|lite|free|pro|for|by|the|and|of|with|a|\d+)$/;

/** Whether its name alone shows that it was made for the site. Such a slug is never looked up. */
export function isMadeForSite({ kind, name, about }: Component): boolean {
  return !isCommercial(kind, name) && (about?.namedAfterSite === true || GENERIC.test(name));
}

/** Whether it can be told from the public plugin or theme that has the same slug. */
export function isNamesake(component: Component, lookups: Lookups): boolean {
  const { kind, name, version, about } = component;
  if (isMadeForSite(component)) return true;
  const listing = isCommercial(kind, name) ? undefined : lookups.listingOf(kind, name);
  if (listing === undefined || listing.state === 'absent') return false;
  // A listing that has not changed for years cannot have a later release.
  const isAhead =
    listing.state === 'open' &&
    isAbandoned(listing) &&
    version !== null &&
    !startsLong(version) &&
    compareVersions(version, listing.version) > 0;
  return about?.updatedElsewhere === true || isAhead || hasOtherMaker(component, listing);
}

/** Plugins are renamed and sold, so one difference is not enough. */
function hasOtherMaker({ kind, name, about = {} }: Component, listing: Listing): boolean {
  const { title = '', authors = [] } = about;
  const own = wordsOf(title);
  if (own.length === 0 || listing.title === '') return false;
  const theirs = `${listing.title} ${name.toLowerCase()}`.replace(/[^a-z\d]/g, '');
  const foreign = own.filter((word) => !theirs.includes(word));
  if (authors.length === 0 || listing.authors.length === 0) return foreign.length === own.length;
  const isShared = authors.some((one) =>
    listing.authors.some((other) => one.includes(other) || other.includes(one)),
  );
  // The directory makes a theme's slug from its name, so there any other word tells.
  return !isShared && (kind === 'theme' ? foreign.length > 0 : foreign.length * 2 >= own.length);
}

function wordsOf(title: string): string[] {
  return title.split(' ').filter((word) => word !== '' && !FILLER.test(word));
}
