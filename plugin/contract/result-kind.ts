// Apart from the schemas, so that the admin screens can ask without loading them.

/** Tells a site's result, in any of its forms, from one of header screening and from none. */
export function isSiteResult<Result extends object>(
  result: Result | null | undefined,
): result is Extract<Result, { assessment: unknown }> {
  return result !== null && result !== undefined && 'assessment' in result;
}
