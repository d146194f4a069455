// How the requests that are left after the homepage are shared out. What one kind does not use goes
// to the next. With the whole budget that is about 4 for sitemaps, 12 to 20 for pages with their
// redirects, and 35 for scripts and version files together.

export function sitemapShare(left: number): number {
  return Math.min(4, Math.floor(left / 6));
}

export function pageShare(left: number): number {
  return Math.ceil(left * 0.4);
}

/** Scripts leave up to half for the version files that are wanted. */
export function scriptShare(left: number, files: number): number {
  return left - Math.min(files, Math.floor(left / 2));
}
