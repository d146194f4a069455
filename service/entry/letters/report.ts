import type { Language } from '../../platform/language/languages';
import type { Letter } from '../../platform/outbox/message';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { fact, paragraph } from '../../platform/language/blocks';
import { reportFileName } from '../../results/report/document';
import { reportPdf } from '../../results/report/files';
import { findReport } from '../../results/report/reports';
import { summaryBlocks } from '../../results/report/text';
import { journal } from '../../platform/journal/record';

/** The report's mail, without its link. Null once the request is revoked. */
export async function reportLetter(
  request: LockedRequest,
  { say }: Language,
): Promise<Letter | null> {
  const { row, tx } = request;
  const report = await findReport(tx.db, row.id);
  if (report === undefined || row.revoked_at !== null) return null;
  const { document, revision } = report;
  journal(request, 'report_mailed', { revision });
  return {
    subject: say(report.revision > 1 ? 'report.corrected_subject' : 'mail.report_subject', {
      host: row.host,
    }),
    blocks: [
      fact(say('common.website'), row.target),
      ...summaryBlocks(document),
      paragraph(say('report.attached')),
    ],
    attachments: [
      {
        filename: reportFileName(document, 'pdf'),
        contentType: 'application/pdf',
        content: () => reportPdf(document),
      },
    ],
  };
}
