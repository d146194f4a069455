import { asksTheSite, proofUrl } from '../../../plugin/contract/control';
import type { SiteResult } from '../../../plugin/contract/site-result';
import { isoTime } from '../../../runtime/time';
import { lookupsIn } from '../../authorization/queue/admit-lookup';
import type { RequestEvent } from '../../authorization/requests/events';
import { foreignText } from '../../platform/language/blocks';
import { type Say, sayDate } from '../../platform/language/wording';
import type { MadeRequest, ReportDocument } from '../../platform/tables/report-document';

const TO_THE_SECOND = { dateStyle: 'short', timeStyle: 'medium' } as const;

/** Our own record of admissions decides what is listed. The worker's word only adds to it. */
export function listRequests(
  say: Say,
  { earlier, events }: { earlier: RequestEvent[]; events: RequestEvent[] },
  reported: SiteResult['requests'],
): Pick<ReportDocument, 'requests' | 'requestNotes'> {
  const checks = [...earlier, ...events].filter(({ kind }) => kind === 'control_admitted');
  const fileChecks = checks.filter(({ detail }) => asksTheSite(detail.method));
  const admitted = events.filter(({ kind }) => kind === 'http_admitted');
  // If the two lists differ in length, nothing says which admission was for which address.
  const match = admitted.length === reported.length;

  const requests: MadeRequest[] = [
    ...fileChecks.map((event) =>
      admission(say, event, proofUrl(event.detail.method, String(event.detail.host))),
    ),
    ...earlier
      .filter(({ kind }) => kind === 'http_admitted')
      .map((event) => admission(say, event, null)),
    ...reported.map(({ url, status }, index) => ({
      at: match ? timeOf(admitted[index]) : null,
      url,
      status,
      what: foreignText(url),
      outcome: String(status ?? say('report.request_unanswered')),
    })),
    ...admitted.slice(reported.length).map((event) => admission(say, event, null)),
  ];
  const lookups = checks.length - fileChecks.length;
  const { questions, registry } = lookupsIn([...earlier, ...events]);
  const ofDomain = { questions: questions.length, registry: registry.length };
  return {
    requests: requests.map((each) =>
      each.at ? { ...each, when: sayDate(say, each.at, TO_THE_SECOND) } : each,
    ),
    requestNotes: [
      ...(requests.length === 0 ? [say('report.requests_none')] : []),
      ...(lookups > 0 ? [say('report.requests_dns', { count: lookups })] : []),
      ...(questions.length > 0 ? [say('report.requests_domain', ofDomain)] : []),
    ],
  };
}

function admission(say: Say, event: RequestEvent, url: string | null): MadeRequest {
  const unnamed = event.kind === 'control_admitted' ? 'for_tag' : 'unrecorded';
  const what = url ?? say(`report.request_${unnamed}`, { host: String(event.detail.host) });
  return { at: timeOf(event), url, status: null, what, outcome: '–' };
}

function timeOf(event: RequestEvent | undefined): string | null {
  return isoTime(event?.at ?? null);
}
