import type { z } from 'zod';
import { DRAFT_ROUTES } from './admin/drafts';
import { HOLD_ROUTES } from './admin/holds';
import { OVERVIEW_ROUTES } from './admin/overview';
import { PROOF_ROUTES } from './admin/proofs';
import { REPORT_ROUTES } from './admin/reports';
import { REQUEST_ROUTES } from './admin/requests';
import { SESSION_ROUTES } from './admin/session';
import { SETTINGS_ROUTES } from './admin/settings';
import { ALERT_ROUTES } from './alerts';
import type { Capability } from './bridge';
import { CARE_ROUTES } from './care';
import { EVIDENCE_ROUTES } from './evidence';
import { CLIENT_ROUTES } from './clients';
import { INVITATION_ROUTES } from './invitations';
import { POLICY_ROUTES } from './policy';
import { PRIVACY_ROUTES } from './privacy';
import { SITE_ROUTES } from './sites';

export { COUNT_CAP, MAX_CSV_ROWS, type RequestFilter } from './admin/requests';
export { SESSION_HEADER } from './admin/session';
export { EDITABLE_SETTINGS, type EditableSetting } from './admin/settings';

export interface AdminRoute {
  method: 'GET' | 'POST';
  /** Under `/ct-scan/v1/admin`. `{id}` is digits; `{sha256}` is 64 hex characters. */
  path: string;
  capability: Capability;
  summary: string;
  /** The query of a GET, the JSON body of a POST. */
  input?: z.ZodObject;
  /** The body is a file, and `input` is the query. */
  upload?: true;
  /** A schema for JSON, or the media type of a file. */
  answer: z.ZodType | string;
}

export const ADMIN_ROUTES = {
  ...SESSION_ROUTES,
  ...OVERVIEW_ROUTES,
  ...REQUEST_ROUTES,
  ...EVIDENCE_ROUTES,
  ...CLIENT_ROUTES,
  ...INVITATION_ROUTES,
  ...PROOF_ROUTES,
  ...SITE_ROUTES,
  ...POLICY_ROUTES,
  ...ALERT_ROUTES,
  ...REPORT_ROUTES,
  ...CARE_ROUTES,
  ...DRAFT_ROUTES,
  ...HOLD_ROUTES,
  ...PRIVACY_ROUTES,
  ...SETTINGS_ROUTES,
} as const satisfies Record<string, AdminRoute>;

type Routes = typeof ADMIN_ROUTES;
export type AdminRouteName = keyof Routes;
export type AdminInput<Name extends AdminRouteName> = Routes[Name] extends { input: infer Schema }
  ? z.infer<Schema>
  : undefined;
/** `never` for a route that gives a file. */
export type AdminAnswer<Name extends AdminRouteName> = Routes[Name]['answer'] extends z.ZodType
  ? z.infer<Routes[Name]['answer']>
  : never;
