import type { Readable } from 'node:stream';
import type {
  AdminAnswer,
  AdminInput,
  AdminRouteName,
} from '../../../plugin/contract/admin-routes';
import type { DraftRef } from '../../results/drafts/drafts';
import type { Actor } from './actor';

export interface Download {
  /** Without one, the answer may be shown in place. */
  name?: string;
  body: Buffer | string | Readable;
}

interface Call<Input> {
  input: Input;
  actor: Actor;
  id: number;
  sha256: string;
  /** On an upload route. */
  upload: { body: Readable; sha256?: string };
}

export const OK = { ok: true } as const;

export type Handlers = {
  [Name in AdminRouteName]: (
    call: Call<AdminInput<Name>>,
  ) => Promise<[AdminAnswer<Name>] extends [never] ? Download : AdminAnswer<Name>>;
};

export function draftOf(actor: Actor, key: string): DraftRef;
export function draftOf(actor: Actor, key: string | undefined): DraftRef | undefined;
export function draftOf(actor: Actor, key: string | undefined): DraftRef | undefined {
  return key === undefined ? undefined : { key, admin: actor.name };
}
