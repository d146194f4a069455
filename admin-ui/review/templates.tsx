import { Button, TextControl } from '@wordpress/components';
import { useRef, useState } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { FindingText } from '../../plugin/contract/review';
import { call } from '../api/client';
import { useAnswer } from '../api/use-answer';
import { useTask } from '../api/use-task';
import { Badge } from '../parts/badge';
import { Dialog, FormDialog } from '../parts/dialog';
import { Banner, Empty, FailureBanner, Loaded, LoadFailure } from '../parts/states';
import { useToast } from '../shell/toasts';
import { SEVERITY_LABELS } from '../wording/labels';

export function TemplatesDialog({
  onChoose,
  onClose,
}: {
  onChoose: (text: FindingText) => Promise<void>;
  onClose: () => void;
}): ReactElement {
  const templates = useAnswer('listTemplates', {});
  const task = useTask();
  const [search, setSearch] = useState('');
  const [doomed, setDoomed] = useState<number>();
  const fits = ({ title }: FindingText): boolean =>
    title.toLowerCase().includes(search.trim().toLowerCase());
  const searchField = useRef<HTMLInputElement>(null);

  function remove(id: number): void {
    // The button is about to go, and would take the focus out of the dialog.
    searchField.current?.focus();
    task.run(() => call('deleteTemplate', { id }).then(templates.reload));
  }

  return (
    <Dialog title={__('Templates', 'ct-scan')} onClose={onClose}>
      <div className="ct-stack">
        <TextControl
          ref={searchField}
          type="search"
          label={__('Find by title', 'ct-scan')}
          value={search}
          onChange={setSearch}
        />
        <FailureBanner failure={task.failure} />
        <Loaded answer={templates}>
          {({ items }) =>
            items.some(fits) ? (
              <ul className="ct-list ct-templates">
                {items.filter(fits).map((template) => (
                  <li key={template.id}>
                    <Badge {...SEVERITY_LABELS[template.severity]} />
                    <Button
                      variant="link"
                      onClick={() => task.run(() => onChoose(template).then(onClose))}
                    >
                      <bdi>{template.title}</bdi>
                    </Button>
                    <Button
                      variant={doomed === template.id ? 'primary' : 'tertiary'}
                      size="compact"
                      isDestructive
                      /* translators: %s: a template's title. */
                      description={sprintf(__('The template “%s”', 'ct-scan'), template.title)}
                      onClick={() => (doomed === template.id ? remove : setDoomed)(template.id)}
                    >
                      {doomed === template.id
                        ? __('Delete for everyone', 'ct-scan')
                        : __('Delete', 'ct-scan')}
                    </Button>
                  </li>
                ))}
              </ul>
            ) : (
              <Empty title={__('No templates found', 'ct-scan')}>
                <p>{__('“Save as template” on a finding makes one.', 'ct-scan')}</p>
              </Empty>
            )
          }
        </Loaded>
      </div>
    </Dialog>
  );
}

export function SaveTemplateDialog({
  finding,
  onClose,
}: {
  finding: FindingText;
  onClose: () => void;
}): ReactElement {
  const toast = useToast();
  const [title, setTitle] = useState(finding.title);
  const templates = useAnswer('listTemplates', {});
  const isTaken = templates.data?.items.some((each) => each.title === title.trim());

  async function save(): Promise<void> {
    const { severity, evidence, why, fix, fixer } = finding;
    await call('saveTemplate', { title, severity, evidence, why, fix, fixer });
    toast(__('The template was saved.', 'ct-scan'));
  }

  return (
    <FormDialog
      title={__('Save as template', 'ct-scan')}
      submitLabel={__('Save template', 'ct-scan')}
      onSubmit={save}
      onClose={onClose}
    >
      <TextControl
        label={__('Title', 'ct-scan')}
        help={__(
          'Every reviewer can use it, for any customer. It keeps the finding’s texts, but not its images or date.',
          'ct-scan',
        )}
        required
        value={title}
        onChange={setTitle}
      />
      <LoadFailure answer={templates} />
      <div role="status">
        {isTaken && (
          <Banner tone="warning">
            {__('This replaces the template of the same title.', 'ct-scan')}
          </Banner>
        )}
      </div>
    </FormDialog>
  );
}
