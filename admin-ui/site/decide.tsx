import { Button } from '@wordpress/components';
import { createContext, useContext } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactNode } from 'react';
import type { SiteDetail } from '../../plugin/contract/sites';
import { call } from '../api/client';
import type { Task } from '../api/use-task';
import { onFirstClick } from '../parts/first-click';
import { may } from '../shell/session';
import { useToast } from '../shell/toasts';

export type Finding = SiteDetail['findings'][number];

interface Deciding {
  site: string;
  task: Task;
  /** Shows the entry as a decision left it. */
  show: (detail: SiteDetail) => void;
}

export const DecidingContext = createContext<Deciding | undefined>(undefined);

function DecideButton(props: {
  route: 'closeFinding' | 'acceptSite';
  label: string;
  description: string;
  done: string;
  decide: (site: string) => Promise<SiteDetail>;
}): ReactNode {
  const deciding = useContext(DecidingContext);
  const toast = useToast();
  if (!may(props.route) || !deciding) return null;
  const { site, task, show } = deciding;
  async function decide(): Promise<void> {
    show(await props.decide(site));
    toast(props.done);
  }
  return (
    <Button
      variant="secondary"
      size="compact"
      description={props.description}
      isBusy={task.busy}
      onClick={onFirstClick(() => task.run(decide))}
    >
      {props.label}
    </Button>
  );
}

/** For a finding that the latest check did not see. */
export function CloseButton({ finding }: { finding: Finding }): ReactNode {
  const { key, title, request_id, closed } = finding;
  const undo = closed !== null;
  return (
    <DecideButton
      route="closeFinding"
      label={undo ? __('Open again', 'ct-scan') : __('Close', 'ct-scan')}
      description={title}
      done={
        undo ? __('The finding is open again.', 'ct-scan') : __('The finding is closed.', 'ct-scan')
      }
      decide={(site) => call('closeFinding', { site, finding: key, request_id, undo })}
    />
  );
}

export function AcceptButton({ finding: { title, request_id } }: { finding: Finding }): ReactNode {
  return (
    <DecideButton
      route="acceptSite"
      label={__('Accept the new site', 'ct-scan')}
      description={title}
      done={__('Later checks are compared with the new site.', 'ct-scan')}
      decide={(site) => call('acceptSite', { site, request_id })}
    />
  );
}
