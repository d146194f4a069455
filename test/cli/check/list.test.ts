import { parseList } from '../../../cli/check/list';
import { collectSites } from '../../../cli/check/sites';

const BOTH = ['https://a.example.com/', 'https://b.example.org/'];

async function read(text: string, column?: string) {
  const { mentions, notes } = await parseList(text, 'sites.csv', column);
  return { ...collectSites(mentions), notes };
}

test.each([
  ['one to a line', 'a.example.com\nb.example.org'],
  ['old Mac line ends and padding', '\r  a.example.com \r\r\tb.example.org\t\r'],
  [
    'comments',
    '# clients\na.example.com # since May, see c.example.com\n#c.example.com\nb.example.org',
  ],
  ['one line', 'a.example.com, b.example.org'],
  ['duplicates', 'a.example.com\nb.example.org\nhttp://A.example.com/shop?x=1'],
  ['a header', 'Website\na.example.com\nb.example.org'],
  ['no header', 'Pat,pat@example.net,a.example.com\nSam,sam@example.net,b.example.org'],
  ['semicolons', 'sep=;\nName;URL\nDoe, Pat;a.example.com\nSam;b.example.org\n;\n'],
  ['tabs and empty cells', 'name\temail\tsite\n\t\ta.example.com\nSam\t\tb.example.org'],
  ['bars', 'name | domain\nPat | a.example.com\nSam | b.example.org'],
  [
    'title rows',
    'Client sites,\nagency.example.net,\n,\nName,Website\nP,a.example.com\nS,b.example.org',
  ],
  ['a title about sites', 'Sites\nAs of May\n\nurl\na.example.com\nb.example.org'],
  ['two fitting headings', 'Site name,siteUrl\nBakery,a.example.com\nShop,b.example.org'],
  ['another column of names', 'login,Website\npat.doe,a.example.com\nsam.roe,b.example.org'],
  ['numbered rows', '#,url\n#1,a.example.com\n#2,b.example.org'],
  ['a name that begins with #', 'Name,URL\n#1 Plumbing,a.example.com\n#N/A,b.example.org'],
  ['two sites in a cell', 'Name,URL\nPat,"a.example.com, b.example.org"'],
  ['two sites on lines of a cell', 'Name;URL\nPat;"a.example.com\nb.example.org"'],
  ['two sites on one of its lines', 'Website\na.example.com, b.example.org\na.example.com'],
  [
    'many empty rows first',
    `${';\n'.repeat(300)}Name;URL\nDoe, Pat;a.example.com\nS;b.example.org`,
  ],
  ['a repeated header', 'url,n\na.example.com,1\nurl,n\nb.example.org,2'],
  ['a quoted note', 'url,note\n"a.example.com","one,\ntwo"\n"b.example.org",""'],
  ['an unclosed quote', 'url,note\na.example.com,"12 inch\nb.example.org,x'],
  ['two stray quotes', 'url,note\na.example.com,"12 inch\nb.example.org,7"'],
])('a list with %s gives its sites', async (_kind, text) => {
  expect(await read(text)).toEqual({ targets: BOTH, faults: [], notes: [] });
});

test('bad rows are named by their line, and the rest is kept', async () => {
  const rows = [
    'name,url',
    '"Two\r\nlines",10.0.0.1',
    '',
    'P,a.example.com',
    'Q,',
    'R,r@example.net',
    'S,b.example.org',
  ];
  expect(await read(rows.join('\r\n'))).toMatchObject({
    targets: BOTH,
    faults: [
      'sites.csv, line 2: "10.0.0.1" is an IP address; give the site’s name',
      'sites.csv, line 6: this entry has no website',
      'sites.csv, line 7: this entry is an email address',
    ],
  });
});

test.each(['localhost', 'ftp://example.com', 'example..com'])(
  '%s on the first line is no header',
  async (first) => {
    expect((await read(`${first}\na.example.com`)).faults).toEqual([
      expect.stringContaining('line 1'),
    ]);
  },
);

test('a heading that is only guessed at is pointed out', async () => {
  expect((await read('Kunden\na.example.com')).notes).toEqual([
    'sites.csv, line 1: skipped as a heading',
  ]);
});

test('two unnamed columns of websites are not chosen between', async () => {
  const text = 'Ours,Rival\na.example.com,x.example.net\nb.example.org,y.example.net';
  expect((await read(text)).targets).toEqual([]);
  expect((await read(text)).faults[0]).toContain('--column');
  expect((await read(text, 'ours')).targets).toEqual(BOTH);
  expect((await read(text, '1')).targets).toEqual(BOTH);
  await expect(read(text, 'theirs')).rejects.toThrow('no column named "theirs"');
});

test('two fitting headings over websites are not chosen between', async () => {
  const text =
    'Competitor URL,Client URL\nx.example.net,a.example.com\ny.example.net,b.example.org';
  await expect(read(text)).rejects.toThrow('--column');
  expect((await read(text, 'client url')).targets).toEqual(BOTH);
});

test('a spreadsheet that was not saved as text is refused', async () => {
  await expect(read('PK\x03\x04\x00\x00')).rejects.toThrow('as CSV');
});

test('a row that is commented out is not checked, and is named where it might be a client', async () => {
  const text = 'Name,URL\n# Old,x.example.net\n#Café,y.example.net\nP,a.example.com b.example.org';
  expect(await read(text)).toEqual({
    targets: BOTH,
    faults: [],
    notes: ['sites.csv, line 3: skipped as a comment, because it begins with #'],
  });
});
