import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { RequestDetail } from '../../plugin/contract/requests';
import { STATES } from '../api/contract-values';
import { Panel } from '../parts/layout';
import { Time } from '../parts/time';
import { oneOf } from '../shell/location';
import { counted, formatDate, formatTime } from '../wording/format';
import {
  mailKindLabel,
  proofMethodLabel,
  reasonLabel,
  spellOut,
  STATE_LABELS,
  wordsFor,
} from '../wording/labels';

type Event = RequestDetail['events'][number];

const eventLabel = wordsFor({
  accepted: __('Terms signed', 'ct-scan'),
  confirmed: __('Email address confirmed', 'ct-scan'),
  control_requested: __('The customer asked for the proof to be checked', 'ct-scan'),
  look_asked: __('Staff asked for the proof to be looked for', 'ct-scan'),
  name_servers_compared: __('Name servers compared', 'ct-scan'),
  name_servers_unknown: __('The name servers could not be looked up', 'ct-scan'),
  review_suspended: __('Authority review suspended', 'ct-scan'),
  control_claimed: __('A worker took the check', 'ct-scan'),
  control_admitted: __('Request admitted for the proof', 'ct-scan'),
  control_missed: __('Proof not found', 'ct-scan'),
  control_verified: __('Control proven', 'ct-scan'),
  authority_reviewed: __('Authority reviewed', 'ct-scan'),
  blocked: __('No checks left', 'ct-scan'),
  challenge_renewed: __('Fresh challenge issued', 'ct-scan'),
  claimed: __('A worker took the scan', 'ct-scan'),
  requeued: __('Back in the queue', 'ct-scan'),
  started: __('Scan started', 'ct-scan'),
  http_admitted: __('Request admitted for the scan', 'ct-scan'),
  lookup_admitted: __('Lookup of the domain admitted', 'ct-scan'),
  finished: __('Scan ended', 'ct-scan'),
  stopped: __('Stopped', 'ct-scan'),
  revoked: __('Revoked', 'ct-scan'),
  cancelled: __('Cancelled', 'ct-scan'),
  expired: __('Expired', 'ct-scan'),
  retried: __('Tried again', 'ct-scan'),
  run_scheduled: __('Scheduled', 'ct-scan'),
  further_check_asked: __('Further check asked for', 'ct-scan'),
  further_check_lost: __('A further check was lost in a restore', 'ct-scan'),
  run_skipped: __('Left out', 'ct-scan'),
  series_ended: __('Standing authorization ended', 'ct-scan'),
  proof_voided: __('Proof withdrawn', 'ct-scan'),
  link_resent: __('Link sent again', 'ct-scan'),
  hold_placed: __('Hold placed', 'ct-scan'),
  hold_released: __('Hold released', 'ct-scan'),
  assigned: __('Review assigned', 'ct-scan'),
  review_saved: __('Review saved', 'ct-scan'),
  finding_closed: __('Finding closed', 'ct-scan'),
  finding_reopened: __('Finding opened again', 'ct-scan'),
  site_accepted: __('New site accepted', 'ct-scan'),
  correction_cancelled: __('Correction cancelled', 'ct-scan'),
  correction_started: __('Correction started', 'ct-scan'),
  finding_created: __('Manual finding added', 'ct-scan'),
  finding_updated: __('Manual finding edited', 'ct-scan'),
  finding_deleted: __('Manual finding deleted', 'ct-scan'),
  file_created: __('File attached', 'ct-scan'),
  file_updated: __('File changed', 'ct-scan'),
  file_deleted: __('File removed', 'ct-scan'),
  reviewed: __('Report reviewed', 'ct-scan'),
  findings_cleared: __('Findings and reports deleted', 'ct-scan'),
  erasure_asked: __('Erasure asked for', 'ct-scan'),
  imported: __('Imported from the original plugin', 'ct-scan'),
  restored: __('Restored from a backup, and made to wait', 'ct-scan'),
  resumed: __('Resumed after a restore', 'ct-scan'),
  mail_accepted: __('Mail handed over', 'ct-scan'),
  report_delivered: __('Delivery recorded', 'ct-scan'),
});

