import { links, nonces, quotaUses } from './access';
import { advisoryParts } from './advisories';
import {
  careAsks,
  careLogos,
  careMonths,
  careRecipients,
  careReports,
  careReportSites,
} from './care';
import { clients } from './clients';
import { alertMarks, alerts } from './alerts';
import { appliedMigrations, installation, migrationsLock } from './db';
import { storedDigests, entries } from './digest';
import { bindings, drafts, files } from './drafts';
import { holds } from './holds';
import { ledger } from './import';
import { acceptances, termsTexts, termsTranslations, termsVersions } from './intake';
import { invitationLinks, invitations, invitedSites, optOuts } from './invitations';
import { journalRows, losses, writtenLast } from './journal';
import { keyRows } from './keys';
import { outbox } from './mail';
import { operators, passes } from './operators';
import { policyChanges } from './policy';
import { pending, providerSignatures } from './privacy';
import { resultBodies, results, siteLocks, workers } from './queue';
import { previews, reports } from './report';
import { dailyCounts, events, requests } from './requests';
import { tombstones } from './retention';
import { dismissals, manualFindings, reviews, templates } from './review';
import { runPatterns } from './run-patterns';
import { seriesRows } from './series';
import { siteFindings, siteRuns, siteSoftware, sites, staleSites } from './sites';
import { webhookCalls } from './webhooks';
import { type Declaration, declarationsOf, isPersonal, type PersonalTable } from './declaration';
import type { AnyTable } from './table';

/** Every table. Parents come before their children: erasure works from the end. */
export const TABLES: AnyTable[] = [
  requests,
  events,
  runPatterns,
  dailyCounts,
  acceptances,
  termsTexts,
  termsTranslations,
  termsVersions,
  seriesRows,
  clients,
  invitations,
  invitedSites,
  invitationLinks,
  optOuts,
  resultBodies,
  results,
  siteLocks,
  workers,
  drafts,
  bindings,
  files,
  reviews,
  manualFindings,
  dismissals,
  templates,
  policyChanges,
  reports,
  previews,
  careMonths,
  careLogos,
  careReports,
  careReportSites,
  careRecipients,
  careAsks,
  sites,
  siteRuns,
  siteFindings,
  siteSoftware,
  staleSites,
  holds,
  outbox,
  webhookCalls,
  alerts,
  alertMarks,
  entries,
  storedDigests,
  links,
  quotaUses,
  nonces,
  pending,
  providerSignatures,
  operators,
  passes,
  tombstones,
  journalRows,
  losses,
  writtenLast,
  keyRows,
  ledger,
  advisoryParts,
  installation,
  appliedMigrations,
  migrationsLock,
];

export function declarations(): Declaration[] {
  return TABLES.flatMap(declarationsOf);
}

export function personalTables(): PersonalTable[] {
  return declarations().filter(isPersonal);
}

/** What goes when a request's findings are cleared. */
export function findingsTables(): PersonalTable[] {
  return personalTables().filter(({ retention }) => retention === 'with_findings');
}
