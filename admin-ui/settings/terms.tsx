import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { AdminAnswer } from '../../plugin/contract/admin-routes';
import { call } from '../api/client';
import { useAnswer } from '../api/use-answer';
import { useTask } from '../api/use-task';
import { Badge } from '../parts/badge';
import { FormDialog, type FormDialogProps } from '../parts/dialog';
import { Panel } from '../parts/layout';
import { FailureBanner, Loaded, LoadFailure } from '../parts/states';
import { TermsButton } from '../parts/terms-button';
import { Time } from '../parts/time';
import { may } from '../shell/session';
import { useToast } from '../shell/toasts';
import { TextFields, type TypedText, useTypedTerms } from './terms-fields';
import { locale } from '../config';
import { useDraft } from '../parts/use-draft';
import { languageName } from '../wording/languages';

type TermsList = AdminAnswer<'listTerms'>;

export function Terms(): ReactElement {
  const answer = useAnswer('listTerms', {});
  const mayPublish = may('publishTerms');
  const [isPublishing, setPublishing] = useState(false);
  const [isAdding, setAdding] = useState(false);
  return (
    <Panel title={__('Terms', 'ct-scan')}>
      <p className="ct-muted">
        {__(
          'A published version never changes, and each request keeps the one that was signed.',
          'ct-scan',
        )}
      </p>
      <Loaded answer={answer}>
        {({ versions, locked, is_own }) => (
          <>
            <ul className="ct-list">
              {versions.map(({ version, sha256, published_at, served, texts }) => (
                <li key={version}>
                  <div className="ct-row is-spread">
                    <TermsButton version={version} sha256={sha256} />
                    {served && <Badge label={__('In use', 'ct-scan')} tone="good" />}
                  </div>
                  <div className="ct-row">
                    {texts.map((text) => (
                      <TermsButton key={text.language} version={version} {...text} />
                    ))}
                  </div>
                  <div className="ct-muted">
                    <Time at={published_at} />
                  </div>
                </li>
              ))}
            </ul>
            {locked && (
              <p className="ct-muted">
                {__(
                  'The version in use is fixed in the service’s config.json or environment.',
                  'ct-scan',
                )}
              </p>
            )}
            <Unoffered key={JSON.stringify(versions)} />
            {mayPublish && (
              <div className="ct-row">
                {!locked && (
                  <Button variant="secondary" onClick={() => setPublishing(true)}>
                    {__('New version', 'ct-scan')}
                  </Button>
                )}
                {is_own && (
                  <Button variant="secondary" onClick={() => setAdding(true)}>
                    {__('Add a language', 'ct-scan')}
                  </Button>
                )}
              </div>
            )}
            {isAdding && (
              <AddLanguageDialog onAdded={answer.replace} onClose={() => setAdding(false)} />
            )}
            {isPublishing && (
              <NewVersionDialog
                current={versions.find(({ served }) => served)?.texts}
                onPublished={answer.replace}
                onClose={() => setPublishing(false)}
              />
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Unoffered(): ReactElement {
  const answer = useAnswer('listLanguages', {});
  const names = (answer.data?.languages ?? [])
    .filter(({ is_offered }) => !is_offered)
    .map(({ tag }) => languageName(tag));
  if (names.length === 0) return <LoadFailure answer={answer} />;
  /* translators: %s: a list of languages. */
  const text = __('Not offered for signing, because a text is missing: %s.', 'ct-scan');
  return <p className="ct-muted">{sprintf(text, new Intl.ListFormat(locale).format(names))}</p>;
}

function PublishingDialog({
  children,
  ...dialog
}: Omit<FormDialogProps, 'size' | 'submitLabel'>): ReactElement {
  return (
    <FormDialog {...dialog} size="large" submitLabel={__('Publish', 'ct-scan')}>
      <p>
        {__(
          'Customers sign this text from the moment you publish it. It can never be edited or removed.',
          'ct-scan',
        )}
      </p>
      {children}
    </FormDialog>
  );
}

interface AddLanguageProps {
  onAdded: (terms: TermsList) => void;
  onClose: () => void;
}

function AddLanguageDialog({ onAdded, onClose }: AddLanguageProps): ReactElement {
  const toast = useToast();
  const [language, setLanguage] = useDraft('added terms language');
  const [text, setText] = useDraft('added terms text');
  function edit(typed: TypedText): void {
    setLanguage(typed.language);
    setText(typed.text);
  }

  async function add(): Promise<void> {
    onAdded(await call('addTermsText', { language, text }));
    edit({ language: '', text: '' });
    toast(__('The terms are now offered in that language too.', 'ct-scan'));
  }

  return (
    <PublishingDialog
      title={__('Add a language to the terms in use', 'ct-scan')}
      onSubmit={add}
      onClose={onClose}
    >
      <TextFields typed={{ language, text }} onChange={edit} />
    </PublishingDialog>
  );
}

interface NewVersionProps {
  /** The texts in use. */
  current: { language: string; sha256: string }[] | undefined;
  onPublished: (terms: TermsList) => void;
  onClose: () => void;
}

function NewVersionDialog({ current, onPublished, onClose }: NewVersionProps): ReactElement {
  const toast = useToast();
  const { terms, fields, setTexts, clear } = useTypedTerms();
  const copying = useTask();

  async function copy(): Promise<void> {
    const texts = (current ?? []).map(async ({ language, sha256 }) => ({
      language,
      text: (await call('showTerms', { sha256 })).text,
    }));
    setTexts(await Promise.all(texts));
  }

  async function publish(): Promise<void> {
    onPublished(await call('publishTerms', terms));
    clear();
    toast(__('The new terms are published and in use.', 'ct-scan'));
  }

  return (
    <PublishingDialog
      title={__('Publish new terms', 'ct-scan')}
      onSubmit={publish}
      onClose={onClose}
    >
      {fields}
      {current && !terms.text && (
        <div>
          <Button variant="link" onClick={() => copying.run(copy)}>
            {__('Start from the terms in use', 'ct-scan')}
          </Button>
        </div>
      )}
      <FailureBanner failure={copying.failure} />
    </PublishingDialog>
  );
}
