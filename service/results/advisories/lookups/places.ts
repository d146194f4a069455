import { SOURCES } from '../sources';

/** Who is asked. */
export const PLACES = {
  index: {
    plugin: 'https://plugins.svn.wordpress.org/',
    theme: 'https://themes.svn.wordpress.org/',
  },
  directory: 'https://api.wordpress.org',
  flaws: 'https://www.wpvulnerability.net',
  sources: SOURCES,
  /** Between two requests to one host. */
  gapMs: 250,
};
