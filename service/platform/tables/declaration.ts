import type { Knex } from 'knex';
import type { AnyTable } from './table';

// What privacy and retention do with a table. Export, preview, erasure, the re-count, the clearing
// of findings, the manifest and the data map all follow from it.

type Filter = (query: Knex.QueryBuilder) => Knex.QueryBuilder;

/** The column holds the address in lower case, or what `keyed` makes of that. */
interface Direct<Name> {
  column: Name;
  keyed?: (installation: { secret: string }, mailbox: string) => string;
  /** Narrows the search where the column has no index of its own. */
  indexed?: (mailbox: string) => Record<string, string>;
}

/** The column holds the `key` (by default the id) of one of the parent's rows. */
interface ThroughParent<Name> {
  parent: AnyTable;
  column: Name;
  key?: string;
  parentWhere?: Record<string, string>;
}

/** Rows that have more to them than a plain delete would remove. compliance/ has a function for each. */
export type Remover = 'drafts' | 'files' | 'invitations' | 'recipients';

type Blanks<Name extends string> = Partial<Record<Name, string | null>>;

export type Erasure<Name extends string = string> =
  | {
      action: 'erase';
      as?: Remover;
      /** The parent's remover deletes these rows. The erasure only counts them. */
      withParent?: true;
      /** A hold does not keep them. */
      evenIfHeld?: true;
    }
  | { action: 'anonymise'; set: Blanks<Name> }
  | { action: 'retain'; reason: string; set?: Blanks<Name> };

interface Described {
  /** What is in it, in words for a site's owner. */
  holds: string;
}

interface AboutPeople extends Described {
  title: string;
  kind: 'contact' | 'evidence' | 'findings' | 'activity' | 'credential' | 'staff';
  /** For how long, if nobody asks for erasure. */
  kept: string;
  /** For a table whose rows fare differently. No row is in two parts. */
  part?: { name: string; where: Filter };
}

export interface Personal<Name extends string> extends AboutPeople {
  subject: Direct<Name> | ThroughParent<Name>;
  /**
   * `with_findings`: retention deletes the rows when it clears their request's findings.
   * `with_parent`: they go with their parent's row, by a foreign key or by its remover.
   * `own`: the code that writes them also removes them, as `kept` says.
   */
  retention: 'with_findings' | 'with_parent' | 'own';
  erasure: Erasure<Name>;
  /** Present if a customer's own download has these rows. */
  customer?: {
    without?: readonly Name[];
    where?: Filter;
    /** Only the rows of the report, or of the care reports, that their link may open. */
    withReport?: 'single' | 'care';
  };
}

/** It is about people, but no address leads to its rows. */
interface Unreachable extends AboutPeople {
  unreachable: string;
}

interface NotPersonal extends Described {
  kind: 'not_personal';
}

/** `Name` is one of the table's columns. */
export type Privacy<Name extends string = string> = Personal<Name> | Unreachable | NotPersonal;

/** A table or a part of one, together with its `Privacy`. */
type Named = Pick<AnyTable, 'table' | 'columns'>;
export type Declaration = Named & Privacy;
export type PersonalTable = Named & Personal<string>;

export function declarationsOf({ table, columns, privacy }: AnyTable): Declaration[] {
  return privacy.map((each) => ({ table, columns, ...each }));
}

export function isPersonal(declaration: Declaration): declaration is PersonalTable {
  return 'subject' in declaration;
}

export function isUnreachable(declaration: Declaration): declaration is Named & Unreachable {
  return 'unreachable' in declaration;
}

export function redactedIn({ columns }: Named): string[] {
  return Object.keys(columns).filter((name) => columns[name]?.traits.redacted);
}

export function blanksOf(erasure: Erasure): Partial<Record<string, string | null>> {
  return ('set' in erasure && erasure.set) || {};
}
