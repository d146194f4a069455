import type { AdminRouteName } from '../../plugin/contract/admin-routes';
import { ROUTES, WORDPRESS_USER_MARK } from '../api/contract-values';
import { config } from '../config';

/** The name under which the service records what the viewer does. */
export const viewerName =
  config.user.name + (config.mode === 'wordpress' ? WORDPRESS_USER_MARK : '');

/** Whether the viewer has the capability that a route needs. */
export function may(route: AdminRouteName): boolean {
  return config.user.capabilities.includes(ROUTES[route].capability);
}
