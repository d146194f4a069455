import { Button, Spinner } from '@wordpress/components';
import { useEffect, useState } from '@wordpress/element';
import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { Recheck } from '../../plugin/contract/alerts';
import { call } from '../api/client';
import { type Answer, UNHURRIED, useAnswer } from '../api/use-answer';
import { type Task, useTask } from '../api/use-task';
import { Banner, FailureBanner } from '../parts/states';
import { may } from '../shell/session';
import { formatTime } from '../wording/format';
import { reasonLabel } from '../wording/labels';

const WATCHING = { refreshMs: 2000 };

type Check = NonNullable<Recheck['check']>;

interface Rechecking {
  answer: Answer<Recheck>;
  isUnderWay: boolean;
  task: Task;
  ask: () => void;
}

/** Follows a site's check while it is under way, and calls `onOver` at its end. */
export function useRecheck(site: string, onOver: () => void): Rechecking {
  const [wasUnderWay, setWasUnderWay] = useState(false);
  const answer = useAnswer('showRecheck', { site }, wasUnderWay ? WATCHING : UNHURRIED);
  const task = useTask(answer.reload);
  const isUnderWay = answer.data?.check?.finished_at === null;
  useEffect(() => {
    if (isUnderWay === wasUnderWay) return;
    setWasUnderWay(isUnderWay);
    if (!isUnderWay) onOver();
  }, [isUnderWay, wasUnderWay, onOver]);
  const ask = (): void => task.run(() => call('recheckSite', { site }).then(answer.replace));
  return { answer, isUnderWay, task, ask };
}

/** It can be pressed when it will be refused, since the refusal says why and what to do. */
export function RecheckButton({ isUnderWay, task, ask }: Rechecking): ReactNode {
  if (!may('recheckSite')) return null;
  return (
    <Button
      variant="primary"
      isBusy={task.busy || isUnderWay}
      disabled={isUnderWay}
      accessibleWhenDisabled
      onClick={ask}
    >
      {__('Check now', 'ct-scan')}
    </Button>
  );
}

export function RecheckProgress({ answer, task }: Rechecking): ReactElement {
  const now = answer.data;
  return (
    <>
      <FailureBanner failure={task.failure} />
      <div aria-live="polite">{now?.check && <Progress check={now.check} left={now.left} />}</div>
    </>
  );
}

const STEPS: Record<Check['step'], string> = {
  proof: __('Looking for the proof of control…', 'ct-scan'),
  waiting: __('Control is proven. Waiting for a worker…', 'ct-scan'),
  scanning: __('Reading the site…', 'ct-scan'),
  read: __('The site was checked.', 'ct-scan'),
  unread: __('The check could not read the site, so nothing counts as repaired.', 'ct-scan'),
  left_out: __('No check was made.', 'ct-scan'),
};

function Progress({ check, left }: { check: Check; left: number }): ReactElement {
  const { step, reason, fixed, serious, asked_by, asked_at, finished_at } = check;
  const isWell = finished_at === null || (step === 'read' && serious.length === 0);
  return (
    <Banner tone={isWell ? 'info' : 'warning'} action={finished_at === null && <Spinner />}>
      <strong>{STEPS[step]}</strong>
      {reason && (
        <span>
          {reason === 'authorization_expired'
            ? __('No worker made it within an hour.', 'ct-scan')
            : reasonLabel(reason)}
        </span>
      )}
      {fixed.map(({ title }, index) => (
        <span key={index}>
          {sprintf(/* translators: %s: a finding. */ __('Repaired: %s', 'ct-scan'), title)}
        </span>
      ))}
      {serious.length > 0 && (
        <span>
          {sprintf(
            /* translators: %d: a number of findings. */
            _n(
              '%d serious finding is still open.',
              '%d serious findings are still open.',
              serious.length,
              'ct-scan',
            ),
            serious.length,
          )}
        </span>
      )}
      <span>
        {asked_by === null
          ? __('This is the regular check.', 'ct-scan')
          : sprintf(
              /* translators: 1: a person, 2: a date and time, 3: a number. */
              __('Asked for by %1$s on %2$s. Further checks left for now: %3$d.', 'ct-scan'),
              asked_by,
              formatTime(asked_at),
              left,
            )}
      </span>
    </Banner>
  );
}
