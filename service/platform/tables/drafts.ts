import { z } from 'zod';
import { findingFields, type Form } from '../../../plugin/contract/review';
import { flag, instant, integer, json, text } from './columns';
import type { Personal } from './declaration';
import { AS_EVIDENCE, AS_FINDINGS, KEPT_AS_EVIDENCE, OF_REQUEST, requests } from './requests';
import { type RowOf, table } from './table';

const UNSAVED = {
  kind: 'findings',
  kept: 'Until the form is saved or cancelled, or has lain untouched for some days (five by default).',
  retention: 'with_parent',
  erasure: { action: 'erase', withParent: true },
} as const;

/** One admin's unsaved form. All that they upload, add, edit or remove in it is held against its key. */
export const drafts = table(
  'drafts',
  {
    key: text.key.redacted,
    admin: text,
    form: text.of<Form>(),
    /** The request's id; 0 for the logo. */
    parent_id: integer,
    /** Empty for the one draft that screens share. */
    slot: text.redacted,

    values: json(z.looseObject({})).orNull,
    touched_at: instant,
  },
  {
    title: 'Unsaved forms',
    holds: 'What a member of staff has typed about a request and not yet saved.',
    ...UNSAVED,
    subject: { parent: requests, column: 'parent_id' },
    retention: 'own',
    erasure: { action: 'erase', as: 'drafts' },
  },
);
export type DraftRow = RowOf<typeof drafts>;

export type ChildType = 'finding' | 'file';

/** A finding or a file has one binding in a draft at most, so a repeat adds nothing. */
export const bindings = table(
  'deferred_bindings',
  {
    id: integer.key,
    draft_key: text.redacted,
    slave_type: text.of<ChildType>(),
    slave_id: integer,
    /** `bind`: made in this form. `edit` and `unbind`: what saving will do to one that was saved before. */
    action: text.of<'bind' | 'edit' | 'unbind'>(),
    /** The finding that a new image belongs to. */
    finding_id: integer.orNull,
    /** The edited finding. */
    fields: json(findingFields).orNull,
    /** The saved finding as it was then. Only what differs from it is this form's change. */
    base: json(findingFields).orNull,
  },
  {
    title: 'Unsaved changes',
    holds: 'The findings and files that such a form adds, changes or removes.',
    ...UNSAVED,
    subject: { parent: drafts, column: 'draft_key', key: 'key' },
  },
);
export type BindingRow = RowOf<typeof bindings>;

/** For the part of a table that was made in a form and is not saved yet. */
export function madeInDraft(slave_type: ChildType): Omit<Personal<'id'>, 'title' | 'holds'> {
  return {
    ...UNSAVED,
    part: { name: 'unsaved', where: (query) => query.whereNull('request_id') },
    subject: { parent: bindings, column: 'id', key: 'slave_id', parentWhere: { slave_type } },
  };
}

function ownedBy(name: string): Pick<Personal<never>, 'part'> {
  return { part: { name, where: (query) => query.where('owner', 'like', `${name}:%`) } };
}

export type Owner = 'logo' | `${'finding' | 'authority' | 'hold'}:${number}`;

export const files = table(
  'files',
  {
    id: integer.key,
    request_id: integer.orNull,
    /** Null while the file is only in a draft. */
    owner: text.of<Owner>().orNull,
    disk_name: text.redacted,
    name: text,
    type: text,
    size: integer,
    sha256: text,
    image: flag,
  },
  {
    ...ownedBy('finding'),
    title: 'Images in findings',
    holds: 'Screenshots that the reviewer added, with their smaller copies.',
    ...AS_FINDINGS,
    erasure: { action: 'erase', as: 'files' },
  },
  {
    ...ownedBy('authority'),
    title: 'Documents that prove control',
    holds: 'Documents by which staff verified that you may authorize a check of the website.',
    kind: 'evidence',
    kept: KEPT_AS_EVIDENCE,
    ...OF_REQUEST,
    erasure: AS_EVIDENCE,
  },
  {
    ...ownedBy('hold'),
    title: 'Documents of holds',
    holds: 'Documents that say why a request was put on hold.',
    kind: 'evidence',
    kept: KEPT_AS_EVIDENCE,
    ...OF_REQUEST,
    erasure: { action: 'erase', as: 'files' },
  },
  {
    title: 'Unsaved files',
    holds: 'Files that were uploaded to such a form.',
    ...madeInDraft('file'),
  },
);
export type FileRow = RowOf<typeof files>;
