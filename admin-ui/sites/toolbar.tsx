import { Button } from '@wordpress/components';
import { useId, useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ComponentProps, ReactElement } from 'react';
import type { SiteFilter } from '../../plugin/contract/sites';
import { SEVERITIES, SITE_RESULTS } from '../api/contract-values';
import { useAnswer } from '../api/use-answer';
import { anyOr, InlineSelect } from '../parts/inline-select';
import { Link } from '../parts/link';
import { SearchField, TypedFilter } from '../parts/typed-filter';
import { navigate } from '../shell/location';
import { SEVERITY_LABELS } from '../wording/labels';
import { RESULT_LABELS } from './labels';
import { isNarrowed } from './query';

type Typed = 'search' | 'component' | 'version' | 'php' | 'wordpress';

const SEVERITY_OPTIONS = anyOr(SEVERITIES, SEVERITY_LABELS).map(
  ([severity, label]): [typeof severity, string] => [
    severity,
    /* translators: %s: a severity, such as High. */
    severity && severity !== 'critical' ? sprintf(__('%s or worse', 'ct-scan'), label) : label,
  ],
);

/** `faulty` is the field that the service refused. */
export function Toolbar({
  query,
  faulty,
}: {
  query: SiteFilter;
  faulty: string | undefined;
}): ReactElement {
  const choices = useAnswer('siteChoices', {}).data;
  const componentsId = useId();
  // Only a narrow screen folds the filters away, and never one that is in use.
  const [isUnfolded, setUnfolded] = useState(false);
  const isFiltered = isNarrowed({ ...query, search: undefined });
  const change = (changes: SiteFilter, replace = false): void =>
    navigate({ view: 'sites', ...query, ...changes }, { replace });
  const typed = (name: Typed): ComponentProps<typeof TypedFilter> => ({
    value: query[name],
    'aria-invalid': name === faulty,
    // Typing refines one filter, so it leaves one entry in the history.
    onChange: (text) => change({ [name]: text }, Boolean(query[name] && text)),
  });
  const version = (name: Typed, label: string, example: string): ReactElement => (
    <label className="ct-inline-field is-short">
      {label}
      <TypedFilter
        {...typed(name)}
        /* translators: %s: a version or a range of them. */
        placeholder={sprintf(__('e.g. %s', 'ct-scan'), example)}
        title={__('8.1, <6.4, >=7.4 <8.2 or unknown', 'ct-scan')}
      />
    </label>
  );

  const findings = new Map(choices?.findings.map(({ id, title }) => [id, title]));
  // A shared link may name a finding that is no longer open anywhere.
  if (query.finding && !findings.has(query.finding)) findings.set(query.finding, query.finding);

  return (
    <div
      className={`ct-toolbar ct-site-filters ${isUnfolded || isFiltered ? '' : 'is-folded'}`}
      role="search"
      onChange={() => isFiltered && setUnfolded(true)}
    >
      <div className="ct-row">
        <SearchField label={__('Search by site or email', 'ct-scan')} {...typed('search')} />
        {!isFiltered && (
          <Button
            className="ct-unfold"
            variant="link"
            aria-expanded={isUnfolded}
            onClick={() => setUnfolded(!isUnfolded)}
          >
            {__('Filters', 'ct-scan')}
          </Button>
        )}
        <InlineSelect
          label={__('Severity', 'ct-scan')}
          options={SEVERITY_OPTIONS}
          value={query.severity}
          onChange={(severity) => change({ severity })}
        />
        <InlineSelect
          label={__('Finding', 'ct-scan')}
          options={[[undefined, __('Any', 'ct-scan')], ...findings]}
          value={query.finding}
          onChange={(finding) => change({ finding })}
        />
        <InlineSelect
          label={__('Last result', 'ct-scan')}
          options={anyOr(SITE_RESULTS, RESULT_LABELS)}
          value={query.result}
          onChange={(result) => change({ result })}
        />
      </div>
      <div className="ct-row">
        <label className="ct-inline-field">
          {__('Plugin or theme', 'ct-scan')}
          <TypedFilter {...typed('component')} list={componentsId} />
        </label>
        {query.component?.trim() && version('version', __('Version', 'ct-scan'), '<2.1')}
        {version('php', 'PHP', '<8.3')}
        {version('wordpress', 'WordPress', '6.4')}
        {isNarrowed(query) && <ClearLink query={query} />}
      </div>
      <datalist id={componentsId}>
        {choices?.components.map((slug) => (
          <option key={slug} value={slug} />
        ))}
      </datalist>
    </div>
  );
}

function ClearLink({ query: { authorization, sort, order } }: { query: SiteFilter }): ReactElement {
  return (
    <Link to={{ view: 'sites', authorization, sort, order }}>{__('Clear filters', 'ct-scan')}</Link>
  );
}
