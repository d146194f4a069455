import { INVITATION } from '../plugin/contract/invitations';
import { Installation } from '../test/lab/installation';
import type { Benchmark } from './benchmark';
import { underLoad } from './load/watch';

const HEADER = 'Website,Email,Name\n';
const client = (n: number): string => `site-${n}.example.com,owner-${n}@example.org,Owner ${n}`;
const clients = (count: number, rest = ''): string =>
  Array.from({ length: count }, (_, n) => `${client(n)}${rest}\n`).join('');

/** Repeats the filling until the file is as large as it may be. */
function filled(start: string, filling: string, end = ''): string {
  const room = INVITATION.maxFileBytes - start.length - end.length;
  return start + filling.repeat(Math.floor(room / filling.length)) + end;
}

const some = HEADER + clients(3);
const columns = (count: number): string => `Website,Email,Name${',Note'.repeat(count)}\n`;

/** Each with the number of rows that are ready, or the words of its refusal. */
const LISTS: Record<string, [file: () => string, outcome: number | string]> = {
  'empty rows': [() => filled(some, ',,\r\n'), 3],
  'empty lines first': [() => filled('', '\n', some), 3],
  'quoted empty rows': [() => filled(some, '"","",""\n'), 3],
  'rows of one letter': [() => filled(some, 'a\n'), 'more than 10,000 rows'],
  comments: [() => filled(some, '#\n'), '20,000 comments'],
  'every column of a sheet': [() => HEADER + clients(300, ','.repeat(16_381)), 300],
  'one wide row': [() => filled(some + client(3), ','), 4],
  'one full row': [() => filled(some + client(3), ',a'), '200,000 characters'],
  'one long cell': [() => filled(`${columns(1)}${client(0)},`, 'word '), '200,000 characters'],
  'long cells': [() => columns(1) + clients(26, `,${'word '.repeat(39_000)}`), 26],
  'a cell of lines': [
    () => filled(`${columns(1)}${client(0)},"`, 'a\n', '"'),
    'more than 10,000 rows',
  ],
  'an open quote': [() => filled(`${some}"`, '\n'), 3],
  'cells of sites': [
    () => filled(HEADER, `${'a.bc '.repeat(900)},a@example.org\n`),
    '10,000 websites',
  ],
  'small cells': [() => columns(220) + clients(10_000, ',a'.repeat(220)), 10_000],
};

/** Client lists of 5 MiB in every awkward shape. The last, of 10,000 clients, is also sent. */
export const clientList: Benchmark = async (lab) => {
  const product = await Installation.create(lab, { settings: { profile: 'passive-site-v1' } });
  const { pid } = await product.serve();
  const { token } = await product.command('operators', 'add', 'bench');
  const post = async (path: string, body: string) => {
    const answer = await fetch(`${product.url}/ct-scan/v1/admin/invitations${path}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/octet-stream' },
      body,
    });
    return answer.text();
  };
  const figures = await underLoad('client-list', { url: product.url, pid }, async () => {
    for (const [name, [make, outcome]] of Object.entries(LISTS)) {
      const file = make();
      const answer = await post('/preview', file);
      const expected = typeof outcome === 'number' ? `"ready":${outcome},` : outcome;
      if (!answer.includes(expected)) throw new Error(`${name}: ${answer.slice(0, 300)}`);
      if (outcome !== INVITATION.maxRows) continue;
      const sent = await post(`?plan=${JSON.parse(answer).plan}`, file);
      if (!sent.includes(expected)) throw new Error(`Sending ${name}: ${sent.slice(0, 300)}`);
    }
  });
  await product.stop();
  return figures;
};
