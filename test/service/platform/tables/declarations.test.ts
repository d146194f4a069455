import { PHP_VERDICTS } from '../../../../core/php-verdict';
import { STAGES, STATES } from '../../../../plugin/contract/requests';
import { isMysql } from '../../../../service/platform/db/connect';
import {
  declarations,
  findingsTables,
  personalTables,
  TABLES,
} from '../../../../service/platform/tables/catalogue';
import { requests } from '../../../../service/platform/tables/requests';
import { onEachDatabase } from '../../../support/databases';
import { TestService } from '../../../support/service';

const SQL_TYPES = {
  text: /char|text|enum/,
  json: /text/,
  integer: /^(int|bigint)/,
  instant: /^bigint/,
  flag: /^(boolean|tinyint)/,
};

async function realColumns(db) {
  if (!isMysql(db)) {
    return db.raw(`select t.name as tableName, c.name, lower(c.type) as type, c.pk > 0 as isKey,
        c."notnull" = 0 and c.pk = 0 as nullable
      from sqlite_master t, pragma_table_info(t.name) c
      where t.type = 'table' and t.name not like 'sqlite%'`);
  }
  const [rows] =
    await db.raw(`select table_name as tableName, column_name as name, column_type as type,
      column_key = 'PRI' as isKey, is_nullable = 'YES' as nullable
    from information_schema.columns where table_schema = database()`);
  return rows;
}

/** Each as "child.column → parent". */
async function cascades(db) {
  const rows = isMysql(db)
    ? (
        await db.raw(`select k.table_name as child, k.column_name as name, k.referenced_table_name as parent
          from information_schema.key_column_usage k
          join information_schema.referential_constraints r using (constraint_schema, constraint_name)
          where constraint_schema = database() and r.delete_rule = 'CASCADE'`)
      )[0]
    : await db.raw(`select t.name as child, k."from" as name, k."table" as parent
        from sqlite_master t, pragma_foreign_key_list(t.name) k where k.on_delete = 'CASCADE'`);
  return rows.map(({ child, name, parent }) => `${child}.${name} → ${parent}`);
}

onEachDatabase((database) => {
  // "Adding a table" in docs/testing.md says what to do when this fails.
  test('the declarations and the real schema agree', async () => {
    const { db } = await TestService.start(await database());
    const real = await realColumns(db);
    const line = (table, name, { isKey, nullable }) =>
      `${table}.${name}${isKey ? ' key' : ''}${nullable ? ' orNull' : ''}`;
    const declared = TABLES.flatMap(({ table, columns }) =>
      Object.entries(columns).map(([name, { traits }]) =>
        line(table, name, { isKey: traits.key, nullable: traits.nullable }),
      ),
    );
    expect(declared.sort()).toEqual(
      real.map((each) => line(each.tableName, each.name, each)).sort(),
    );

    // knex makes its own tables, and gives them other types on each database.
    const mistyped = real.filter(({ tableName, name, type }) => {
      const { kind } = TABLES.find(({ table }) => table === tableName).columns[name].traits;
      return !tableName.startsWith('knex_') && !SQL_TYPES[kind].test(type);
    });
    expect(mistyped).toEqual([]);
    const allowed = real.flatMap(({ name, type }) =>
      type.startsWith('enum') ? `${name} ${type}` : [],
    );
    const named = Object.entries({ stage: STAGES, state: STATES, verdict: PHP_VERDICTS });
    expect(allowed.sort()).toEqual(
      isMysql(db) ? named.map(([name, values]) => `${name} enum('${values.join("','")}')`) : [],
    );

    const goWithParent = personalTables()
      .filter(({ retention, erasure }) => retention === 'with_parent' && !erasure.withParent)
      .map(({ table, subject }) => `${table}.${subject.column} → ${subject.parent.table}`);
    expect(await cascades(db)).toEqual(expect.arrayContaining(goWithParent));
  });
});

test('a table follows its parent, and gives its reasons', () => {
  const names = TABLES.map(({ table }) => table);
  for (const { table, subject, erasure } of personalTables()) {
    if (subject.parent)
      expect(names.slice(0, names.indexOf(table))).toContain(subject.parent.table);
    if (erasure.action === 'retain') expect(erasure.reason).toMatch(/\w/);
  }
  for (const each of declarations()) expect(each.unreachable ?? each.holds).toMatch(/\w/);
});

test('what goes with the findings names its request, and is erased', () => {
  expect(findingsTables().map(({ table }) => table)).toEqual(
    expect.arrayContaining(['results', 'reports', 'files', 'site_findings']),
  );
  for (const { subject, erasure } of findingsTables()) {
    expect(subject).toEqual({ parent: requests, column: expect.any(String) });
    expect(erasure.action).toBe('erase');
  }
});
