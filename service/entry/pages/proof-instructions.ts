import { registeredDomain } from '../../../core/target';
import {
  challengeFileUrl,
  CONTROL,
  type ControlMethod,
  safeRecordName,
} from '../../../plugin/contract/control';
import { signedMethod } from '../../../plugin/contract/profiles';
import { codeOf } from '../../authorization/control/challenge';
import { otherRecordName, shownRecordName } from '../../authorization/control/record-name';
import { recordHost, unprovenHosts } from '../../authorization/requests/hosts';
import type { RequestRow } from '../../platform/tables/requests';
import { type Content, type Html, html } from '../../platform/language/html';
import { type Say, sayLabel } from '../../platform/language/wording';
import { builderSteps } from '../views/builder-steps';
import { actionButton, copyable, notice } from './parts';
import type { PageContext } from './visit';
import { textHtml } from '../../platform/language/codes';

/** How to publish the proof. `after` adds what the reader can do next, if anything. */
export function proofInstructions(
  say: Say,
  row: RequestRow,
  after: (method: ControlMethod) => Content = () => null,
  /** Each of these needs the file. By default one of the unproven hosts does. */
  fileHosts?: string[],
): Html {
  return html`${recordInstructions(say, row, after('dns_txt'))}
${fileInstructions(say, row, after('https_file'), fileHosts)}
${signedMethod(row, 'meta_tag') && tagInstructions(say, row, after('meta_tag'))}`;
}

/** What a button says. `host` is named where there are two to choose from. */
export function lookLabel(say: Say, method: ControlMethod, host?: string): string {
  if (method === 'dns_txt') return say('proof.dns_submit');
  const what = method === 'meta_tag' ? 'tag' : 'file';
  return host === undefined
    ? say(`proof.${what}_submit`)
    : say(`proof.${what}_submit_on`, { host });
}

/** Each says at which name to look, so that no attempt is spent on the other. */
export function recordButtons(
  ctx: PageContext,
  { row, now, path }: { row: RequestRow; now: number; path: string },
  options: Parameters<typeof actionButton>[3] = {},
): Content {
  const { say } = ctx.language;
  const at = (record: string): Record<string, string> => ({
    ...options.fields,
    method: 'dns_txt',
    record,
  });
  const name = otherRecordName(row, now);
  return [
    actionButton(ctx, path, lookLabel(say, 'dns_txt'), {
      ...options,
      fields: at(shownRecordName(row)),
    }),
    name &&
      actionButton(ctx, path, say('proof.dns_submit_other', { name }), {
        look: 'quiet',
        fields: at(name),
      }),
  ];
}

/** `name` is as most DNS panels want it: without the domain. */
export function recordOf(
  row: RequestRow,
): Record<'domain' | 'name' | 'fullName' | 'value', string> {
  const token = codeOf(row);
  const domain = registeredDomain(row.host);
  const fullName = shownRecordName(row);
  return {
    domain,
    name: fullName.slice(0, -domain.length - 1),
    fullName,
    value: CONTROL.recordPrefix + token,
  };
}

export function recordInstructions(say: Say, row: RequestRow, after?: Content): Html {
  const { domain } = recordOf(row);
  return html`<section class="card">
<h2>${say('proof.dns_heading')}</h2>
<ol>
<li>${say('proof.dns_step_1', { domain })}</li>
${wildcardStep(say, row)}
<li>${say('proof.dns_step_2')}
${recordFields(say, row)}
</li>
<li>${say('proof.dns_step_3')} ${row.look_at !== null && say('proof.dns_watching')}</li>
</ol>
${after}
</section>`;
}

/** Where the name has to be below a subdomain, the subdomain needs a record of its own first. */
function wildcardStep(say: Say, row: RequestRow): Content {
  const host = recordHost(row);
  const { domain, fullName } = recordOf(row);
  if (fullName === safeRecordName(host)) return null;
  const name = host.slice(0, -domain.length - 1);
  return html`<li>${notice(say('proof.dns_wildcard', { host, name }), 'problem')}</li>`;
}

export function recordFields(say: Say, row: RequestRow): Html {
  const { domain, name, fullName, value } = recordOf(row);
  const host = recordHost(row);
  // The top of a zone always exists, so there the name below the host is harmless.
  const ownZone =
    !fullName.endsWith(`.${host}`) &&
    html`<details><summary>${say('proof.dns_own_zone_heading', { domain })}</summary>
<p>${textHtml(say, say('proof.dns_own_zone', { host, domain, name: CONTROL.recordLabel }))}</p></details>`;
  return html`${copyable(say, 'proof.dns_type', 'TXT')}
${copyable(say, 'proof.dns_name', name)}
${copyable(say, 'proof.dns_full_name', fullName)}
${copyable(say, 'proof.dns_value', value)}
${ownZone}`;
}

function fileInstructions(say: Say, row: RequestRow, after: Content, fileHosts?: string[]): Html {
  return html`<section class="card">
<h2>${say('proof.file_heading')}</h2>
${fileSteps(say, row, fileHosts)}
${after}
</section>`;
}

export function fileSteps(say: Say, row: RequestRow, fileHosts?: string[]): Html {
  const token = codeOf(row);
  const hosts = fileHosts ?? unprovenHosts(row);
  return html`<ol>
<li>${textHtml(say, say('proof.file_step_1'))}</li>
<li>${say('proof.file_step_2')}
${copyable(say, 'proof.file_name', CONTROL.filePath.replace(/.*\//, ''))}
${copyable(say, 'proof.file_content', token)}
</li>
<li>${say('proof.file_step_3')} ${say('proof.file_https')}
${!fileHosts && hosts.length > 1 && say('proof.file_either')}
${hosts.map((host) => copyable(say, 'proof.file_address', challengeFileUrl(host)))}
</li>
</ol>`;
}

function tagInstructions(say: Say, row: RequestRow, after: Content): Html {
  return html`<section class="card">
<h2>${say('proof.tag_heading')}</h2>
<p>${say('proof.tag_intro')}</p>
${tagSteps(say, row)}
${after}
</section>`;
}

export function tagSteps(say: Say, row: RequestRow): Html {
  const token = codeOf(row);
  const places = [
    ...builderSteps(say),
    [say('proof.tag_elsewhere_label'), say('proof.tag_elsewhere')],
  ];
  return html`<ol>
<li>${say('proof.tag_step_1')}
${copyable(say, 'proof.tag_label', `<meta name="${CONTROL.tagName}" content="${token}">`)}
</li>
<li><p>${say('proof.tag_step_2')}</p>
${places.map(([name = '', steps]) => html`<p><strong>${sayLabel(say, name)}</strong> ${steps}</p>`)}
</li>
<li>${say('proof.tag_step_3')}</li>
</ol>`;
}
