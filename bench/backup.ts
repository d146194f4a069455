import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import Database from 'better-sqlite3';
import { randomHex, sha256 } from '../plugin/contract/hashing';
import { Installation } from '../test/lab/installation';
import { createDatabase } from '../test/lab/mariadb';
import { COMMAND } from '../test/lab/product';
import type { Benchmark } from './benchmark';
import { originalSite } from './import';

const SIZES = [2000, 20_000];
const REQUESTS_PER_UPLOAD = 100;
const UPLOAD_BYTES = 2 ** 20;
const PRINT_PEAK = 'process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** A move from SQLite to MariaDB and back: each command's time and peak memory, from start to exit. */
export const backup: Benchmark = async (lab, databaseServer) => {
  const from = await originalSite(databaseServer, 1);
  const figures = [];
  for (const size of SIZES) {
    const product = await Installation.create(lab);
    await product.command('requests', 'list');
    await product.command('import', 'wordpress', '--from', from);
    multiply(product.home, size);

    const { key } = await product.command('keys', 'recovery');
    const folder = mkdtempSync(`${lab.folder}/move-`);
    const server = {
      CT_SCAN_HOME: `${folder}/server`,
      CT_SCAN_DATABASE_URL: await createDatabase(databaseServer),
    };
    for (const [command, database, file, env] of [
      ['backup', 'sqlite', 'there', { CT_SCAN_HOME: product.home }],
      ['restore', 'mariadb', 'there', server],
      ['backup', 'mariadb', 'back', server],
      ['restore', 'sqlite', 'back', { CT_SCAN_HOME: `${folder}/laptop` }],
    ] as const) {
      const args = [COMMAND, command, `${folder}/${file}.tar`, '--json'];
      if (command === 'restore') args.push('--recovery-key', key);
      const began = performance.now();
      const { stdout, stderr } = await promisify(execFile)(
        process.execPath,
        ['--import', `data:text/javascript,${PRINT_PEAK}`, ...args],
        { env },
      );
      const ms = Math.round(performance.now() - began);
      const name = `${command}-${database}-${size}`;
      if (JSON.parse(stdout).rows.requests !== size) throw new Error(`${name}: ${stdout}`);
      figures.push(
        { name, ours: ms, peer: null, unit: 'ms' },
        { name: `${name}-memory`, ours: Math.ceil(Number(stderr) / 1024), peer: null, unit: 'MB' },
      );
    }
  }
  return figures;
};

/** Copies the home's one request, with its evidence, result, review, report and history. */
function multiply(home: string, size: number): void {
  const db = new Database(`${home}/ct-scan.sqlite`);
  const tables = ['requests', 'acceptances', 'results', 'reviews', 'reports', 'events', 'outbox'];
  for (const table of tables) {
    const own =
      table === 'requests'
        ? { id: 'n', identity: 'hex(randomblob(16))', intake_key: 'hex(randomblob(32))' }
        : { id: 'null', request_id: 'n' };
    const columns = db.prepare(`select * from ${table}`).columns();
    db.exec(`
      with recursive numbers(n) as (select 2 union all select n + 1 from numbers where n < ${size})
      insert into ${table} select ${columns.map(({ name }) => own[name] ?? `"${name}"`)}
      from numbers cross join ${table}`);
  }
  mkdirSync(`${home}/uploads`);
  const addFile =
    db.prepare(`insert into files (request_id, disk_name, name, type, size, sha256, image)
    values (?, ?, 'letter.pdf', 'application/pdf', ${UPLOAD_BYTES}, ?, 0)`);
  for (let id = 1; id <= size; id += REQUESTS_PER_UPLOAD) {
    const [name, bytes] = [`${randomHex(32)}.pdf`, randomBytes(UPLOAD_BYTES)];
    writeFileSync(`${home}/uploads/${name}`, bytes);
    addFile.run(id, name, sha256(bytes));
  }
  db.close();
}
