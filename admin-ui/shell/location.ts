import { useMemo, useSyncExternalStore } from '@wordpress/element';

export type Params = Record<string, string | number | undefined>;

function subscribe(listener: () => void): () => void {
  window.addEventListener('popstate', listener);
  return () => window.removeEventListener('popstate', listener);
}

export function useParams(): Record<string, string | undefined> {
  const search = useSyncExternalStore(subscribe, () => location.search);
  return useMemo(() => Object.fromEntries(new URLSearchParams(search)), [search]);
}

/** `page` is how WordPress finds us, so it always stays. */
export function hrefOf(params: Params): string {
  const page = new URLSearchParams(location.search).get('page') ?? undefined;
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries<Params[string]>({ page, ...params })) {
    if (value) query.set(name, String(value));
  }
  return [location.pathname, query.toString()].filter(Boolean).join('?');
}

export function navigate(
  params: Params,
  { replace = false, state = null }: { replace?: boolean; state?: unknown } = {},
): void {
  const href = hrefOf(params);
  const isHere = href === location.pathname + location.search;
  history[replace || isHere ? 'replaceState' : 'pushState'](state, '', href);
  window.dispatchEvent(new PopStateEvent('popstate'));
}

/** The URL is typed by people: a value that is not on the list counts as absent. */
export function oneOf<Value extends string>(
  values: readonly Value[],
  given: unknown,
): Value | undefined {
  return values.find((value) => value === given);
}

export function idIn(given: string | undefined): number | undefined {
  const digits = /^#?([1-9]\d{0,14})$/.exec(given?.trim() ?? '')?.[1];
  return digits === undefined ? undefined : Number(digits);
}
