import { inChunks } from '../../runtime/lists';
import type { Context } from '../../service/platform/context';
import { SITES, WEEKS } from './year';

/** The weeks from which a site shows something else than before: every other one in the last two months. */
const CHANGES = [1, 43, 45, 47, 49];

/** Gives the runs that `seedYear` left empty their results, shared as the product shares them. */
export async function seedResults({ db }: Context): Promise<void> {
  const ids = Array.from({ length: SITES }, (_, index) => index + 1);
  for (const some of inChunks(ids, 40)) {
    const firsts = await db('results').whereIn('request_id', some).select('request_id', 'result');
    const bodies = firsts.flatMap(({ request_id, result }) =>
      CHANGES.map((week) => {
        const seen = { ...JSON.parse(result), checked_at: undefined };
        const plugin = { kind: 'plugin', name: 'often-updated', version: `2.${week}.0` };
        seen.assessment.software.push(plugin);
        const id = week * SITES + request_id;
        return { id, request_id: id, hash: `${id}`.padStart(64, '0'), body: JSON.stringify(seen) };
      }),
    );
    await db('result_bodies').insert(bodies);
  }
  for (let week = 1; week < WEEKS - 1; week += 1) {
    const since = CHANGES.findLast((each) => each <= week);
    await db.raw(`insert into results (request_id, obstacle, checker_revision, body_id, checked_at)
      select id + ${week * SITES}, 'null', 'bench', id + ${since * SITES}, '${new Date().toJSON()}'
      from requests where id <= ${SITES}`);
  }
}
