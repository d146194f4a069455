import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PROFILES } from '../../../plugin/contract/profiles';
import { homePath } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { output, type OutputOptions, table } from '../../../runtime/terminal';
import { readTextFile } from '../../../runtime/text-file';
import { addTranslation, hasOwnTerms, publishAndServe } from '../../authorization/intake/offer';
import { publishTerms, servedVersion, shippedTerms } from '../../authorization/intake/terms';
import { summaryFileName, termsFileName } from '../../authorization/intake/translations';
import type { Context } from '../../platform/context';
import { isEnglish, tagOf } from '../../platform/language/tags';
import { OWN_LANGUAGES } from '../../platform/language/translations';
import { listLanguages } from '../admin/terms';
import { withContext } from './context';
import { termsVersions } from '../../platform/tables/intake';

/** Until it is taken off a file's name, the English in that file is offered to nobody. */
const UNFINISHED = '.todo';

interface PublishOptions extends OutputOptions {
  language?: string;
  inStep?: boolean;
  translation?: [language: string, file: string][];
}

export function show(options: OutputOptions): Promise<void> {
  return thenDescribe(options, () => Promise.resolve());
}

export function publish(version: string, file: string, options: PublishOptions): Promise<void> {
  const { language, translation = [] } = options;
  const text = readTextFile(file, 'Terms');
  const translations = translation.map(([tag, path]) => ({
    language: tag,
    text: readTextFile(path, '--translation'),
  }));
  return thenDescribe(options, (ctx) =>
    publishAndServe(ctx, { version, text, language, translations, in_step: options.inStep }),
  );
}

export function add(language: string, file: string, options: OutputOptions): Promise<void> {
  const text = readTextFile(file, 'Terms');
  return thenDescribe(options, (ctx) => addTranslation(ctx, { language, text }));
}

export function template(language: string, options: OutputOptions): Promise<void> {
  const tag = tagOf(language);
  if (tag === null || isEnglish(tag))
    throw new OperatorError('Name the language to translate into by its tag, such as nl or pt-BR.');
  return withContext(async (ctx) => {
    const { profile } = ctx.config;
    const folder = homePath(ctx.config, OWN_LANGUAGES, tag);
    const sources = {
      [summaryFileName(profile)]: PROFILES[profile].summaryForm,
      ...(!hasOwnTerms(ctx) && { [termsFileName(profile)]: shippedTerms(profile).text }),
    };
    await mkdir(folder, { recursive: true });
    const files: string[] = [];
    for (const [name, text] of Object.entries(sources)) {
      const [finished, unfinished] = [join(folder, name), join(folder, name + UNFINISHED)];
      const path = existsSync(finished) ? finished : unfinished;
      if (!existsSync(path)) await writeFile(path, text);
      files.push(path);
    }
    output(options, { language: tag, files }, () =>
      [
        ...files,
        '',
        `Translate each, take "${UNFINISHED}" off its name, and restart the service. Keep every line of the summary, with its [case], its {values} and its figures.`,
      ].join('\n'),
    );
  });
}

function thenDescribe(
  options: OutputOptions,
  work: (ctx: Context) => Promise<void>,
): Promise<void> {
  return withContext(async (ctx) => {
    // The service may never have been started.
    if (!hasOwnTerms(ctx)) await publishTerms(ctx, shippedTerms(ctx.config.profile));
    if (
      !(await termsVersions(ctx.db)
        .where({ version: servedVersion(ctx) })
        .first())
    )
      throw new OperatorError(
        'Start the service once: that publishes the terms that its settings name.',
      );
    await work(ctx);
    const [version, { languages }] = [servedVersion(ctx), await listLanguages(ctx)];
    const rows = languages.map(({ tag, name, has_terms, has_summary, is_offered }) => {
      const lacks = [!has_terms && 'terms', !has_summary && 'Target Summary'].filter(Boolean);
      const state = is_offered ? 'offered' : 'not offered';
      return [tag, name, lacks.length > 0 ? `${state}; no ${lacks.join(' and no ')} in it` : state];
    });
    output(
      options,
      { terms_version: version, languages },
      () => `Terms ${version}\n\n${table(rows)}`,
    );
  });
}
