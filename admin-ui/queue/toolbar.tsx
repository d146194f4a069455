import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { PHP_VERDICTS, STATES } from '../api/contract-values';
import { anyOr, InlineSelect } from '../parts/inline-select';
import { SearchField } from '../parts/typed-filter';
import { viewerName } from '../shell/session';
import { STATE_LABELS, VERDICT_LABELS } from '../wording/labels';
import { DateFilter } from './date-filter';
import type { Query } from './query';

export function Toolbar({
  query,
  onChange,
}: {
  query: Query;
  onChange: (changes: Query) => void;
}): ReactElement {
  const assignees: [string | undefined, string][] = [
    [undefined, __('Anyone', 'ct-scan')],
    [viewerName, __('Me', 'ct-scan')],
  ];
  // A shared link may name someone else.
  if (query.assignee && query.assignee !== viewerName)
    assignees.push([query.assignee, query.assignee]);
  return (
    <div className="ct-toolbar">
      <SearchField
        label={__('Search by site, email or #', 'ct-scan')}
        value={query.search}
        onChange={(search) => onChange({ search })}
      />
      {query.stage === 'review' && (
        <InlineSelect
          label={__('Assigned to', 'ct-scan')}
          options={assignees}
          value={query.assignee}
          onChange={(assignee) => onChange({ assignee })}
        />
      )}
      <InlineSelect
        label={__('State', 'ct-scan')}
        options={anyOr(STATES, STATE_LABELS)}
        value={query.state}
        onChange={(state) => onChange({ state })}
      />
      <InlineSelect
        label={__('PHP2Shell', 'ct-scan')}
        options={anyOr(PHP_VERDICTS, VERDICT_LABELS)}
        value={query.verdict}
        onChange={(verdict) => onChange({ verdict })}
      />
      <div className="ct-row">
        <DateFilter
          label={__('Signed from', 'ct-scan')}
          date={query.from}
          onChange={(from) => onChange({ from })}
        />
        <DateFilter
          label={__('Until', 'ct-scan')}
          date={query.to}
          onChange={(to) => onChange({ to })}
        />
      </div>
    </div>
  );
}
