import { PROFILE_IDS, type ProfileId } from '../../../plugin/contract/profiles';
import { OperatorError } from '../../../runtime/errors';
import { output, type OutputOptions, table } from '../../../runtime/terminal';
import { readTextFile } from '../../../runtime/text-file';
import { switchProfile } from '../../authorization/intake/offer';
import { servedVersion } from '../../authorization/intake/terms';
import { listToMove } from '../../authorization/invitations/move';
import type { Context } from '../../platform/context';
import { withContext } from './context';

interface TermsOptions {
  shippedTerms?: boolean;
  terms?: string;
  termsVersion?: string;
  termsLanguage?: string;
}

export function show(options: OutputOptions): Promise<void> {
  return withContext((ctx) => describe(ctx, options));
}

export function change(profile: ProfileId, options: OutputOptions & TermsOptions): Promise<void> {
  const { shippedTerms, terms: file, termsVersion: version, termsLanguage: language } = options;
  if ((file === undefined) !== (version === undefined))
    throw new OperatorError('--terms and --terms-version go together.');
  const own =
    file && version ? { version, language, text: readTextFile(file, '--terms') } : undefined;
  return withContext(async (ctx) => {
    await switchProfile(ctx, profile, shippedTerms ? 'shipped' : own);
    await describe(ctx, options);
  });
}

async function describe(ctx: Context, options: OutputOptions): Promise<void> {
  const { profile } = ctx.config;
  const [terms, behind] = [servedVersion(ctx), (await listToMove(ctx)).rows.length];
  const broadest = PROFILE_IDS.at(-1);
  output(options, { profile, terms_version: terms, sites_to_move: behind }, () =>
    [
      table([
        ['New signatures are for', profile],
        ['Terms', terms],
      ]),
      profile !== broadest && `To check more, run "ct-scan profile switch ${broadest}".`,
      behind > 0 &&
        `Sites with regular checks under an earlier profile: ${behind}. "ct-scan profile invite" asks their owners to move.`,
    ]
      .filter(Boolean)
      .join('\n\n'),
  );
}
