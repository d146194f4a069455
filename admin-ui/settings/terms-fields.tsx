import { TextareaControl, TextControl } from '@wordpress/components';
import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { useDraft } from '../parts/use-draft';

interface TypedTerms {
  terms: { version: string; text: string };
  fields: ReactElement;
  setText: (text: string) => void;
  clear: () => void;
}

/** A new version of the agency's own terms. What is typed outlasts the dialog that holds it. */
export function useTypedTerms(): TypedTerms {
  const [version, setVersion] = useDraft('terms version');
  const [text, setText] = useDraft('terms text');
  const fields = (
    <>
      <TextControl
        label={__('Version', 'ct-scan')}
        help={__('A short name, such as 2027-03-01-r1.', 'ct-scan')}
        required
        value={version}
        onChange={setVersion}
      />
      <TextareaControl
        label={__('Text', 'ct-scan')}
        rows={14}
        required
        value={text}
        onChange={setText}
      />
    </>
  );
  function clear(): void {
    setVersion('');
    setText('');
  }
  return { terms: { version, text }, fields, setText, clear };
}
