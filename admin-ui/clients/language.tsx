import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __ } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { call } from '../api/client';
import { FormDialog } from '../parts/dialog';
import { LanguageSelect } from '../parts/language-select';
import { may } from '../shell/session';
import { languageName } from '../wording/languages';

interface Props {
  email: string;
  language: string | null;
  onChange: () => void;
}

export function ClientLanguage({ email, language, onChange }: Props): ReactElement {
  const mayChange = may('setClientLanguage');
  /** Undefined while the dialog is closed. */
  const [chosen, setChosen] = useState<string>();
  const title = __('Change the language', 'ct-scan');

  async function save(): Promise<void> {
    await call('setClientLanguage', { email, language: chosen ?? '' });
    onChange();
  }

  return (
    <span className="ct-row">
      {language ? languageName(language) : __('Not set', 'ct-scan')}
      {mayChange && (
        <Button variant="link" onClick={() => setChosen(language ?? '')}>
          {title}
        </Button>
      )}
      {chosen !== undefined && (
        <FormDialog
          title={title}
          submitLabel={__('Save changes', 'ct-scan')}
          onSubmit={save}
          onClose={() => setChosen(undefined)}
        >
          <LanguageSelect
            label={__('Language', 'ct-scan')}
            help={__(
              'For this client’s pages, mail and later reports. What they signed stays as it is.',
              'ct-scan',
            )}
            none={__('Choose…', 'ct-scan')}
            required
            value={chosen}
            onChange={setChosen}
          />
        </FormDialog>
      )}
    </span>
  );
}
