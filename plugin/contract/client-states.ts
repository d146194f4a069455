/**
 * How one site stands for one client. Where several are true of what goes on, the first counts: a
 * site that is being checked is `active` while its renewal is only `invited`.
 */
export const ONGOING_STATES = [
  'active',
  /** Its proof is gone. */
  'paused',
  'awaiting_proof',
  /** For a single check, which needs nothing more from the client and is not over. */
  'signed',
  'invited',
] as const;

export const CLIENT_SITE_STATES = [
  ...ONGOING_STATES,
  /** By the client. */
  'stopped',
  /** It ran out, was never proven, or was revoked or taken over. */
  'ended',
  /** A single check is over. */
  'checked',
  /** The client signed for other sites, and unticked this one. */
  'left_out',
  'declined',
  /** The invitation expired. */
  'unanswered',
  'withdrawn',
] as const;
export type ClientSiteState = (typeof CLIENT_SITE_STATES)[number];

/** `mail_failed`: mail about one of their invitations was refused, or may be lost. */
export const CLIENT_FILTERS = [...CLIENT_SITE_STATES, 'mail_failed'] as const;
export type ClientFilterName = (typeof CLIENT_FILTERS)[number];
