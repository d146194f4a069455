import type { ControlMethod } from '../../../plugin/contract/control';
import type { EndReason, Suspension } from '../../../plugin/contract/series';
import { isoTime } from '../../../runtime/time';
import { REPORT_STYLE } from '../../results/report/html-style';
import { lookupsIn } from '../../authorization/queue/admit-lookup';
import { provenHosts, signedHosts } from '../../authorization/requests/hosts';
import type { RequestRow } from '../../platform/tables/requests';
import type { SeriesRow } from '../../platform/tables/series';
import { type Content, Html, html } from '../../platform/language/html';
import { authorityPath, carePath, reportPath, tryPath } from './paths';
import type { Admission, TryRecord } from './record';
import type { BundleFiles } from './seal';
import { type Evidence, summaryLanguageOf } from '../../authorization/intake/evidence';

// In English and outside the wording catalogue, so that no setting changes a bundle.

const STYLE = `${REPORT_STYLE}
blockquote { margin: 0.75em 0; padding-left: 1em; border-left: 3px solid #ccc; white-space: pre-wrap; }
p, li, blockquote, td { overflow-wrap: anywhere; }`;

const PURPOSES: Record<Admission['kind'], string> = {
  scan: 'Scan',
  proof_file: 'Looking for the proof file',
  proof_tag: 'Looking for the proof tag',
  proof_dns: 'Looking up the DNS proof',
};

const PLACES: Record<ControlMethod, string> = {
  dns_txt: 'in the site’s DNS',
  https_file: 'in a file on the site',
  meta_tag: 'in a tag in the head of the site’s homepage',
};

const ENDINGS: Record<EndReason, string> = {
  expired: 'its time had run out',
  renewed: 'a new signature took its place',
  never_started: 'it was not confirmed and proven in time',
  customer_stopped: 'the contact withdrew it',
  operator_revoked: 'the operator revoked it',
  authorization_changed: 'its record no longer matched what was signed',
};

type Link = (path: string, text: string) => Content;

