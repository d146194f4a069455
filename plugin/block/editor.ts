import type {
  ComponentType,
  createElement,
  Fragment,
  PropsWithChildren,
  ReactElement,
  useEffect,
  useState,
} from 'react';
import metadata from './block.json';

interface Attributes {
  /** Empty for the page's own. */
  language: string;
}

interface EditProps {
  attributes: Attributes;
  setAttributes: (changes: Attributes) => void;
}

/** The editor's own copies of these packages, so that the block fits whichever WordPress runs it. */
declare const wp: {
  apiFetch: <Answer>(options: { path: string }) => Promise<Answer>;
  blockEditor: {
    InspectorControls: ComponentType<PropsWithChildren>;
    useBlockProps: () => Record<string, unknown>;
  };
  blocks: { registerBlockType: (name: string, settings: Record<string, unknown>) => void };
  components: {
    Disabled: ComponentType<PropsWithChildren>;
    PanelBody: ComponentType<PropsWithChildren>;
    SelectControl: ComponentType<Record<string, unknown>>;
  };
  element: {
    createElement: typeof createElement;
    Fragment: typeof Fragment;
    useEffect: typeof useEffect;
    useState: typeof useState;
  };
  i18n: { __: (text: string, domain: 'ct-scan') => string };
  serverSideRender: ComponentType<{ block: string; attributes: Attributes }>;
};

const { __ } = wp.i18n;
const element = wp.element.createElement;

function LanguageControl({ attributes: { language }, setAttributes }: EditProps): ReactElement {
  const [known, setKnown] = wp.element.useState<{ tag: string; name: string }[]>([]);
  wp.element.useEffect(() => {
    // If the service is down, the preview says so.
    wp.apiFetch<typeof known>({ path: '/ct-scan/v1/form-languages' }).then(
      setKnown,
      () => undefined,
    );
  }, []);
  const isListed = language === '' || known.some(({ tag }) => tag === language);
  return element(wp.components.SelectControl, {
    label: __('Language', 'ct-scan'),
    help: __('Visitors can change it from the second step on.', 'ct-scan'),
    value: language,
    options: [
      { value: '', label: __('Same as the page', 'ct-scan') },
      ...known.map(({ tag, name }) => ({ value: tag, label: name })),
      ...(isListed ? [] : [{ value: language, label: language }]),
    ],
    onChange: (chosen: string) => setAttributes({ language: chosen }),
  });
}

/** The preview gets only the language: the editor's wrapper already shows the colours and spacing. */
function Edit(props: EditProps): ReactElement {
  const attributes = { language: props.attributes.language };
  const preview = element(wp.serverSideRender, { block: metadata.name, attributes });
  const panel = element(wp.components.PanelBody, null, element(LanguageControl, props));
  return element(
    wp.element.Fragment,
    null,
    element(wp.blockEditor.InspectorControls, null, panel),
    element('div', wp.blockEditor.useBlockProps(), element(wp.components.Disabled, null, preview)),
  );
}

wp.blocks.registerBlockType(metadata.name, {
  apiVersion: metadata.apiVersion,
  title: __('Website check form', 'ct-scan'),
  description: __('Lets visitors request a security check of their own website.', 'ct-scan'),
  keywords: [__('scan', 'ct-scan'), __('security', 'ct-scan'), 'ct-scan'],
  example: {},
  edit: Edit,
  save: () => null,
});
