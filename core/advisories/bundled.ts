import { PHP2SHELL } from '../php-verdict';
import { type AdvisoryData, NO_LOOKUPS, type SystemSupport } from './data';
import { branchOf } from './versions';

// Sources: PHP's NEWS file and security advisories, WordPress's release history, and
// endoflife.date (MIT licence, copyright its contributors). Debian's changelogs confirm PHP 8.2.37
// and 8.4.29, and WordPress 6.1.17 and 6.8.13. Third parties report PHP 8.3.38, 8.5.14 and 8.6.1, which
// are taken to have the same fixes. The end of 8.6 follows the four years that earlier branches got.
// Each list bears the last day on which it was known to be complete, so that any later download wins.

const phpAdvisory = (id: string): string =>
  `https://github.com/php/php-src/security/advisories/${id}`;

/** A branch whose newest known release is a security release. */
const endingIn = (latest: string): { latest: string; security: string[] } => ({
  latest,
  security: [latest],
});

// The security releases of 2026-11-18, one to each branch that still gets fixes.
const WORDPRESS_FIXES = `
  7.1.5 7.0.9 6.9.12 6.8.13 6.7.12 6.6.12 6.5.15 6.4.15 6.3.15 6.2.16 6.1.17 6.0.19 5.9.21
  5.8.20 5.7.22 5.6.24 5.5.25 5.4.26 5.3.28 5.2.31 5.1.29 5.0.32 4.9.36 4.8.35 4.7.40`
  .trim()
  .split(/\s+/);

/** What is known without any download. `ct-scan advisories update` supersedes it. */
function ended(lastDay: SystemSupport['lastDay']): SystemSupport {
  return { asOf: '2026-02-20', partial: true, lastDay };
}

export const BUNDLED_ADVISORIES: AdvisoryData = {
  phpReleases: {
    asOf: '2026-12-17',
    partial: true,
    branches: {
      '5.3': endingIn('5.3.29'),
      '5.4': endingIn('5.4.45'),
      '5.5': endingIn('5.5.38'),
      '5.6': endingIn('5.6.40'),
      '7.0': endingIn('7.0.33'),
      '7.1': endingIn('7.1.33'),
      '7.2': endingIn('7.2.34'),
      '7.3': endingIn('7.3.33'),
      '7.4': endingIn('7.4.33'),
      '8.0': endingIn('8.0.30'),
      '8.1': endingIn('8.1.34'),
      '8.2': endingIn('8.2.37'),
      '8.3': endingIn('8.3.38'),
      '8.4': endingIn('8.4.29'),
      '8.5': endingIn('8.5.14'),
      '8.6': endingIn('8.6.1'),
    },
  },
  phpFlaws: [
    {
      title: `PHP2Shell (${PHP2SHELL.cves.join(', ')})`,
      severity: 'critical',
      fixedIn: ['8.2.35', '8.3.36', '8.4.27', '8.5.12'],
      references: [
        { label: 'GHSA-w8hw-w9fx-j79w', url: PHP2SHELL.sources[0] },
        { label: 'GHSA-6wmf-4rv5-p3rp', url: PHP2SHELL.sources[1] },
      ],
    },
    {
      title:
        'flaws that can lead to remote code execution (CVE-2026-129496, CVE-2026-126714, CVE-2026-115560)',
      severity: 'critical',
      fixedIn: ['8.2.36', '8.3.37', '8.4.28', '8.5.13'],
      references: [
        { label: 'CVE-2026-129496', url: phpAdvisory('GHSA-gr4f-wgx5-jpfv') },
        { label: 'CVE-2026-126714', url: phpAdvisory('GHSA-fm2m-fjf5-v3cp') },
        { label: 'CVE-2026-115560', url: phpAdvisory('GHSA-658j-r8rw-q6mx') },
      ],
    },
  ],
  phpSupport: {
    asOf: '2027-01-01',
    lastDay: {
      '5.0': '2005-09-05',
      '5.1': '2006-08-24',
      '5.2': '2011-01-06',
      '5.3': '2014-08-14',
      '5.4': '2015-09-14',
      '5.5': '2016-07-21',
      '5.6': '2018-12-31',
      '7.0': '2019-01-10',
      '7.1': '2019-12-01',
      '7.2': '2020-11-30',
      '7.3': '2021-12-06',
      '7.4': '2022-11-28',
      '8.0': '2023-11-26',
      '8.1': '2025-12-31',
      '8.2': '2026-12-31',
      '8.3': '2027-12-31',
      '8.4': '2028-12-31',
      '8.5': '2029-12-31',
      '8.6': '2030-12-31',
    },
  },
  wordpress: {
    asOf: '2026-12-19',
    partial: true,
    latest: '7.1.5',
    secureFrom: Object.fromEntries(WORDPRESS_FIXES.map((fix) => [branchOf(fix) ?? fix, fix])),
  },
  // From endoflife.date. Only what has ended is listed, with the series to move to.
  systems: {
    drupal: ended({ 7: '2025-01-05', 8: '2021-11-02', 9: '2023-11-01', 11: null }),
    joomla: ended({ 3: '2023-08-17', 4: '2025-10-17', 5: null }),
    typo3: ended({
      7: '2018-12-01',
      8: '2020-03-31',
      9: '2021-09-30',
      10: '2023-04-30',
      11: '2024-10-31',
      12: '2026-04-30',
      13: null,
    }),
  },
  libraries: null,
  components: null,
  lookups: NO_LOOKUPS,
};
