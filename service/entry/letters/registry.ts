import type { MailRegistry } from '../../platform/outbox/kinds';
import { TO_CARE_READERS, TO_NAMED } from './care';
import { TO_CLIENTS } from './invitation';
import { TO_OPERATOR } from './operator';
import { TO_CONTACTS } from './request';
import { TO_STAFF } from './staff';

/** Every kind of mail, by recipient. A new kind is an entry in its recipient's file. */
export const MAIL: MailRegistry = {
  contact: TO_CONTACTS,
  client: TO_CLIENTS,
  care: TO_CARE_READERS,
  named: TO_NAMED,
  operator: TO_OPERATOR,
  staff: TO_STAFF,
};
