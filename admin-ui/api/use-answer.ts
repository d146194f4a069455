import { useCallback, useEffect, useRef, useState } from '@wordpress/element';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import { type Arguments, call, type JsonRoute } from './client';
import { asFailure, type Failure } from './failure';

export const LIVE = { refreshMs: 5000 };
export const UNHURRIED = { refreshMs: 15_000 };

export interface Answer<Data> {
  /** The last good answer to these arguments. It stays when a refresh fails. */
  data: Data | undefined;
  failure: Failure | undefined;
  /** The answer to the arguments before these, while theirs is awaited. */
  earlier?: Data | undefined;
  reload: () => void;
  /** Shows what an action answered, in place of any refresh that began before it. */
  replace: (data: Data) => void;
}

/** Loads a route, again whenever its arguments change, and every `refreshMs` while the tab is visible. */
export function useAnswer<Name extends JsonRoute>(
  name: Name,
  args: Arguments<Name>,
  { refreshMs }: { refreshMs?: number } = {},
): Answer<AdminAnswer<Name>> {
  type Data = AdminAnswer<Name>;
  const key = JSON.stringify(args);
  const [last, setLast] = useState<{ key: string; data?: Data; failure?: Failure }>();
  const turn = useRef(0);
  const timer = useRef<number>();
  // An action may end after the arguments have changed, or after the screen has gone.
  const shown = useRef<{ key: string; load: (known?: Data) => void }>();

  const cancel = useCallback(() => {
    clearTimeout(timer.current);
    return (turn.current += 1);
  }, []);

  const load = useCallback(
    (known?: Data) => {
      const myTurn = cancel();
      const schedule = (): void => {
        if (!refreshMs) return;
        timer.current = window.setTimeout(() => {
          if (!document.hidden) load();
        }, refreshMs);
      };
      const succeed = (data: Data): void => {
        if (myTurn !== turn.current) return;
        setLast({ key, data });
        schedule();
      };
      const fail = (error: unknown): void => {
        if (myTurn !== turn.current) return;
        const failure = asFailure(error);
        setLast((before) => ({
          key,
          failure,
          data: before?.key === key ? before.data : undefined,
        }));
        // A refusal would only be repeated; an outage may end.
        if (failure.status < 400 || failure.status >= 500) schedule();
      };
      if (known) succeed(known);
      else call(name, JSON.parse(key) as Arguments<Name>).then(succeed, fail);
    },
    [name, key, refreshMs, cancel],
  );

  useEffect(() => {
    const catchUp = (): void => {
      if (refreshMs && !document.hidden) load();
    };
    shown.current = { key, load };
    load();
    document.addEventListener('visibilitychange', catchUp);
    return () => {
      shown.current = undefined;
      cancel();
      document.removeEventListener('visibilitychange', catchUp);
    };
  }, [key, load, cancel, refreshMs]);

  const current = last?.key === key ? last : undefined;
  const earlier = current ? undefined : last?.data;
  return {
    data: current?.data,
    failure: current?.failure,
    earlier,
    reload: () => shown.current?.load(),
    replace: (data) => shown.current?.load(shown.current.key === key ? data : undefined),
  };
}
