import { __ } from '@wordpress/i18n';
import type { Software } from '../../core/assessment';
import type { SiteAuthorization, SiteOutcome } from '../../plugin/contract/sites';
import { SERIES_LABELS, type Status } from '../wording/labels';

export const AUTHORIZATION_LABELS: Record<SiteAuthorization, Status> = {
  active: SERIES_LABELS.active,
  paused: SERIES_LABELS.paused,
  ended: SERIES_LABELS.ended,
  once: { label: __('Single check', 'ct-scan'), tone: 'neutral' },
};

// None is green: a check that found nothing does not show that a site is safe.
export const RESULT_LABELS: Record<SiteOutcome, Status> = {
  assessed: { label: __('Assessed', 'ct-scan'), tone: 'neutral' },
  basic: { label: __('Versions only', 'ct-scan'), tone: 'warning' },
  unassessed: { label: __('Not assessed', 'ct-scan'), tone: 'warning' },
  none: { label: __('Not checked yet', 'ct-scan'), tone: 'neutral' },
};

export const KIND_LABELS: Record<Software['kind'], string> = {
  core: __('Content system', 'ct-scan'),
  plugin: __('Plugin', 'ct-scan'),
  theme: __('Theme', 'ct-scan'),
  server: __('Server', 'ct-scan'),
  library: __('Script library', 'ct-scan'),
};

type Named = Pick<Software, 'kind' | 'name'>;

export function isComponent({ kind }: Named): boolean {
  return kind === 'plugin' || kind === 'theme';
}

/** A plugin whose slug is `php` keeps its slug. */
export function softwareName(software: Named): string {
  if (isComponent(software)) return software.name;
  if (software.name === 'wordpress') return 'WordPress';
  return software.name === 'php' ? 'PHP' : software.name;
}
