// Sites and source documents for the advisory tests. The documents have their sources' formats;
// the plugins and their flaws are made up.

export function site({ php = null, wordpress, plugins = {}, themes = {} }) {
  const of = (kind, versions) =>
    Object.entries(versions).map(([name, version]) => ({ kind, name, version }));
  return {
    read: ['/'],
    php: { verdict: 'unknown', version: php },
    software: [
      ...of('server', php === null ? {} : { php }),
      ...of('core', wordpress === undefined ? {} : { wordpress }),
      ...of('plugin', plugins),
      ...of('theme', themes),
    ],
    findings: [],
    passed: [],
    notChecked: [],
    platform: { server: null, cdn: null, wordpress: wordpress !== undefined },
  };
}

export function outcomeOf({ findings, passed, notChecked }, id) {
  const finding = findings.find((candidate) => candidate.id === id);
  if (finding) return finding.severity + (finding.fixedIn ? `, fixed in ${finding.fixedIn}` : '');
  return passed.includes(id) ? 'passed' : notChecked.find((check) => check.id === id)?.reason;
}

export function phpReleases() {
  const release = (...tags) => ({ announcement: true, tags, date: '17 Dec 2026', source: [] });
  return {
    '8.6.1': release('security'),
    '8.6.0': release(''),
    '8.5.15': release(),
    '8.5.14': release('security'),
    '8.4.29': release('security'),
    '8.3.38': release('security'),
    '8.2.37': release('security'),
    '8.1.34': release('security'),
    '8.0.30': release('security'),
    '8.0.0': { announcement: { English: '/releases/8_0_0.php' }, date: '26 Nov 2020' },
  };
}

export function phpSupport(generatedAt = '2099-01-01T08:04:15+00:00') {
  const releases = [
    { name: '8.7', isEol: false, eolFrom: null, latest: null },
    { name: '8.6', isEol: false, eolFrom: '2030-12-31', latest: { name: '8.6.1' } },
  ];
  return { schema_version: '1.2.1', generated_at: generatedAt, result: { name: 'php', releases } };
}

export function systemSupport(name) {
  const releases = [
    { name: '20', isEol: false, eolFrom: null },
    { name: '3', isEol: true, eolFrom: '2023-08-17' },
  ];
  return { schema_version: '1.2.1', result: { name, releases } };
}

export function libraryList() {
  const identifiers = { summary: 'Markup can run as script.', CVE: ['CVE-2099-9'] };
  const flaw = { below: '3.5.0', severity: 'medium', identifiers, info: ['https://example.org/9'] };
  return { jquery: { vulnerabilities: [flaw] }, 'dont check': { extractors: {} } };
}

export function wordpressReleases() {
  return {
    '1.5.1.3': 'insecure',
    '6.8': 'insecure',
    '6.8.12': 'insecure',
    '6.8.13': 'outdated',
    '7.1.4': 'insecure',
    '7.1.5': 'outdated',
    '7.2': 'latest',
  };
}

export function feedRecord(n, { slug = `plugin-${n}`, type = 'plugin', ...more } = {}) {
  const id = `00000000-0000-4000-8000-${String(n).padStart(12, '0')}`;
  const affected = {
    from_version: '*',
    from_inclusive: true,
    to_version: '1.2.3',
    to_inclusive: true,
  };
  const claim = (holder) => ({
    notice: `Copyright ${holder}`,
    license: `${holder} grants a licence.`,
    license_url: 'https://licence.example/',
  });
  return {
    id,
    title: `Plugin № ${n} <= 1.2.3 - SQL Injection`,
    software: [
      {
        type,
        name: slug,
        slug,
        affected_versions: { '* - 1.2.3': affected },
        patched: true,
        patched_versions: ['1.2.4'],
      },
    ],
    informational: false,
    description: 'A made-up flaw.',
    references: [`https://www.wordfence.com/threat-intel/vulnerabilities/id/${id}?source=api-prod`],
    cvss: {
      vector: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H',
      score: 9.8,
      rating: 'Critical',
    },
    cve: `CVE-2099-${n}`,
    published: '2026-02-23 00:00:00',
    updated: '2099-01-01 08:38:15',
    copyrights: { message: 'Subject to copyright', defiant: claim('One'), mitre: claim('Two') },
    ...more,
  };
}

export function feedOf(records) {
  return Object.fromEntries(records.map((record) => [record.id, record]));
}

export function feed(count = 20, more = {}) {
  return feedOf(Array.from({ length: count }, (_, n) => feedRecord(n, more)));
}
