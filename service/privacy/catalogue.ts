import { ACCESS_TABLES } from '../access/personal-data';
import { DATABASE_TABLES } from '../db/personal-data';
import { DEFERRED_TABLES } from '../deferred/personal-data';
import { DIGEST_TABLES } from '../digest/personal-data';
import { HOLD_TABLES } from '../holds/personal-data';
import { IMPORT_TABLES } from '../import/personal-data';
import { INTAKE_TABLES } from '../intake/personal-data';
import { INVITATION_TABLES } from '../invitations/personal-data';
import { KEY_TABLES } from '../keys/personal-data';
import { MAIL_TABLES } from '../mail/personal-data';
import { OPERATOR_TABLES } from '../operators/personal-data';
import { QUEUE_TABLES } from '../queue/personal-data';
import { REPORT_TABLES } from '../report/personal-data';
import { REQUEST_TABLES } from '../requests/personal-data';
import { RETENTION_TABLES } from '../retention/personal-data';
import { REVIEW_TABLES } from '../review/personal-data';
import { SERIES_TABLES } from '../series/personal-data';
import { SITE_TABLES } from '../sites/personal-data';
import { WEBHOOK_TABLES } from '../webhooks/personal-data';
import { type Declaration, isPersonal, type PersonalTable } from './declaration';
import { PRIVACY_TABLES } from './personal-data';

/** Parents come before their children: erasure works from the end. */
export const CATALOGUE: Declaration[] = [
  ...REQUEST_TABLES,
  ...INTAKE_TABLES,
  ...SERIES_TABLES,
  ...INVITATION_TABLES,
  ...QUEUE_TABLES,
  ...REVIEW_TABLES,
  ...REPORT_TABLES,
  ...SITE_TABLES,
  ...DEFERRED_TABLES,
  ...HOLD_TABLES,
  ...MAIL_TABLES,
  ...WEBHOOK_TABLES,
  ...DIGEST_TABLES,
  ...ACCESS_TABLES,
  ...PRIVACY_TABLES,
  ...OPERATOR_TABLES,
  ...RETENTION_TABLES,
  ...KEY_TABLES,
  ...IMPORT_TABLES,
  ...DATABASE_TABLES,
];

export function personalTables(): PersonalTable[] {
  return CATALOGUE.filter(isPersonal);
}
