import { CheckboxControl, SelectControl, TextControl } from '@wordpress/components';
import { __ } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type { EditableSetting } from '../../plugin/contract/admin-routes';
import { LanguageSelect } from '../parts/language-select';
import { TimeOfDayPicker } from '../parts/pickers';
import { FIELDS } from './fields';

interface Props {
  name: EditableSetting;
  help: ReactNode;
  readOnly: boolean;
  'aria-invalid': boolean;
  saved: string;
  value: string;
  onChange: (text: string) => void;
}

/** The control that suits a setting's type. Each holds its value as text. */
export function SettingControl({ readOnly, saved, ...rest }: Props): ReactElement {
  const { type, label, choices = {} } = FIELDS[rest.name];
  const field = { ...rest, label };
  switch (type) {
    case 'flag': {
      const { value, onChange, ...box } = field;
      return (
        <CheckboxControl
          {...box}
          readOnly={readOnly}
          disabled={readOnly}
          checked={value === 'true'}
          onChange={(checked) => onChange(String(checked))}
        />
      );
    }
    case 'choice': {
      const options = Object.entries(choices).map(([value, text]) => ({ value, label: text }));
      return <SelectControl {...field} disabled={readOnly} options={options} />;
    }
    case 'language': {
      const none = __('That of WordPress, or English', 'ct-scan');
      return <LanguageSelect {...field} disabled={readOnly} none={none} />;
    }
    case 'time':
      return (
        <TimeOfDayPicker {...field} readOnly={readOnly} usual={saved === 'off' ? '03:00' : saved} />
      );
    default:
      return (
        <TextControl
          {...field}
          readOnly={readOnly}
          className={type === 'number' ? undefined : 'is-wide'}
          type={type === 'list' ? 'text' : type}
          required={type === 'number'}
        />
      );
  }
}
