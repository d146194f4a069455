import { Readable } from 'node:stream';
import { strToU8, zipSync } from 'fflate';
import { INVITATION } from '../../../../plugin/contract/invitations';
import { readClientList } from '../../../../service/authorization/invitations/client-list';
import { receiveClientList } from '../../../../service/authorization/invitations/list-file';
import { clientList, csv } from '../../../support/invitations';
import { workbook } from '../../../support/workbook';

const read = async (file: Buffer, terms = {}) => (await readClientList(file, terms)).rows;
const values = async (file: Buffer, terms = {}) =>
  (await read(file, terms)).map(
    (row) => row.message ?? [row.website, row.email, row.name, row.frequency, row.months].join(' '),
  );

const CLEAN =
  'Website,Email,Name\nbakery.example.com,anna@example.com,Anna Müller\nshop.example.org,bob@example.org,Bob #2\n';

test.each<[string, string | Buffer]>([
  ['nothing amiss', CLEAN],
  ['semicolons, a BOM and CRLF', `\ufeff${CLEAN.replaceAll(',', ';').replaceAll('\n', '\r\n')}`],
  ['Excel’s Unicode text', Buffer.from(`\ufeff${CLEAN.replaceAll(',', '\t')}`, 'utf16le')],
  ['a title and empty rows', `sep=,\nClients of crm.example.com,,\n,,\n${CLEAN},,\n`],
  ['a sheet’s every row', `${CLEAN}${',,\r\n"","",""\n'.repeat(50_000)}`],
  ['a sheet’s every column', CLEAN.replaceAll('\n', `${','.repeat(16_381)}\n`)],
  ['a long note', CLEAN.replace('Name', 'Name,Note').replace('#2', `#2,${'n '.repeat(50_000)}`)],
  ['no headings', CLEAN.replace(/.*\n/, '')],
  ['a repeated header', CLEAN.replace('\nshop', '\nwebsite,EMAIL,Name\nshop')],
  [
    'other headings and columns',
    'Company,First name,lastName,Site name,E-Mail,Site URL\nB,Anna,Müller,Bakery,anna@example.com,https://Bakery.example.com/x\nS,Bob,#2,Shop,mailto:bob@example.org,shop.example.org',
  ],
  [
    'names beside the addresses',
    'Domain,Email\nbakery.example.com,Anna Müller <anna@example.com>\nshop.example.org,Bob #2 <bob@example.org>',
  ],
  [
    'a second address',
    'Website,Billing email,Email,Name\nbakery.example.com,a@example.net,anna@example.com,Anna Müller\nshop.example.org,b@example.net,bob@example.org,Bob #2',
  ],
])('a file with %s gives the same clients', async (_name, file) => {
  expect(await values(Buffer.from(file))).toEqual([
    'https://bakery.example.com/ anna@example.com Anna Müller weekly 12',
    'https://shop.example.org/ bob@example.org Bob #2 weekly 12',
  ]);
});

test('a row’s own terms come before the file’s, and a cell may list several sites', async () => {
  const file = clientList(
    '"a.example.com, b.example.com",a@example.com,A',
    'c.example.com,c@example.com,C,Every Day,6 months',
    'd.example.com,d@example.com,D,ｗｅｅｋｌｙ.,1 year',
    'e.example.com,e@example.com,E,,"2,00"',
    'f.example.com,f@example.com,F,,1.2E+01',
  );
  expect(
    (await read(file, { frequency: 'monthly', months: 3 })).map(
      (row) => `${row.line} ${row.frequency} ${row.months}`,
    ),
  ).toEqual([
    '2 monthly 3',
    '2 monthly 3',
    '3 daily 6',
    '4 weekly 12',
    '5 monthly 2',
    '6 monthly 12',
  ]);
});

