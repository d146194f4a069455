import { CARE_LIMITS } from '../../../plugin/contract/care';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { ActionRefusal } from '../../platform/refusal';
import { careMonths, type CareReportRow, careReports } from '../../platform/tables/care';
import { tidy } from '../review/reviews';
import { statusOf } from './drafts';
import { lockMonth, nextRevision } from './months';
import { careReportById } from './reports';
import { phrased } from '../../platform/language/phrased';

interface NoteChange {
  note: string;
  /** The note that was shown, if one was. */
  was?: string | undefined;
}

/** Reports that are released keep the note that they had. */
export function noteMonth(ctx: Context, month: string, change: NoteChange): Promise<void> {
  return transact(ctx, async ({ db }) => {
    const row = await lockMonth(db, month);
    const note = noteAfter(row.note, change);
    if (note === row.note) return;
    const note_revision = await nextRevision(db, row);
    await careMonths(db).where({ month }).update({ note, note_revision });
  });
}

export function noteReport(ctx: Context, id: number, change: NoteChange): Promise<void> {
  return changeDraft(ctx, id, (row) => {
    const note = noteAfter(row.note, change);
    return note === row.note ? null : { note };
  });
}

export function skipReport(ctx: Context, id: number, skip: boolean): Promise<void> {
  return changeDraft(ctx, id, (row) => {
    const isHeld = Object.keys(careReports.read(row, 'holds')).length > 0;
    const status = skip ? 'skipped' : statusOf(row.is_joint === 1, isHeld);
    return status === row.status ? null : { status };
  });
}

async function changeDraft(
  ctx: Context,
  id: number,
  changesTo: (row: CareReportRow) => Partial<CareReportRow> | null,
): Promise<void> {
  const { month } = await careReportById(ctx.db, id);
  await transact(ctx, async ({ db }) => {
    const locked = await lockMonth(db, month);
    const row = await careReportById(db, id, { lock: true });
    if (row.status === 'released') throw releasedAlready(id);
    const changes = changesTo(row);
    if (changes === null) return;
    await careReports(db)
      .where({ id })
      .update({ ...changes, revision: await nextRevision(db, locked) });
  });
}

export function releasedAlready(id: number): ActionRefusal {
  return new ActionRefusal('report_frozen', phrased('refusal.care_report_released', { id }));
}

function noteAfter(stored: string | null, { note, was }: NoteChange): string | null {
  const text = tidy(note) || null;
  const { length } = Array.from(text ?? '');
  if (length > CARE_LIMITS.noteLength) {
    throw new ActionRefusal(
      'notes_invalid',
      phrased('refusal.note_holds_at', { noteLength: CARE_LIMITS.noteLength, length }),
      'note',
    );
  }
  if (was !== undefined && (was || null) !== stored && text !== stored) {
    throw new ActionRefusal('stale', phrased('refusal.someone_else_changed_note'));
  }
  return text;
}
