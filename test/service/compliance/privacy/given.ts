import { addOperator } from '../../../../service/ops/operators/operators';
import { TABLES } from '../../../../service/platform/tables/catalogue';
import { call, completed, resultFor } from '../../../support/basic-worker';
import { givenAdmitted } from '../../../support/given';
import type { TestService } from '../../../support/service';

let operators = 0;

/** `/v1/privacy` as an operator with a token has it. */
export async function privacyApi(s: TestService, role = 'manage') {
  const token = await addOperator(s.ctx, `officer ${++operators}`, role);
  const request = (method, path) =>
    s.http[method](`/v1/privacy${path}`).auth(token, { type: 'bearer' });
  const api = {
    request,
    export: (subject) => request('get', '/export').query({ subject }),
    preview: (subject) => request('post', '/erase').send({ subject }),
    confirm: (confirm_token) => request('post', '/erase/confirm').send({ confirm_token }),
    async erase(subject, status = 200) {
      const { confirm_token } = (await api.preview(subject).expect(200)).body;
      return (await api.confirm(confirm_token).expect(status)).body;
    },
  };
  return api;
}

export async function givenScanned(s: TestService, details: object) {
  const admitted = await givenAdmitted(s, details);
  await call(s, 'result', completed(admitted.ref, resultFor(admitted.target))).expect(200);
  return admitted;
}

export async function everyTable(s: TestService) {
  await s.service.tasks.run('mail');
  const all = {};
  for (const { table } of TABLES) all[table] = await s.db(table);
  return all;
}

export async function tablesNaming(s: TestService, text: RegExp) {
  return Object.entries(await everyTable(s))
    .filter(([, rows]) => text.test(JSON.stringify(rows)))
    .map(([table]) => table);
}

/** The lines of a plan or an export that have rows, as `table:part (of) action` and their count. */
export function linesOf({ tables }) {
  return Object.fromEntries(
    tables
      .map(({ table, part, of, action, rows }) => [
        [[table, part].filter(Boolean).join(':'), of && `(${of})`, action]
          .filter(Boolean)
          .join(' '),
        rows.length ?? rows,
      ])
      .filter(([, count]) => count > 0),
  );
}
