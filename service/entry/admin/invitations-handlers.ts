import { sha256 } from '../../../plugin/contract/hashing';
import type { INVITATION_ROUTES } from '../../../plugin/contract/invitations';
import type { Handlers } from './call';
import type { Context } from '../../platform/context';
import { receiveClientList } from '../../authorization/invitations/list-file';
import { refuse } from '../../authorization/invitations/columns';
import {
  inviteListed,
  previewImport,
  previewInvitations,
  sendInvitations,
} from '../../authorization/invitations/import';
import { listToMove } from '../../authorization/invitations/move';
import {
  listInvitations,
  resendInvitation,
  withdrawInvitation,
} from '../../authorization/invitations/manage';
import { offerAgain } from '../../authorization/invitations/offer-again';
import { phrased } from '../../platform/language/phrased';

export function invitationHandlers(ctx: Context): Pick<Handlers, keyof typeof INVITATION_ROUTES> {
  return {
    previewImport: async ({ input, upload }) => previewImport(ctx, await fileOf(upload), input),
    sendInvitations: async ({ input, upload, actor }) =>
      sendInvitations(ctx, await fileOf(upload), input, actor.name),
    previewMove: async () => previewInvitations(ctx, await listToMove(ctx)),
    sendMove: async ({ input, actor }) =>
      inviteListed(ctx, await listToMove(ctx), input.plan, actor.name),
    listInvitations: ({ input }) => listInvitations(ctx, input),
    resendInvitation: ({ id }) => resendInvitation(ctx, id),
    offerAgain: ({ id, input, actor }) => offerAgain(ctx, id, input.site, actor.name),
    withdrawInvitation: ({ id }) => withdrawInvitation(ctx, id),
  };
}

async function fileOf(upload: Parameters<Handlers['previewImport']>[0]['upload']): Promise<Buffer> {
  // Left open, so that the refusal of a file that is too large still reaches its sender.
  const file = await receiveClientList(upload.body.iterator({ destroyOnReturn: false }));
  if (upload.sha256 !== undefined && upload.sha256.toLowerCase() !== sha256(file))
    throw refuse(phrased('list.changed_on_way'));
  return file;
}
