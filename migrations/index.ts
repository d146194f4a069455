import * as requests from './001-requests';
import * as administration from './002-administration';
import * as review from './003-review';
import * as retention from './004-retention';
import * as privacy from './005-privacy';
import * as webhooks from './006-webhooks';
import * as operation from './007-operation';
import * as imports from './008-import';
import * as series from './009-series';
import * as dismissals from './010-dismissals';
import * as sites from './011-sites';
import * as invitations from './012-invitations';
import * as digest from './013-digest';
import * as advisories from './014-advisories';
import * as outbox from './015-outbox';
import * as outages from './016-outages';
import * as troubles from './017-troubles';
import * as resultBodies from './018-result-bodies';
import * as sightings from './019-sightings';
import * as stops from './020-stops';
import * as recordNames from './021-record-names';
import * as previews from './022-previews';
import * as losses from './023-losses';
import * as software from './024-software';
import * as clients from './025-clients';
import * as policy from './026-policy';
import * as proofs from './027-proofs';
import * as languages from './028-languages';
import * as careReports from './029-care-reports';
import * as alerts from './030-alerts';
import * as runPatterns from './031-run-patterns';
import * as trafficTail from './032-traffic-tail';
import type { Step } from './steps';

/** In the order of their release, in which 007 came after 009. A released migration never changes. */
export const MIGRATIONS: Record<string, { steps: Step[] }> = {
  '001-requests': requests,
  '002-administration': administration,
  '003-review': review,
  '004-retention': retention,
  '005-privacy': privacy,
  '006-webhooks': webhooks,
  '008-import': imports,
  '009-series': series,
  '007-operation': operation,
  '010-dismissals': dismissals,
  '011-sites': sites,
  '012-invitations': invitations,
  '013-digest': digest,
  '014-advisories': advisories,
  '015-outbox': outbox,
  '016-outages': outages,
  '017-troubles': troubles,
  '018-result-bodies': resultBodies,
  '019-sightings': sightings,
  '020-stops': stops,
  '021-record-names': recordNames,
  '022-previews': previews,
  '023-losses': losses,
  '024-software': software,
  '025-clients': clients,
  '026-policy': policy,
  '027-proofs': proofs,
  '028-languages': languages,
  '029-care-reports': careReports,
  '030-alerts': alerts,
  '031-run-patterns': runPatterns,
  '032-traffic-tail': trafficTail,
};