test.each([
  [',a@example.com,A', 'website', 'missing'],
  ['192.0.2.1,a@example.com,A', 'website', 'not an IP address'],
  ['a.example.com,,A', 'email', 'missing'],
  ['a.example.com,a@example.com b@example.com,A', 'email', 'one email address'],
  [`a.example.com,a@example.com,${'n'.repeat(191)}`, 'name', '190'],
  ['a.example.com,a@example.com,A,hourly', 'frequency', '“hourly”'],
  ['a.example.com,a@example.com,A,,13', 'months', '1 to 12'],
  ['a.example.com,a@example.com,A,,1.5', 'months', '“1.5”'],
  ['a.example.com,a@example.com,Berg, Anna,daily,6', 'cells', 'more cells'],
])('the row %s is explained, and spoils no other', async (row, reason, words) => {
  expect(await read(clientList(row, 'ok.example.com,ok@example.com'))).toMatchObject([
    { line: 2, verdict: 'invalid', reason, message: expect.stringContaining(words) },
    { line: 3, verdict: 'ready' },
  ]);
});

test('a name in another encoding is not mailed garbled', async () => {
  expect((await values(Buffer.from(CLEAN, 'latin1')))[0]).toContain('CSV UTF-8');
});

test.each([
  [csv(), 'is empty'],
  [csv(CLEAN, 'a\n'.repeat(11_000)), 'more than 10,000 rows'],
  [csv(CLEAN, `${','.repeat(1000)}a`), 'Line 5 has more than 1,000 columns'],
  [csv(CLEAN, 'n'.repeat(200_001)), 'Line 5 has more than 200,000 characters'],
  [csv('Website,Email'), 'no clients'],
  [csv('a.example.com'), 'no column of email addresses'],
  [Buffer.from('%PDF\0\0'), 'not text'],
  [
    csv('Website,Owner email,Billing email', 'a.example.com,a@example.com,b@example.com'),
    '“Owner email” or “Billing email”',
  ],
  [csv('a.example.com,a@example.com,Anna,6'), 'no headings'],
  [
    csv(
      'Website,Email,Billing email',
      'a.example.com,a@example.com,books@example.net',
      'Website,Billing email,Email',
      'b.example.com,books@example.net,b@example.com',
    ),
    'Line 3 has other headings than line 1',
  ],
])('a file that cannot be read for sure is refused (%#)', async (file, words) => {
  await expect(read(file)).rejects.toThrow(words);
});

test('the limits of rows and bytes hold exactly', async () => {
  const rows = Array.from(
    { length: INVITATION.maxRows },
    (_, n) => `s${n}.example.com,a@example.com`,
  );
  expect(await read(clientList(...rows))).toHaveLength(INVITATION.maxRows);
  await expect(read(clientList(...rows, rows[0]))).rejects.toThrow('more than 10,000 websites');

  const receive = (bytes: number) => receiveClientList(Readable.from([Buffer.alloc(bytes)]));
  expect((await receive(INVITATION.maxFileBytes)).length).toBe(INVITATION.maxFileBytes);
  await expect(receive(INVITATION.maxFileBytes + 1)).rejects.toThrow('over 5 MiB');
});

test('no row that begins with # is dropped unseen', async () => {
  const file = csv(
    'Name,Website,Email',
    '#1 Plumbing,a.example.com,a@example.org',
    '#N/A,b.example.com,b@example.org',
    '# gone since May,c.example.com,c@example.org',
    '#Hashtag Café,d.example.com,d@example.org',
    '#REF!,#REF!,e@example.org',
  );
  expect(await values(file)).toEqual([
    'https://a.example.com/ a@example.org #1 Plumbing weekly 12',
    'https://b.example.com/ b@example.org  weekly 12',
    'https://d.example.com/ d@example.org #Hashtag Café weekly 12',
    expect.stringContaining('formula'),
  ]);
  expect((await readClientList(file, {})).notes.at(-1)).toMatch(/comment.*line 4\./);
});

test('totals and units are named and passed over, but a client with no details is not', async () => {
  const file = csv(
    'Name,Website,Email,Fee',
    ',(URL),-,[EUR]',
    'Total,a.example.com,a@example.org,20',
    'Total Fitness,,,30',
    'Total:,2,2,50.25',
  );
  const { rows, notes } = await readClientList(file, {});
  expect(rows.map(({ line, verdict }) => `${line} ${verdict}`)).toEqual(['3 ready', '4 invalid']);
  expect(notes).toContain('Taken for totals or units: line 2, 5.');
});

test('other work goes on while a large file is read', async () => {
  let turns = 0;
  const timer = setInterval(() => (turns += 1), 1);
  await read(csv(CLEAN, '\n'.repeat(1_000_000))).finally(() => clearInterval(timer));
  expect(turns).toBeGreaterThan(1);
});

