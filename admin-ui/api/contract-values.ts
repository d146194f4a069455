// The build evaluates this file and ships only its exports, so zod never reaches the browser.
// Every export must be JSON. Elsewhere, import only types from core and the contract.
import {
  ADMIN_ROUTES,
  type AdminRoute,
  type AdminRouteName,
} from '../../plugin/contract/admin-routes';

export { SEVERITIES } from '../../core/assessment';
export { PHP_VERDICTS } from '../../core/php-verdict';
export { COUNT_CAP, SESSION_HEADER } from '../../plugin/contract/admin-routes';
export { PROOFS_AT_ONCE } from '../../plugin/contract/admin/proofs';
export { WORDPRESS_USER_MARK } from '../../plugin/contract/bridge';
export { CARE_FILTERS, CARE_LIMITS } from '../../plugin/contract/care';
export { HOLD } from '../../plugin/contract/holds';
export { CLIENT_FILTERS } from '../../plugin/contract/client-states';
export { INVITATION } from '../../plugin/contract/invitations';
export { POLICY_LIMITS } from '../../plugin/contract/policy';
export { STAGES, STATES } from '../../plugin/contract/requests';
export { SITE_AUTHORIZATIONS, SITE_RESULTS, SITE_SORTS } from '../../plugin/contract/sites';
export { FREQUENCIES, SERIES_LIMITS } from '../../plugin/contract/series';

export const ROUTES = Object.fromEntries(
  Object.entries(ADMIN_ROUTES).map(([name, { method, path, capability }]) => [
    name,
    { method, path, capability },
  ]),
) as Record<AdminRouteName, Pick<AdminRoute, 'method' | 'path' | 'capability'>>;
