import { Command } from 'commander';
import { version } from '../package.json';
import { addConnections, addHolds, addOperators } from './commands/administration';
import { addAdvisories } from './commands/advisories';
import { addBackup } from './commands/backup';
import { addCare } from './commands/care';
import { addCheck } from './commands/check';
import { addDigest } from './commands/digest';
import { addEvidence } from './commands/evidence';
import { addPrivacy } from './commands/privacy';
import { addDoctor, addInit, addKeys } from './commands/operation';
import { addImport } from './commands/import';
import { addClients } from './commands/clients';
import { addInvitations } from './commands/invitations';
import { addMail } from './commands/mail';
import { addProcesses } from './commands/processes';
import { addProfile } from './commands/profile';
import { addProofs } from './commands/proofs';
import { addReport } from './commands/report';
import { addRequests } from './commands/requests';
import { addRetention } from './commands/retention';
import { addReview } from './commands/review';
import { addFindings, addPolicy } from './commands/policy';
import { addSites } from './commands/sites';
import { addTerms } from './commands/terms';
import { addUpkeep } from './commands/upkeep';
import { addWebhooks } from './commands/webhooks';

const PARTS = [
  addInit,
  addDoctor,
  addProcesses,
  addRequests,
  addSites,
  addFindings,
  addPolicy,
  addClients,
  addInvitations,
  addProofs,
  addProfile,
  addTerms,
  addReview,
  addReport,
  addCare,
  addEvidence,
  addHolds,
  addPrivacy,
  addRetention,
  addOperators,
  addConnections,
  addWebhooks,
  addMail,
  addDigest,
  addKeys,
  addCheck,
  addAdvisories,
  addBackup,
  addImport,
  addUpkeep,
];

export function createProgram(): Command {
  const program = new Command('ct-scan')
    .description(
      'Consent-first website checks. Settings come from CT_SCAN_HOME (default ./.ct-scan).',
    )
    .version(version)
    .showHelpAfterError('Add --help to see what it takes.')
    .exitOverride();
  for (const add of PARTS) add(program);
  return program;
}