describe('a workbook', () => {
  const HEADINGS = ['Website', 'Email', 'Name', 'Months'];

  test('is read as its sheet shows it', async () => {
    const file = workbook(
      { name: 'Read me', rows: [['Ask Sam before you change this']] },
      { name: 'Old', hidden: true, rows: [HEADINGS, ['old.example.com', 'old@example.com']] },
      {
        name: 'Clients & sites',
        merged: ['A1:D1', 'B5:B6', 'C5:C6'],
        hiddenLines: [9],
        rows: [
          ['Care plan, 2027'],
          [],
          HEADINGS,
          [],
          ['a.example.com', 'anna@example.com', 'Anna Müller', 6, 'a note beside the table'],
          [{ text: 'Her shop', link: 'https://b.example.com/' }],
          [
            { formula: 'HYPERLINK("https://c.example.com","Open")', text: 'Open' },
            { text: 'new@example.com', link: 'mailto:stale@example.com' },
            { text: 'Carl', link: 'https://carl.example.net' },
            { formula: '2*6', number: 12 },
          ],
          [
            { formula: 'LOWER(Z8)', text: 'd.example.com' },
            { text: 'Write', link: 'mailto:dora@example.com?subject=Hello' },
            1860,
          ],
          ['e.example.com', { formula: 'VLOOKUP(A9,Y:Z,2)', error: '#N/A' }],
          ['f.example.com', 'f@example.com', '', { formula: 'Z10' }],
          ['h.example.com', { link: 'mailto:deleted@example.com' }],
        ],
      },
      { name: 'Former', rows: [HEADINGS, ['g.example.com', 'g@example.com']] },
    );
    expect(await values(file)).toEqual([
      'https://a.example.com/ anna@example.com Anna Müller weekly 6',
      'https://b.example.com/ anna@example.com Anna Müller weekly 12',
      'https://c.example.com/ new@example.com Carl weekly 12',
      'https://d.example.com/ dora@example.com 1860 weekly 12',
      expect.stringContaining('left #N/A'),
      expect.stringContaining('without its result'),
      'The email address is missing.',
    ]);
    const { rows, notes, sheets } = await readClientList(file, {});
    expect(rows.map(({ line }) => line)).toEqual([5, 6, 7, 8, 9, 10, 11]);
    expect(sheets).toEqual({ read: 'Clients & sites', choices: ['Clients & sites', 'Former'] });
    expect(notes.join('\n')).toMatch(
      /clients, and not read: “Former”.*“Read me”, “Old”.*title: line 1\..*link.*line 6, 7, 8\..*Hidden.*line 9\./s,
    );
    expect(await read(file, { sheet: 'former' })).toMatchObject([{ email: 'g@example.com' }]);
    await expect(read(file, { sheet: 'New' })).rejects.toThrow('no sheet “New”');
  });

  const compound = (stream: string) =>
    Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.from(stream, 'utf16le')]);
  const zip = (name: string, content: Uint8Array) =>
    Buffer.from(zipSync({ [name]: content }, { level: 1 }));
  const clients = (...more: unknown[][]) =>
    workbook({ name: 'Clients', rows: [HEADINGS, ['a.example.com', 'a@example.com'], ...more] });

  test.each<[string, () => Buffer]>([
    ['such as .xls', () => compound('Workbook')],
    ['protected by a password', () => compound('EncryptedPackage')],
    ['may be .ods', () => zip('content.xml', strToU8('<office:document-content/>'))],
    ['damaged', () => clients().subarray(0, 600)],
    ['more than 50 MiB', () => zip('xl/workbook.xml', new Uint8Array(50 * 2 ** 20 + 1))],
    [
      '“Clients” is too large',
      () => clients(...Array(200).fill([]), [...Array(16_000).fill(''), 'x']),
    ],
    ['“Clients” is too large', () => clients(Array(700).fill('x'.repeat(30_000)))],
    ['is empty', () => workbook({ name: 'Sheet1', rows: [] })],
  ])('is refused with the words “%s”', async (words, make) => {
    await expect(read(make())).rejects.toThrow(words);
  });
});
