import type { Severity } from '../../../core/assessment';
import type { DayMark } from '../../platform/tables/care-document';
import type { Summary } from '../../platform/tables/report-document';

export const COLORS = {
  ink: '#1c2430',
  muted: '#525d6b',
  line: '#d3d9e0',
  wash: '#f3f5f7',
  accent: '#1d4f91',
  paper: '#ffffff',
};

/** Each is dark enough to carry white text. */
export const SEVERITY_COLORS: Record<Severity, string> = {
  critical: '#8c1420',
  high: '#bd3a0f',
  medium: '#8a6100',
  low: COLORS.accent,
  info: COLORS.muted,
};

/** None is green: nothing in a report may look like an all-clear. */
export const TONE_COLORS: Record<Summary['tone'], { ink: string; wash: string }> = {
  urgent: { ink: SEVERITY_COLORS.critical, wash: '#fbf0f0' },
  advised: { ink: '#6e4d00', wash: '#fdf6e3' },
  neutral: { ink: COLORS.accent, wash: '#eef3fa' },
};

/** They differ in height too, in pixels, for those who cannot tell the colours apart. */
export const DAY_BARS: Record<DayMark, { color: string; height: number }> = {
  none: { color: '#b4bdc8', height: 2 },
  unread: { color: '#b98300', height: 7 },
  read: { color: COLORS.accent, height: 13 },
  trouble: { color: SEVERITY_COLORS.high, height: 19 },
};
