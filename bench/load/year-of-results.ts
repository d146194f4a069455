import { inChunks } from '../../runtime/lists';
import { DAY } from '../../runtime/time';
import type { Context } from '../../service/platform/context';
import { SITES, WEEKS } from './year';

/** The weeks from which a site shows something else than before: every other one in the last two months. */
const CHANGES = [1, 43, 45, 47, 49];

/** Gives the runs that `seedYear` left empty their results, shared as the product shares them. */
export async function seedResults({ db }: Context, sites = SITES): Promise<void> {
  const ids = Array.from({ length: sites }, (_, index) => index + 1);
  for (const some of inChunks(ids, 40)) {
    const firsts = await db('results').whereIn('request_id', some).select('request_id', 'result');
    const bodies = firsts.flatMap(({ request_id, result }) =>
      CHANGES.map((week) => {
        const seen = { ...JSON.parse(result), checked_at: undefined };
        const plugin = { kind: 'plugin', name: 'often-updated', version: `2.${week}.0` };
        seen.assessment.software.push(plugin);
        const id = week * sites + request_id;
        return { id, request_id: id, hash: `${id}`.padStart(64, '0'), body: JSON.stringify(seen) };
      }),
    );
    await db('result_bodies').insert(bodies);
  }
  for (let week = 1; week < WEEKS - 1; week += 1) {
    const since = CHANGES.findLast((each) => each <= week);
    await db.raw(`insert into results (request_id, obstacle, checker_revision, body_id, checked_at)
      select id + ${week * sites}, 'null', 'bench', id + ${since * sites}, '${new Date().toJSON()}'
      from requests where id <= ${sites}`);
  }
}

/** Makes every series a daily one: each run but the latest is repeated on the six days after it. */
export async function seedDailyRuns({ db }: Context): Promise<void> {
  const weekly = (WEEKS - 1) * SITES;
  const copy = async (table: string, key: string, moved: Record<string, string>) => {
    const columns = Object.keys(await db(table).columnInfo());
    const values = columns.map((name) => moved[name] ?? `\`${name}\``);
    for (let from = SITES; from < weekly; from += SITES)
      await db.raw(`insert into ${table} (${columns.map((name) => `\`${name}\``)})
        select ${values} from ${table} where ${key} > ${from} and ${key} <= ${from + SITES}`);
  };
  for (let day = 1; day < 7; day += 1) {
    const later = ['created_at', 'started_at', 'finished_at', 'closed_at'].map((name) => [
      name,
      `${name} + ${day * DAY}`,
    ]);
    await copy('requests', 'id', {
      ...Object.fromEntries(later),
      id: `id + ${(day + 1) * WEEKS * SITES}`,
      run_number: `run_number + ${day * WEEKS}`,
      identity: `concat('${day}d', id)`,
      intake_key: `concat('${day}d', id)`,
    });
    await copy('results', 'request_id', {
      request_id: `request_id + ${(day + 1) * WEEKS * SITES}`,
    });
  }
  await db('series').update({ frequency: 'daily' });
}
