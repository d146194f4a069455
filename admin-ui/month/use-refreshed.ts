import { useEffect, useRef, useState } from '@wordpress/element';
import { call } from '../api/client';
import type { Answer } from '../api/use-answer';

/**
 * Once the list is on the screen, brings the month's drafts up to date and loads it again. That can
 * take two seconds, and until it is over the list may not be what would be sent.
 */
export function useRefreshed<Data>(month: string | undefined, list: Answer<Data>): boolean {
  const [outdated, setOutdated] = useState<{ data: Data | undefined }>();
  const latest = useRef(list);
  latest.current = list;
  const isShown = (list.data ?? list.earlier) !== undefined;

  useEffect(() => {
    if (!isShown) return;
    let isWanted = true;
    const loadAgain = (): void => {
      if (!isWanted) return;
      setOutdated({ data: latest.current.data });
      latest.current.reload();
    };
    // A release checks each draft once more, so a failure here need not keep anyone from working.
    call('refreshCareMonth', { month }).then(loadAgain, loadAgain);
    return () => void (isWanted = false);
  }, [isShown, month]);

  const [isRefreshed, setRefreshed] = useState(false);
  if (!isRefreshed && outdated && (list.data !== outdated.data || list.failure)) setRefreshed(true);
  return isRefreshed;
}
