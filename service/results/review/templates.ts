import type { Knex } from 'knex';
import { type FindingText, REVIEW_LIMITS } from '../../../plugin/contract/review';
import { ActionRefusal } from '../../platform/refusal';
import { type Template, templates } from '../../platform/tables/review';
import { tidy } from './reviews';
import { phrased } from '../../platform/language/phrased';

export async function listTemplates(db: Knex): Promise<Template[]> {
  return (await templates(db)).sort((a, b) => a.title.localeCompare(b.title));
}

export async function saveTemplate(db: Knex, text: FindingText): Promise<Template> {
  const title = tidy(text.title);
  if (title === '')
    throw new ActionRefusal('title_invalid', phrased('refusal.template_needs_title'), 'title');
  if ((await templates(db).whereNot({ title }).pluck('id')).length >= REVIEW_LIMITS.templates) {
    throw new ActionRefusal(
      'too_many_templates',
      phrased('refusal.room_templates_delete', { templates: REVIEW_LIMITS.templates }),
    );
  }
  await templates(db)
    .insert({ ...text, title })
    .onConflict('title')
    .merge();
  return (await templates(db).where({ title }).first()) as Template;
}