/** The record in plain words, for a reader who knows neither the product nor the technology. */
export function summaryPage(
  row: RequestRow,
  tries: TryRecord[],
  gaps: string[],
  files: BundleFiles,
): string {
  const link: Link = (path, text) =>
    files.has(path) ? html`<a href="${path}">${text}</a>` : html`${text} (not in this bundle)`;
  const isPartial = tries[0]?.row.retry_of !== null;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Evidence for request ${row.id}: ${row.host}</title>
<link rel="icon" href="data:,">
<style>${new Html(STYLE)}</style>
</head>
<body>
<header>
<p class="muted">Record of authorization and activity</p>
<h1>${row.host}</h1>
<p class="muted">Request ${row.id}. All times are UTC, by the clock of the service that kept this record.</p>
</header>
<main>
${gaps.map((gap) => html`<p class="verdict urgent">${gap}</p>\n`)}
${tries[0]?.series && seriesSection(tries[0].series)}
${row.series_id === null && tries.length > 1 && html`<p>The scan was tried ${tries.length} times under one signature. Each try has its own number, and they follow in order.</p>`}
${isPartial && html`<p>There was an earlier try, whose record is no longer kept.</p>`}
${tries.map((record) => trySection(record, link))}
<section>
<h2>Checking this bundle</h2>
<p>The file manifest.json lists a SHA-256 digest of every other file, this page included, and manifest.sig is the operator’s Ed25519 signature of that list. Get the operator’s public key by another route than this bundle, and run:</p>
<blockquote>ct-scan evidence verify BUNDLE.zip --key PUBLIC-KEY.pem</blockquote>
<p>Passing shows that the holder of that key made these files, and that none has been changed, added or removed since. It is the operator’s own record: no third party vouches for its times, or for the signer’s legal identity.</p>
</section>
</main>
</body>
</html>
`.text;
}

function when(time: number | string): string {
  const iso = typeof time === 'number' ? isoTime(time) : time;
  return `${iso.slice(0, 10)} ${iso.slice(11, 19)}`;
}

function seriesSection({ runs, ended_at, end_reason }: SeriesRow): Html {
  return html`<p>This is a standing authorization: one signature for regular checks. Each run has its own number, and they follow in order: ${runs} in all. ${ended_at !== null && end_reason !== null && `It ended on ${when(ended_at)}, because ${ENDINGS[end_reason]}.`}</p>`;
}

function runSection(record: TryRecord, link: Link): Html {
  const { row } = record;
  const keptFrom = record.proof?.kept_from;
  const asked = record.events.find(({ kind }) => kind === 'further_check_asked');
  return html`<section>
<h2>Request ${row.id}, run ${row.run_number}</h2>
<p>${asked ? `A further check, which ${String(asked.detail.by)} asked for` : 'Scheduled'} on ${when(row.created_at)}, under the signature of request ${row.series_id}.</p>
${
  row.control_verified_at === null
    ? html`<p>No proof of control was found for this run, so no scan was made.</p>`
    : keptFrom
      ? html`<p>The authority review of request ${String(keptFrom)} had not run out.</p>`
      : proof(record, link)
}
${reviewSteps(record)}
${traffic(record)}
${reports(record, link)}
<p>Every recorded step is in ${link(tryPath(row, 'record.json'), 'the full record')}.</p>
</section>
`;
}

function trySection(record: TryRecord, link: Link): Html {
  const { row } = record;
  if (row.run_number > 1) return runSection(record, link);
  return html`<section>
<h2>Request ${row.id}${row.try_number > 1 && `, try ${row.try_number}`}</h2>
${row.imported_at !== null && html`<p>This record was imported from an earlier system on ${when(row.imported_at)}. What happened before then is as that system recorded it.</p>`}
<h3>What was signed</h3>
${signing(record, link)}
<h3>Confirmation of the email address</h3>
<p>${
    row.confirmed_at === null
      ? 'The address was never confirmed, so this request authorized nothing.'
      : `A link that had been mailed to ${row.contact_email} was used to confirm the request on ${when(row.confirmed_at)}.`
  }</p>
<h3>Proof of control over the site</h3>
${proof(record, link)}
${reviewSteps(record)}
<h3>Traffic</h3>
${traffic(record)}
<h3>Reports</h3>
${reports(record, link)}
<p>${row.retried_as !== null && `It was tried again as request ${row.retried_as}. `}Every recorded step is in ${link(tryPath(row, 'record.json'), 'the full record')}.</p>
</section>
`;
}

function signing({ row, evidence }: TryRecord, link: Link): Html {
  const quote = (intro: Content, text: string | null | undefined): Content =>
    text && html`<p>${intro}</p><blockquote dir="auto">${text}</blockquote>`;
  return html`<p>On ${when(row.accepted_at)}, a person who gave the name <bdi>${row.contact_name}</bdi> and the address ${row.contact_email} accepted ${link(tryPath(row, 'terms.txt'), `the terms, version ${row.terms_version}`)}, for ${signedHosts(row).join(' and ')}. The authorization was to last until ${when(evidence?.series?.ends_at ?? row.expires_at)}.</p>
${evidence && shownIn(evidence)}
${quote('They agreed to this statement:', evidence?.statement)}
${quote('They typed this as their signature:', evidence?.signature)}
${quote(html`They were shown this ${link(tryPath(row, 'target-summary.txt'), 'Target Summary')}:`, evidence?.summary)}
${evidence?.contract && html`<p>The site’s own form recorded ${link(tryPath(row, 'contract.txt'), 'this contract')}.</p>`}`;
}

function shownIn(evidence: Evidence): Html {
  const names = new Intl.DisplayNames('en', { type: 'language' });
  const named = (tag: string): string => `${names.of(tag) ?? tag} (${tag})`;
  const [terms, summary] = [evidence.language, summaryLanguageOf(evidence)];
  return html`<p>${terms === null ? 'The language of the terms was not recorded.' : `The terms were shown in ${named(terms)}.`} ${summary !== null && `The Target Summary was shown in ${named(summary)}.`} This bundle has the texts as they were shown, and no translation.</p>`;
}

function proof({ row, proof: seen, files }: TryRecord, link: Link): Html {
  if (row.control_verified_at === null)
    return html`<p>${row.control_required === 1 ? 'Control was never proven.' : 'No proof was required of this request.'}</p>`;
  const at = when(row.control_verified_at);
  const covers = `This covers ${provenHosts(row).join(' and ')}.`;
  if (row.control_method !== 'manual_review') {
    const place = PLACES[row.control_method ?? 'https_file'];
    return html`<p>On ${at}, a random value that had been given to the confirmed contact was found published ${place}. ${covers}</p>`;
  }
  return html`<p>On ${at}, <bdi>${String(seen?.reviewer ?? 'a reviewer')}</bdi> accepted other evidence of the signer’s authority, in place of a published proof. ${covers} Their reason:</p>
<blockquote dir="auto">${String(seen?.evidence ?? 'None is recorded.')}</blockquote>
<ul>${files.map((file, index) => html`<li>${link(authorityPath(row, file, index), file.name)}</li>`)}</ul>`;
}

const SUSPENDED: Record<Suspension, string> = {
  name_servers_changed: 'the domain’s name servers had changed',
  domain_gone: 'the domain had no name servers any more',
  site_changed: 'the scan had found a different website',
};

/** What kept an authority review in force, or ended it. */
function reviewSteps({ events }: TryRecord): Content {
  return events.map(({ kind, at, detail }) => {
    if (kind === 'review_suspended')
      return html`<p>On ${when(at)} the review was suspended, because ${SUSPENDED[detail.reason as Suspension]}.</p>`;
    return (
      kind === 'name_servers_compared' &&
      html`<p>On ${when(at)}, before any request to the site, the name servers of ${String(detail.domain)} were: ${String(detail.servers) || 'none'}. While they and the website stayed the same, the review was to hold until ${when(String(detail.valid_until))}.</p>`
    );
  });
}

function traffic({ row, admissions, events }: TryRecord): Html {
  // The service looks for a DNS proof by itself, often, and that never reaches the site.
  const lookups = admissions.filter(({ kind }) => kind === 'proof_dns').length;
  const made = admissions.filter(({ kind }) => kind !== 'proof_dns');
  // An imported request has its count, and may lack the events.
  const unlisted = row.http_admitted - made.filter(({ kind }) => kind === 'scan').length;
  const isStopped = events.some(({ kind }) => kind === 'stopped');
  const { questions, registry } = lookupsIn(events);
  const list = html`<p>The scanner has to ask the service before each request to the site. These were allowed:</p>
<table>
<thead><tr><th scope="col" style="width:26%">Allowed at</th><th scope="col" style="width:18%">Purpose</th><th scope="col">Address</th><th scope="col" style="width:12%">Answer</th></tr></thead>
<tbody>${made.map(({ at, kind, host, url, status }) => html`<tr><td>${when(at)}</td><td>${PURPOSES[kind]}</td><td>${url ?? host}</td><td>${status ?? '–'}</td></tr>\n`)}</tbody>
</table>`;
  return html`${made.length > 0 && list}
${unlisted > 0 && html`<p>Requests to the site that were allowed, but whose times are not on record: ${unlisted}.</p>`}
${made.length === 0 && unlisted <= 0 && html`<p>No request to the site is on record.</p>`}
${lookups > 0 && html`<p>${PURPOSES.proof_dns}, which sends nothing to the site, was allowed ${lookups === 1 ? 'once' : `${lookups} times`}.</p>`}
${questions.length > 0 && html`<p>These ${questions.length} questions to the DNS about the domain were allowed: ${questions.join(', ')}.</p>`}
${registry.length > 0 && html`<p>These requests for the domain’s registry record were allowed: ${registry.join(', ')}.</p>`}
${row.revoked_at !== null && html`<p>The authorization was ${isStopped ? 'withdrawn by the contact' : 'revoked'} on ${when(row.revoked_at)}.</p>`}`;
}

function reports({ row, reports: released, careReports }: TryRecord, link: Link): Html {
  const { findings_cleared_at: clearedAt, erased_at: erasedAt } = row;
  const items = released.map(
    ({ revision, reviewer, reviewed_at, delivered_at }) =>
      html`<li>${link(reportPath(row, revision, 'pdf'), `Report, revision ${revision}`)}: released by <bdi>${reviewer}</bdi> on ${when(reviewed_at)}${delivered_at !== null && `; recorded as received on ${when(delivered_at)}`}.</li>`,
  );
  for (const { month, released_by, released_at } of careReports) {
    items.push(
      html`<li>${link(carePath(row, month, 'pdf'), `Care report for ${month}`)}: released by <bdi>${released_by}</bdi> on ${when(released_at ?? 0)}.</li>`,
    );
  }
  if (items.length > 0) return html`<ul>${items}</ul>`;
  return html`<p>${row.reported_at === null ? 'No report was released.' : `A report was released on ${when(row.reported_at)}.`}
${erasedAt !== null && `The contact asked for erasure on ${when(erasedAt)}.`}
${clearedAt !== null && `The findings, and any reports, were deleted on ${when(clearedAt)}.`}</p>`;
}
