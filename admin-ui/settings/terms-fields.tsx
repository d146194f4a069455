import { Button, CheckboxControl, TextareaControl, TextControl } from '@wordpress/components';
import { Fragment, useState } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { LanguageSelect } from '../parts/language-select';
import { useDraft } from '../parts/use-draft';

export interface TypedText {
  language: string;
  text: string;
}

interface TypedTerms {
  terms: {
    version: string;
    text: string;
    language?: string;
    translations?: TypedText[];
    in_step: boolean;
  };
  fields: ReactElement;
  /** The first is the main text. */
  setTexts: (texts: TypedText[]) => void;
  clear: () => void;
}

/** A new version of the agency's own terms. What is typed outlasts the dialog that holds it. */
export function useTypedTerms(): TypedTerms {
  const [version, setVersion] = useDraft('terms version');
  const [text, setText] = useDraft('terms text');
  const [language, setLanguage] = useDraft('terms language');
  const [others, setOthers] = useDraft('terms translations');
  const [isInStep, setInStep] = useState(false);
  const translations = JSON.parse(others || '[]') as TypedText[];
  const setTranslations = (next: TypedText[]): void =>
    setOthers(next.length > 0 ? JSON.stringify(next) : '');

  const fields = (
    <>
      <TextControl
        label={__('Version', 'ct-scan')}
        help={__('A short name, such as 2027-03-01-r1.', 'ct-scan')}
        required
        value={version}
        onChange={setVersion}
      />
      <TextFields
        typed={{ language, text }}
        onChange={(typed) => {
          setLanguage(typed.language);
          setText(typed.text);
        }}
      />
      {translations.map((each, index) => (
        <Fragment key={index}>
          <TextFields
            typed={each}
            onChange={(typed) =>
              setTranslations(translations.map((old) => (old === each ? typed : old)))
            }
          />
          <div>
            <Button
              variant="link"
              isDestructive
              onClick={() => setTranslations(translations.filter((old) => old !== each))}
            >
              {__('Remove this language', 'ct-scan')}
            </Button>
          </div>
        </Fragment>
      ))}
      <p className="ct-muted">
        {__(
          'Customers can sign only in a language that has a text. Keep all the texts in step.',
          'ct-scan',
        )}{' '}
        <Button
          variant="link"
          onClick={() => setTranslations([...translations, { language: '', text: '' }])}
        >
          {__('Add a language', 'ct-scan')}
        </Button>
      </p>
      {translations.length > 0 && (
        <CheckboxControl
          label={__('The texts that I did not change still say the same', 'ct-scan')}
          checked={isInStep}
          onChange={setInStep}
        />
      )}
    </>
  );
  function setTexts([first, ...rest]: TypedText[]): void {
    setLanguage(first?.language ?? '');
    setText(first?.text ?? '');
    setTranslations(rest);
  }
  function clear(): void {
    setVersion('');
    setInStep(false);
    setTexts([]);
  }
  return {
    terms: { version, text, language, translations, in_step: isInStep },
    fields,
    setTexts,
    clear,
  };
}

export function TextFields({
  typed,
  onChange,
}: {
  typed: TypedText;
  onChange: (typed: TypedText) => void;
}): ReactElement {
  return (
    <>
      <LanguageSelect
        label={__('Language', 'ct-scan')}
        none={__('Choose…', 'ct-scan')}
        required
        value={typed.language}
        onChange={(language) => onChange({ ...typed, language })}
      />
      <TextareaControl
        label={__('Text', 'ct-scan')}
        rows={12}
        dir="auto"
        required
        value={typed.text}
        onChange={(text) => onChange({ ...typed, text })}
      />
    </>
  );
}
