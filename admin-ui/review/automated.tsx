import { Button, RadioControl, TextControl } from '@wordpress/components';
import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { Decision, Review } from '../../plugin/contract/review';
import { Badge } from '../parts/badge';
import { DatePicker } from '../parts/pickers';
import { RatedByPolicy } from '../policy/rated';
import { DECISION_LABELS, SEVERITY_LABELS } from '../wording/labels';
import { DecidedEarlier, MarkBadge } from './changes';
import { useField } from './faults';
import { SeveritySelect } from './severity-select';
import { References } from '../parts/advisory-sources';

interface Props {
  finding: Review['automated'][number];
  decision: Decision | undefined;
  onChange: (decision: Decision) => void;
}

const ON_A_CHANGED_SITE = { ...DECISION_LABELS, dismiss: __('Accept the new site', 'ct-scan') };

export function AutomatedFinding({ finding, decision: typed, onChange }: Props): ReactElement {
  const { key, title, evidence, why, severity, mark, policy, dismissed_earlier, rated_earlier } =
    finding;
  const earlier = dismissed_earlier ?? rated_earlier;
  const field = useField();
  const lasting: Decision | null = rated_earlier
    ? { action: 'rerate', severity: rated_earlier.severity, reason: rated_earlier.reason }
    : dismissed_earlier && { action: 'dismiss', reason: dismissed_earlier.reason };
  // A draft may be older than the decision that lasts.
  const decision = typed ?? lasting ?? undefined;
  const change = (changes: Partial<Decision>): void =>
    onChange({ action: 'confirm', severity, ...decision, ...changes });
  const action = decision?.action;
  const isInherited =
    lasting !== null && action === lasting.action && decision?.reason === lasting.reason;
  // The earlier reviewer's reason is no reason for the opposite.
  const choose = (chosen: Decision['action']): void =>
    change({
      action: chosen,
      ...(isInherited && { reason: '' }),
      ...(chosen === lasting?.action && !decision?.reason && lasting),
    });

  return (
    <li>
      <Badge {...SEVERITY_LABELS[severity]} />
      <div className="ct-decision" role="group" aria-label={title}>
        <div>
          <strong className={action === 'dismiss' ? 'ct-dismissed' : undefined} title={why}>
            {title}
          </strong>{' '}
          {action !== 'dismiss' && <MarkBadge mark={mark} />}
          <div className="ct-muted">{evidence}</div>
          {policy && <RatedByPolicy text={policy} />}
          <References references={finding.references} />
        </div>
        {earlier && (
          <div className="ct-row">
            <DecidedEarlier decision={earlier} />
            {action === lasting?.action && (
              <Button variant="link" onClick={() => choose('confirm')}>
                {__('Undo', 'ct-scan')}
              </Button>
            )}
          </div>
        )}
        <RadioControl
          label={__('Decision', 'ct-scan')}
          hideLabelFromVision
          selected={action ?? ''}
          options={Object.entries(
            finding.id === 'site-changed' ? ON_A_CHANGED_SITE : DECISION_LABELS,
          ).map(([value, label]) => ({ value, label }))}
          onChange={(chosen) => choose(chosen as Decision['action'])}
        />
        {decision && (
          <div className="ct-field-row">
            {action === 'rerate' && (
              <SeveritySelect
                {...field(`decisions.${key}.severity`)}
                label={__('New severity', 'ct-scan')}
                value={decision.severity ?? severity}
                onChange={(chosen) => change({ severity: chosen })}
              />
            )}
            <TextControl
              {...field(`decisions.${key}.reason`)}
              className="is-wide"
              label={
                action === 'confirm' ? __('Reason (optional)', 'ct-scan') : __('Reason', 'ct-scan')
              }
              value={decision.reason ?? ''}
              onChange={(reason) => change({ reason })}
            />
            {action !== 'dismiss' && (
              <DatePicker
                {...field(`decisions.${key}.fix_by`)}
                label={__('Fix by', 'ct-scan')}
                value={decision.fix_by ?? null}
                onChange={(fix_by) => change({ fix_by })}
              />
            )}
          </div>
        )}
      </div>
    </li>
  );
}
