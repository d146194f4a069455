import { hostOf, twinOf } from '../../../core/target';
import type { ControlMethod } from '../control';
import { PASSIVE_SITE_V1 } from './passive-site-v1';
import type { Details, Profile } from './profile';
import { R2_HEADER_V1 } from './r2-header-v1';
import { SITE_CARE_V1 } from './site-care-v1';
import { fillSummary } from './summary';

export type { Details, Profile };

/** Each allows all that those before it do. */
export const PROFILE_IDS = ['r2-header-v1', 'passive-site-v1', 'site-care-v1'] as const;
export type ProfileId = (typeof PROFILE_IDS)[number];

export const PROFILES: Record<ProfileId, Profile> = {
  'r2-header-v1': R2_HEADER_V1,
  'passive-site-v1': PASSIVE_SITE_V1,
  'site-care-v1': SITE_CARE_V1,
};

/** The only profile that a worker without the extended protocol is given. */
export const BASIC_PROFILE: ProfileId = 'r2-header-v1';

/** What a worker knows if its extended claim names no profiles. A new profile is never added here. */
export const PRESUMED_PROFILES: readonly ProfileId[] = ['r2-header-v1', 'passive-site-v1'];

export function narrowerThan(profile: ProfileId): ProfileId[] {
  return PROFILE_IDS.slice(0, PROFILE_IDS.indexOf(profile));
}

export function isProfileId(id: string): id is ProfileId {
  return Object.hasOwn(PROFILES, id);
}

/** Undefined for a later release's, which allows nothing here. */
export function profileOf({ profile }: { profile: string }): Profile | undefined {
  return isProfileId(profile) ? PROFILES[profile] : undefined;
}

/** The method of that name, if what was signed covers it. */
export function signedMethod(row: { profile: string }, name: unknown): ControlMethod | undefined {
  return profileOf(row)?.proofs.find((method) => method === name);
}

/** The twin that a profile's Target Summary names unless the customer declines it. */
export function defaultTwin(target: string, profile: ProfileId): string | null {
  return PROFILES[profile].coversTwin ? twinOf(hostOf(target)) : null;
}

/** The text that a customer signs: in English, unless the form of a translation is given. */
export function targetSummary(details: Details, profile: ProfileId, form?: string | null): string {
  return fillSummary(form ?? PROFILES[profile].summaryForm, details);
}
