import { DAY } from '../../runtime/time';
import type { Context } from '../../service/platform/context';
import { SITES, WEEKS } from './year';

/** Beside the year's paused series: as many sites again, all waiting for their first proof. */
export async function seedPendingProofs({ db }: Context, sites = SITES): Promise<void> {
  const renamed = (names: string) =>
    names.split(' ').map((name) => [name, `concat('new-', ${name})`]);
  const changed = {
    ...Object.fromEntries(renamed('host site contact_email mailbox recipient')),
    id: `id + ${(WEEKS + 10) * sites}`,
    identity: "concat('new-', id)",
    intake_key: "concat('new-', id)",
    series_id: 'null',
    invited: 'id % 2',
    state: "'awaiting_control'",
    stage: "'proof'",
    challenges: 'scope_hash',
    control_verified_at: 'null',
    retention_at: 'null',
    expires_at: Date.now() + 30 * DAY,
  };
  const columns = Object.keys(await db('requests').columnInfo());
  const values = columns.map((name) => changed[name] ?? name);
  await db.raw(
    `insert into requests (${columns}) select ${values} from requests where id <= ${sites}`,
  );
}
