import { staffAddress } from '../../authorization/intake/activation';
import { LEAD_ALERTS_MAIL, SITE_ALERTS_MAIL } from './alerts';
import { CARE_DRAFTS } from './care';
import { REVIEWS_SUSPENDED } from './suspensions';
import { toAgency } from './to-agency';

declare module '../../platform/outbox/kinds' {
  interface KindNames {
    staff: keyof typeof KINDS;
  }
}

const KINDS = {
  site_alerts: SITE_ALERTS_MAIL,
  lead_alerts: LEAD_ALERTS_MAIL,
  reviews_suspended: REVIEWS_SUSPENDED,
  care_drafts: CARE_DRAFTS,
};

export const TO_STAFF = toAgency(staffAddress, KINDS);
