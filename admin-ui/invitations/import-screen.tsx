import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import { saveAs } from '../api/client';
import { FREQUENCIES, INVITATION, SERIES_LIMITS } from '../api/contract-values';
import { ChooseButton, useDrop } from '../files/choosing';
import { InlineSelect } from '../parts/inline-select';
import { Panel, ScreenHeader } from '../parts/layout';
import { ButtonLink } from '../parts/link';
import { Empty, LoadFailure, Loading } from '../parts/states';
import { may } from '../shell/session';
import { formatNumber, formatSize } from '../wording/format';
import { FREQUENCY_LABELS } from '../wording/labels';
import { monthsLabel } from './labels';
import { Preview } from './preview';
import { type Terms, useImport } from './use-import';

const EXAMPLE = `website,email,name,language,frequency,months
bakery.example.com,ada@example.com,Ada Example,English,weekly,12
shop.example.com,ada@example.com,Ada Example,English,daily,12
`;

const MONTHS = Array.from({ length: SERIES_LIMITS.maxMonths }, (_, index) => index + 1);

export function ImportScreen(): ReactElement {
  return (
    <>
      <ScreenHeader
        title={__('Import clients', 'ct-scan')}
        detail={__(
          'Each client gets one invitation for all their sites. Nothing is scanned before they sign and prove control.',
          'ct-scan',
        )}
      >
        <ButtonLink variant="secondary" to={{ view: 'clients' }}>
          {__('See clients', 'ct-scan')}
        </ButtonLink>
      </ScreenHeader>
      {may('previewImport') ? (
        <Import />
      ) : (
        <Empty title={__('Only someone who may manage ct-scan can do this', 'ct-scan')} />
      )}
    </>
  );
}

function Import(): ReactElement {
  const [file, setFile] = useState<File>();
  const [terms, setTerms] = useState<Terms>({
    frequency: INVITATION.defaultFrequency,
    months: INVITATION.defaultMonths,
  });
  const preview = useImport(file, terms);
  // The choice stays while another sheet is read, and if that one is refused.
  const [sheets, setSheets] = useState<string[]>([]);
  const choices = preview.data?.sheets?.choices;
  if (choices && choices !== sheets) setSheets(choices);
  return (
    <>
      <Panel title={__('Your list', 'ct-scan')}>
        <p>
          {__(
            'An Excel workbook (.xlsx) or a CSV file, with a row for each site. It needs the columns “website” and “email”, and may have “name”, “language”, “frequency” and “months”.',
            'ct-scan',
          )}{' '}
          <Button
            variant="link"
            onClick={() => saveAs(new Blob([EXAMPLE], { type: 'text/csv' }), 'clients.csv')}
          >
            {__('Download an example', 'ct-scan')}
          </Button>
        </p>
        <FilePicker
          file={file}
          onChange={(chosen) => {
            setFile(chosen);
            setTerms({ ...terms, sheet: undefined });
            setSheets([]);
          }}
        />
        <div className="ct-row">
          {sheets.length > 1 && (
            <InlineSelect
              label={__('Sheet', 'ct-scan')}
              options={sheets.map((name) => [name, name])}
              value={terms.sheet ?? sheets[0]}
              onChange={(sheet) => setTerms({ ...terms, sheet })}
            />
          )}
          <InlineSelect
            label={__('Unless a row says otherwise, check', 'ct-scan')}
            options={FREQUENCIES.map((frequency) => [frequency, FREQUENCY_LABELS[frequency]])}
            value={terms.frequency}
            onChange={(frequency = terms.frequency) => setTerms({ ...terms, frequency })}
          />
          <InlineSelect
            label={__('Length', 'ct-scan')}
            options={MONTHS.map((months) => [String(months), monthsLabel(months)])}
            value={String(terms.months)}
            onChange={(months) => setTerms({ ...terms, months: Number(months) })}
          />
        </div>
      </Panel>
      <LoadFailure answer={preview} />
      {preview.data ? (
        <Preview preview={preview.data} send={preview.send} onFailure={preview.reload} />
      ) : (
        file && !preview.failure && <Loading />
      )}
    </>
  );
}

function FilePicker({
  file,
  onChange,
}: {
  file: File | undefined;
  onChange: (file: File) => void;
}): ReactElement {
  const drop = useDrop(take);
  function take(files: FileList | null): void {
    if (files?.[0]) onChange(files[0]);
  }
  return (
    <div className={drop.boxClass} {...drop.target}>
      <div className="ct-row">
        <ChooseButton
          label={file ? __('Choose again', 'ct-scan') : __('Choose a file', 'ct-scan')}
          accept=".xlsx,.csv,.tsv,.txt,text/csv"
          take={take}
        />
        {file ? (
          <bdi>{file.name}</bdi>
        ) : (
          <span className="ct-muted">
            {sprintf(
              /* translators: 1: a number of rows, 2: a size, such as 5 MB. */
              __('Or drop it here: up to %1$s rows and %2$s.', 'ct-scan'),
              formatNumber(INVITATION.maxRows),
              formatSize(INVITATION.maxFileBytes),
            )}
          </span>
        )}
      </div>
    </div>
  );
}
