import { useEffect, useRef, useState } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import { isSame, merge } from '../../core/merge';
import type { Draft, Review } from '../../plugin/contract/review';
import { type Arguments, call } from '../api/client';
import { asFailure, Failure } from '../api/failure';
import type { FormDraft } from '../api/use-form-draft';
import { useDraft } from '../parts/use-draft';
import { fieldsOf, type Typed, untouched } from './typed';

const AUTOSAVE_MS = 800;
const RETRY_MS = 10_000;
/** Well within a day, the shortest time after which an untouched draft is purged. */
const TOUCH_MS = 3_600_000;

export interface ReviewForm {
  typed: Typed;
  isDirty: boolean;
  /** Whether the service has all that was typed. */
  isStored: boolean;
  /** What was typed here has been joined with what another tab typed at the same time. */
  wasMerged: boolean;
  failure: Failure | undefined;
  /** Any edit, even an empty one, fixes the version that the form began from. */
  edit: (change?: (typed: Typed) => Partial<Typed>) => void;
  /** Gives what was typed in any tab, once the draft has all of it. */
  flush: () => Promise<Typed>;
  /** Saves or discards, and starts afresh. */
  end: (work: (key: string) => Promise<unknown>) => Promise<void>;
}

/** This tab's part of the draft. */
interface Held {
  key: string;
  /** Null while the form is untouched. */
  typed: Typed | null;
  /** What the form held before the changes that the draft lacks. Null if it lacks none. */
  before: Typed | null;
}

