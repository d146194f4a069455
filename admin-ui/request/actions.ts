import type { AdminRouteName } from '../../plugin/contract/admin-routes';
import type { Action, RequestDetail } from '../../plugin/contract/requests';
import { may } from '../shell/session';

function routeOf(action: Action): AdminRouteName {
  return action === 'resendReport' ? 'sendReport' : action;
}

/** What the request's state allows and the viewer may do. */
export function offeredActions(request: RequestDetail): Set<Action> {
  return new Set(request.actions.filter((action) => may(routeOf(action))));
}

export interface PanelProps {
  request: RequestDetail;
  actions: Set<Action>;
  open: (action: Action) => void;
}
