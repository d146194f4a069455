import { Button } from '@wordpress/components';
import { Fragment, useRef } from '@wordpress/element';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { EditableSetting } from '../../plugin/contract/admin-routes';
import { call } from '../api/client';
import type { Answer } from '../api/use-answer';
import { useFormDraft } from '../api/use-form-draft';
import { useTask } from '../api/use-task';
import { Panel } from '../parts/layout';
import { Banner, FailureBanner } from '../parts/states';
import { useDraft } from '../parts/use-draft';
import { may } from '../shell/session';
import { useToast } from '../shell/toasts';
import { SettingControl } from './control';
import { FIELDS, type Settings, textOf, valueOf } from './fields';
import { Logo } from './logo';

const GROUPS = [
  ['organization', __('Organisation', 'ct-scan')],
  ['quotas', __('Quotas', 'ct-scan')],
  ['review', __('Review', 'ct-scan')],
  ['digest', __('Digest of your sites', 'ct-scan')],
] as const;

export function SettingsForm({
  settings,
  answer,
}: {
  settings: Settings;
  answer: Answer<Settings>;
}): ReactElement {
  const toast = useToast();
  const mayChange = may('saveSettings');
  const form = useRef<HTMLFormElement>(null);
  // The service may be of an earlier release than the plugin, and have fewer settings.
  const names = (Object.keys(FIELDS) as EditableSetting[]).filter(
    (name) => name in settings.values,
  );
  const inGroup = (group: string): EditableSetting[] =>
    names.filter((name) => FIELDS[name].group === group);

  // Only what was edited is kept and sent, so another admin's changes to other fields survive.
  const [draft, setDraft] = useDraft('settings');
  const edits = new URLSearchParams(draft);
  const saved = (name: EditableSetting): string => textOf(settings.values[name]);
  const isEditable = (name: EditableSetting): boolean =>
    mayChange && !settings.locked.includes(name);
  const shown = (name: EditableSetting): string =>
    (isEditable(name) ? edits.get(name) : null) ?? saved(name);
  const changed = names.filter((name) => shown(name) !== saved(name));
  const logo = useFormDraft(mayChange ? 'logo' : undefined);
  const hasNewLogo = logo.data?.dirty === true || logo.isUploading;
  const isChanged = changed.length > 0 || hasNewLogo;

  function edit(name: EditableSetting, text: string): void {
    if (text === saved(name)) edits.delete(name);
    else edits.set(name, text);
    setDraft(edits.toString());
  }

  const saving = useTask(({ code, field }) => {
    if (code === 'stale') answer.reload();
    form.current?.querySelector<HTMLElement>(`[name="${CSS.escape(field ?? '')}"]`)?.focus();
  });
  async function save(): Promise<void> {
    const values = Object.fromEntries(changed.map((name) => [name, valueOf(name, shown(name))]));
    const send = (key?: string): Promise<Settings> =>
      call('saveSettings', { revision: settings.revision, values, draft: key });
    // In its turn, so an upload that is still under way is waited for.
    answer.replace(await (hasNewLogo ? logo.end(send) : send()));
    setDraft('');
    toast(__('The settings were saved.', 'ct-scan'));
  }

  function discard(): void {
    setDraft('');
    saving.forgetFailure();
    if (hasNewLogo) saving.run(logo.discard);
  }

  const faulty = changed.find((name) => name === saving.failure?.field);
  const wasStale = saving.failure?.code === 'stale';

  function helpFor(name: EditableSetting): ReactElement | string {
    if (name === faulty)
      return (
        <span className="ct-field-error" role="alert">
          {saving.failure?.message.replace(name, FIELDS[name].label)}
        </span>
      );
    if (settings.locked.includes(name))
      return __('Fixed in the service’s config.json or environment.', 'ct-scan');
    if (!changed.includes(name) || !saved(name)) return FIELDS[name].help;
    /* translators: %s: a setting's value. */
    return `${FIELDS[name].help} ${sprintf(__('Saved value: %s', 'ct-scan'), saved(name))}`;
  }

  return (
    <form
      ref={form}
      className="ct-stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (isChanged) saving.run(save);
      }}
    >
      {GROUPS.filter(([group]) => inGroup(group).length > 0).map(([group, title]) => (
        <Fragment key={group}>
          <Panel title={title}>
            <div className="ct-fields">
              {inGroup(group).map((name) => (
                <SettingControl
                  key={name}
                  name={name}
                  help={helpFor(name)}
                  readOnly={!isEditable(name) || saving.busy}
                  aria-invalid={name === faulty}
                  saved={saved(name)}
                  value={shown(name)}
                  onChange={(text) => edit(name, text)}
                />
              ))}
            </div>
          </Panel>
          {group === 'organization' && (
            <Logo logo={settings.logo} draft={mayChange ? logo : undefined} />
          )}
        </Fragment>
      ))}
      {mayChange && (
        <div className={isChanged ? 'ct-save-bar is-due' : 'ct-save-bar'}>
          {isChanged && wasStale && (
            <Banner tone="bad">
              {__(
                'Someone else saved the settings meanwhile, so yours were not saved. Theirs are shown now, with your edits kept. Check them and save again.',
                'ct-scan',
              )}
            </Banner>
          )}
          {isChanged && !wasStale && !faulty && <FailureBanner failure={saving.failure} />}
          <div className="ct-row">
            <Button
              type="submit"
              variant="primary"
              isBusy={saving.busy}
              disabled={!isChanged}
              accessibleWhenDisabled
            >
              {__('Save changes', 'ct-scan')}
            </Button>
            {isChanged && (
              <Button variant="tertiary" onClick={discard}>
                {__('Discard changes', 'ct-scan')}
              </Button>
            )}
          </div>
        </div>
      )}
    </form>
  );
}