/** What is typed into a review, kept in its draft a moment later, and merged with what other tabs keep there. */
export function useReviewForm(
  id: number,
  review: Review,
  draft: FormDraft,
  opened: Draft,
  onEdit: () => void,
): ReviewForm {
  // A reload can overtake the last call, and a session can end, so the tab has a copy until then.
  const [copy, setCopy] = useDraft(`review ${id}`, { isPromised: true });
  const [held, setHeld] = useState((): Held =>
    copy ? (JSON.parse(copy) as Held) : { key: opened.key, typed: valuesIn(opened), before: null },
  );
  const [failure, setFailure] = useState<Failure>();
  const [wasMerged, setMerged] = useState(false);
  const latest = useRef(held);

  function set(changes: Partial<Held>): void {
    latest.current = { ...latest.current, ...changes };
    setHeld(latest.current);
    setCopy(latest.current.before ? JSON.stringify(latest.current) : '');
  }

  function change(work?: (typed: Typed) => Partial<Typed>): void {
    const typed = latest.current.typed ?? untouched(review);
    set({ typed: { ...typed, ...work?.(typed) }, before: latest.current.before ?? typed });
  }

  /** Follows the draft. If it was saved or discarded elsewhere, only what it never got is left of this tab's text. */
  function follow(current: Draft): void {
    const { key, typed, before } = latest.current;
    const stored = valuesIn(current);
    if (key !== current.key) setMerged(false);
    else if (stored === null) return;
    if (typed === null || before === null) {
      set({ key: current.key, typed: stored });
      return;
    }
    const theirs = stored ?? untouched(review);
    const merged = merge(before, typed, theirs, 'both');
    if (stored && !isSame(merged, typed)) setMerged(true);
    set({ key: current.key, typed: merged, before: theirs });
  }

  async function sendFindings(key: string, show: (draft: Draft) => void): Promise<void> {
    const { typed } = latest.current;
    for (const [id, fields] of Object.entries(typed?.pending ?? {})) {
      const sent = await sendFinding({
        draft: key,
        id: Number(id),
        fields,
        seen: typed?.seen?.[id],
      });
      const finding = sent.draft.findings.find((each) => each.id === sent.id);
      const stored = finding ? fieldsOf(finding) : fields;
      if (!isSame(stored, fields)) setMerged(true);
      show(sent.draft);
      if (latest.current.typed === null) return;
      change(({ pending: { [id]: newest, ...pending }, seen = {} }) => {
        const others = Object.fromEntries(Object.entries(seen).filter(([each]) => each !== id));
        if (!newest || isSame(newest, fields)) return { pending, seen: others };
        // What was typed during the call is still to be sent.
        return {
          pending: { ...pending, [sent.id]: merge(fields, newest, stored, 'both') },
          seen: { ...others, [sent.id]: stored },
        };
      });
    }
  }

  async function store(key: string, keepalive = false): Promise<void> {
    const { typed: sent, before } = latest.current;
    if (sent === null || before === null) return;
    const input = { draft: key, values: { ...sent }, seen: { ...before } };
    const stored = valuesIn(await call('storeDraft', input, { keepalive })) ?? sent;
    const { typed } = latest.current;
    if (typed === null) return;
    if (!isSame(stored, sent)) setMerged(true);
    if (isSame(typed, sent)) set({ typed: stored, before: null });
    else set({ typed: merge(sent, typed, stored, 'both'), before: stored });
  }

  async function keep({ isFinal }: { isFinal: boolean }): Promise<void> {
    try {
      await draft.inTurn(async (key, show) => {
        if (isFinal) {
          const current = await call('openDraft', { form: 'review', request_id: id });
          // Another key means that the draft has ended, which the next call reports.
          if (current.key === key) show(current);
        }
        await sendFindings(key, show).finally(() => store(key));
      });
      setFailure(undefined);
    } catch (error) {
      const fault = asFailure(error);
      // Unlike an action, this is repeated by itself, and there is nothing to check.
      const message = __(
        'The server does not answer. Your draft is sent as soon as it does.',
        'ct-scan',
      );
      const told = fault.code === 'no_answer' ? new Failure({ code: fault.code, message }) : fault;
      setFailure(told);
      throw told;
    }
  }

  const { typed, before } = held;
  const isDue = before !== null || (!failure && Object.keys(typed?.pending ?? {}).length > 0);
  const calls = { keep, follow, draft, opened, leave: () => store(opened.key, true) };
  const now = useRef(calls);
  now.current = calls;

  useEffect(() => {
    if (!isDue) return;
    const autosave = (): void => void now.current.keep({ isFinal: false }).catch(() => undefined);
    const timers = [setTimeout(autosave, AUTOSAVE_MS), setInterval(autosave, RETRY_MS)];
    window.addEventListener('online', autosave);
    return () => {
      timers.forEach(clearTimeout);
      window.removeEventListener('online', autosave);
    };
  }, [typed, isDue]);

  useEffect(() => {
    const leave = (): void => void now.current.leave().catch(() => undefined);
    const catchUp = (): void => now.current.draft.reload();
    now.current.follow(now.current.opened);
    now.current.draft.watch((current) => now.current.follow(current));
    const touching = setInterval(catchUp, TOUCH_MS);
    window.addEventListener('pagehide', leave);
    window.addEventListener('focus', catchUp);
    return () => {
      clearInterval(touching);
      window.removeEventListener('pagehide', leave);
      window.removeEventListener('focus', catchUp);
      leave();
    };
  }, []);

  return {
    typed: typed ?? untouched(review),
    isDirty: typed !== null || opened.dirty,
    isStored: !isDue,
    wasMerged,
    failure,
    edit(work) {
      change(work);
      onEdit();
    },
    async flush() {
      await keep({ isFinal: true });
      return latest.current.typed ?? untouched(review);
    },
    end: (work) =>
      draft.end(async (key) => {
        await work(key);
        set({ typed: null, before: null });
        onEdit();
        setFailure(undefined);
        setMerged(false);
      }),
  };
}

function valuesIn({ values }: Pick<Draft, 'values'>): Typed | null {
  return values as Typed | null;
}

async function sendFinding(
  edit: Arguments<'draftFinding'> & { id: number },
): Promise<{ draft: Draft; id: number }> {
  const { id } = edit;
  try {
    return { draft: await call('draftFinding', edit), id };
  } catch (error) {
    const { code, message, field, status } = asFailure(error);
    if (code !== 'finding_not_found')
      throw new Failure(
        { code, message, field: field?.replace(/^fields/, `findings.${id}`) },
        status,
      );
    // Another reviewer deleted it. This one's text lives on as a new finding.
    const draft = await call('draftFinding', { draft: edit.draft, fields: edit.fields });
    return { draft, id: draft.findings.at(-1)?.id ?? id };
  }
}