function describeFact(name: string, value: string, kind: string): string | undefined {
  switch (name) {
    case 'state': {
      // Elsewhere the event's own name says where it led.
      const state = oneOf(STATES, value);
      return kind === 'finished' && state ? STATE_LABELS[state].label : undefined;
    }
    case 'by':
      /* translators: %s: an operator's name. */
      return sprintf(__('by %s', 'ct-scan'), value);
    case 'sequence':
      /* translators: %s: a request's place in a series. */
      return sprintf(__('no. %s', 'ct-scan'), value);
    case 'kept_from':
      /* translators: %s: a request's number. */
      return sprintf(__('kept from #%s', 'ct-scan'), value);
    case 'assignee':
      /* translators: %s: an operator's name. */
      return sprintf(__('to %s', 'ct-scan'), value);
    case 'reply_by':
      /* translators: %s: a date. */
      return sprintf(__('reply by %s', 'ct-scan'), formatDate(value));
    case 'finding':
    case 'file':
    case 'hold':
    case 'attempt':
    case 'value_sha256':
      return undefined;
    case 'automatic':
      return value === 'true' ? __('automatic', 'ct-scan') : undefined;
    case 'checker_revision':
      /* translators: %s: the start of a revision's hash. */
      return sprintf(__('scanner %s', 'ct-scan'), value.slice(0, 8));
    case 'host':
    case 'domain':
    case 'servers':
    case 'questions':
    case 'registry':
      return value;
    case 'kind':
      return mailKindLabel(value);
    case 'method':
      return proofMethodLabel(value);
    case 'reason':
    case 'error_code':
      return reasonLabel(value);
    default:
      return `${spellOut(name)}: ${/(_at|until)$/.test(name) && Date.parse(value) ? formatTime(value) : value}`;
  }
}

function describe({ kind, detail }: Event): string {
  return Object.entries(detail)
    .map(([name, value]) => value !== null && describeFact(name, String(value), kind))
    .filter(Boolean)
    .join(' · ');
}

/** More would push the rest of the story off the screen. */
const MAX_LISTED_ADMISSIONS = 5;

/** Each event by itself, except that a scan's admissions stay together. */
function runsOf(events: Event[]): Event[][] {
  const runs: Event[][] = [];
  for (const event of events) {
    const run = runs.at(-1);
    if (event.kind === 'http_admitted' && run?.[0]?.kind === event.kind) run.push(event);
    else runs.push([event]);
  }
  return runs;
}

function Step({ event }: { event: Event }): ReactElement {
  return (
    <li className={event.kind.endsWith('_admitted') ? 'is-traffic' : undefined}>
      <strong>{eventLabel(event.kind)}</strong>
      <div>{describe(event)}</div>
      <Time at={event.at} exact />
    </li>
  );
}

function Admissions({ run }: { run: Event[] }): ReactElement {
  return (
    <li className="is-traffic">
      <details>
        <summary>
          <strong>{counted(__('Requests admitted for the scan', 'ct-scan'), run.length)}</strong>
        </summary>
        {run.map((event, index) => (
          <div key={index}>
            {describe(event)} · <Time at={event.at} exact />
          </div>
        ))}
      </details>
    </li>
  );
}

export function Timeline({ events }: { events: Event[] }): ReactElement {
  return (
    <Panel title={__('Timeline', 'ct-scan')}>
      <ol className="ct-timeline">
        {runsOf(events).map((run, index) =>
          run.length > MAX_LISTED_ADMISSIONS ? (
            <Admissions key={index} run={run} />
          ) : (
            run.map((event, place) => <Step key={`${index} ${place}`} event={event} />)
          ),
        )}
      </ol>
    </Panel>
  );
}
