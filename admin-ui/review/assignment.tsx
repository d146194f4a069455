import { Button, TextControl } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import { call } from '../api/client';
import { Facts, Panel } from '../parts/layout';
import { DatePicker, today } from '../parts/pickers';
import { ReplyDate } from '../parts/reply-date';
import { type ActionContext, ActionDialog } from '../request/action-dialog';
import type { PanelProps } from '../request/actions';
import { viewerName } from '../shell/session';

export function Assignment({ request, actions, open }: PanelProps): ReactNode {
  if (request.stage !== 'review') return null;
  const change = actions.has('assignReview') && (
    <Button variant="secondary" size="compact" onClick={() => open('assignReview')}>
      {__('Assign', 'ct-scan')}
    </Button>
  );
  return (
    <Panel title={__('Assignment', 'ct-scan')} aside={change}>
      <Facts
        facts={[
          [__('Assignee', 'ct-scan'), <bdi>{request.assignee ?? __('Nobody', 'ct-scan')}</bdi>],
          [__('Reply by', 'ct-scan'), request.reply_by && <ReplyDate request={request} />],
        ]}
      />
    </Panel>
  );
}

export function AssignDialog(context: ActionContext): ReactElement {
  const [assignee, setAssignee] = useState(context.request.assignee ?? '');
  const [replyBy, setReplyBy] = useState(context.request.reply_by);
  return (
    <ActionDialog
      {...context}
      title={__('Assign the review', 'ct-scan')}
      submitLabel={__('Save', 'ct-scan')}
      done={__('The assignment was saved.', 'ct-scan')}
      act={({ id }) =>
        call('assignReview', { id, assignee: assignee.trim() || null, reply_by: replyBy ?? '' })
      }
    >
      <TextControl
        label={__('Assignee', 'ct-scan')}
        help={__('Their name as these screens show it. Leave it empty for nobody.', 'ct-scan')}
        value={assignee}
        onChange={setAssignee}
      />
      <div>
        <Button variant="link" onClick={() => setAssignee(viewerName)}>
          {__('Assign to me', 'ct-scan')}
        </Button>
      </div>
      <DatePicker
        label={__('Reply by', 'ct-scan')}
        help={__('The customer sees this date on their status page.', 'ct-scan')}
        required
        // An overdue review can change hands and keep its date.
        min={replyBy === context.request.reply_by ? undefined : today()}
        value={replyBy}
        onChange={setReplyBy}
      />
    </ActionDialog>
  );
}
