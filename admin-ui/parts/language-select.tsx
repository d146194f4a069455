import { SelectControl } from '@wordpress/components';
import type { ReactElement, ReactNode } from 'react';
import { useAnswer } from '../api/use-answer';
import { sameLanguage } from '../wording/languages';
import { LoadFailure } from './states';

interface Props {
  label: string;
  /** A tag, or empty for none. */
  value: string;
  onChange: (tag: string) => void;
  /** The label of the empty choice. */
  none: string;
  help?: ReactNode;
  name?: string;
  disabled?: boolean;
  required?: boolean;
}

/** The installation's languages, each by its own name. */
export function LanguageSelect({ value, none, ...rest }: Props): ReactElement {
  const answer = useAnswer('listLanguages', {});
  const known = answer.data?.languages ?? [];
  const listed =
    known.find(({ tag }) => tag === value) ?? known.find(({ tag }) => sameLanguage(tag, value));
  const options = [
    { value: '', label: none },
    ...known.map(({ tag, name }) => ({ value: tag, label: name })),
    ...(value && !listed ? [{ value, label: value }] : []),
  ];
  return (
    <>
      <SelectControl {...rest} value={listed?.tag ?? value} options={options} />
      <LoadFailure answer={answer} />
    </>
  );
}
