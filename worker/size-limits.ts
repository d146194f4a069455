const MIB = 1024 * 1024;

/** A homepage, both as sent and after decompression. Real homepages pass 5 MB. */
export const MAX_SITE_PAGE_BYTES = 16 * MIB;

/** Beyond the homepage, after decompression. Once a kind has reached `together`, no more of it is read. */
export const RESOURCE_BYTES = {
  sitemap: { each: MIB, together: 3 * MIB },
  page: { each: 3 * MIB, together: 8 * MIB },
  script: { each: 2 * MIB, together: 6 * MIB },
  file: { each: MIB / 8, together: 4 * MIB },
} as const;

/** What one connection may bring in: the largest answer with its framing. */
export const MAX_RECEIVED_BYTES = { headerScan: 4 * MIB, siteScan: 20 * MIB } as const;
