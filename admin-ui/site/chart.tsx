import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { SiteDetail } from '../../plugin/contract/sites';
import { SEVERITIES } from '../api/contract-values';
import { countLabel } from '../sites/cells';
import { RESULT_LABELS } from '../sites/labels';
import { formatLocalDate, formatNumber } from '../wording/format';

export type Check = SiteDetail['history'][number];

const FEWEST_SLOTS = 16;
const WIDEST_PAUSE = 12;
const BAR_SHARE = 0.72;

const percent = (share: number): string => `${100 * share}%`;

function totalOf({ open }: Check): number {
  return SEVERITIES.reduce((sum, severity) => sum + open[severity], 0);
}

/** One slot is the usual time between two checks, so a pause shows as empty room. */
function slotsOf(checks: Check[]): number[] {
  const times = checks.map(({ at }) => Date.parse(at));
  const gaps = times.map((time, index) => time - (times[index - 1] ?? time));
  const usual = Math.max(1, gaps.toSorted((a, b) => a - b)[gaps.length >> 1] ?? 1);
  let slot = -1;
  return gaps.map((gap) => (slot += Math.min(WIDEST_PAUSE, Math.max(1, Math.round(gap / usual)))));
}

function describe(check: Check): string {
  const counts = SEVERITIES.filter((severity) => check.open[severity] > 0)
    .map((severity) => countLabel(severity, check.open[severity]))
    .join(', ');
  const outcome =
    check.result === 'assessed'
      ? counts || __('None found', 'ct-scan')
      : RESULT_LABELS[check.result].label;
  return `${formatLocalDate(check.at)}: ${outcome}`;
}

export function Chart({ checks }: { checks: Check[] }): ReactElement {
  const assessed = checks.filter(({ result }) => result === 'assessed');
  const top = Math.ceil(Math.max(1, ...assessed.map(totalOf)) / 2) * 2;
  const slots = slotsOf(checks);
  const used = (slots.at(-1) ?? 0) + 1;
  const room = Math.max(FEWEST_SLOTS, used);
  const ends = checks.filter((_, index) => index === 0 || index === checks.length - 1);
  const summary = sprintf(
    /* translators: 1: a number of checks, 2: how many of them, 3: a date with what was found. */
    __(
      'Open findings after each check. Checks: %1$s, of which not assessed: %2$s. Latest: %3$s. The table of checks has the figures.',
      'ct-scan',
    ),
    formatNumber(checks.length),
    formatNumber(checks.length - assessed.length),
    ends.slice(-1).map(describe).join(),
  );
  return (
    <div className="ct-chart ct-history" role="img" aria-label={summary} dir="ltr">
      <div className="ct-chart__scale">
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{formatNumber(value)}</span>
        ))}
      </div>
      <svg className="ct-chart__bars" width="100%" height="100%">
        <pattern
          id="ct-hatch"
          width="6"
          height="6"
          patternUnits="userSpaceOnUse"
          patternTransform="rotate(45)"
        >
          <rect width="1.5" height="6" />
        </pattern>
        {checks.map((check, index) => (
          <svg
            key={check.request_id}
            x={percent(((slots[index] ?? 0) + (1 - BAR_SHARE) / 2) / room)}
            width={percent(BAR_SHARE / room)}
          >
            <title>{describe(check)}</title>
            <Bar check={check} top={top} />
          </svg>
        ))}
      </svg>
      <div className="ct-chart__dates" style={{ width: percent(used / room) }}>
        {ends.map(({ request_id, at }) => (
          <span key={request_id}>{formatLocalDate(at)}</span>
        ))}
      </div>
    </div>
  );
}

/** A check that did not read the page has no height to give, so it is hatched from top to bottom. */
function Bar({ check, top }: { check: Check; top: number }): ReactElement {
  if (check.result !== 'assessed') return <rect width="100%" height="100%" fill="url(#ct-hatch)" />;
  if (totalOf(check) === 0)
    return <rect className="ct-history__zero" y="98%" width="100%" height="2%" />;
  let stacked = 0;
  return (
    <>
      {SEVERITIES.filter((severity) => check.open[severity] > 0).map((severity) => (
        <rect
          key={severity}
          className={`ct-severity-${severity}`}
          y={percent(1 - (stacked += check.open[severity]) / top)}
          width="100%"
          height={percent(check.open[severity] / top)}
        />
      ))}
    </>
  );
}
