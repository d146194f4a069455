import type { Request } from 'express';
import type { Context } from '../../platform/context';
import type { Language } from '../../platform/language/languages';
import { wishesOf } from '../http/wishes';

/** The WordPress user's locale or the browser's, or else the agency's language. */
export function staffLanguage({ languages }: Context, req: Request): Language {
  return languages.match(...wishesOf(req)) ?? languages.operator;
}

/** A context in which whatever is worded for the agency is in that language. Customers keep theirs. */
export function forStaff(ctx: Context, operator: Language): Context {
  const { languages } = ctx;
  return {
    ...ctx,
    languages: {
      ...languages,
      operator,
      get fallback() {
        return languages.fallback;
      },
    },
  };
}
