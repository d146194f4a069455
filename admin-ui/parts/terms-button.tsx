import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { useAnswer } from '../api/use-answer';
import { Dialog } from './dialog';
import { Verbatim } from './layout';
import { Loaded } from './states';
import { languageName } from '../wording/languages';

/** Opens the exact text that has this digest. */
export function TermsButton({
  version,
  sha256,
  language,
}: {
  version: string;
  sha256: string;
  /** With it, the button is named after the language. */
  language?: string;
}): ReactElement {
  const [isOpen, setOpen] = useState(false);
  /* translators: %s: the name of a version. */
  const title = sprintf(__('Terms %s', 'ct-scan'), version);
  return (
    <>
      <Button
        variant="link"
        aria-label={language ? undefined : title}
        onClick={() => setOpen(true)}
      >
        {language ? languageName(language) : version}
      </Button>
      {isOpen && (
        <Dialog title={title} size="large" onClose={() => setOpen(false)}>
          <TermsText sha256={sha256} />
        </Dialog>
      )}
    </>
  );
}

function TermsText({ sha256 }: { sha256: string }): ReactElement {
  return (
    <Loaded answer={useAnswer('showTerms', { sha256 })}>
      {({ text }) => <Verbatim>{text}</Verbatim>}
    </Loaded>
  );
}
