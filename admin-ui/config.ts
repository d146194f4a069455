import { type LocaleData, setLocaleData } from '@wordpress/i18n';
import type { Capability } from '../plugin/contract/bridge';

/** It comes with the page, so that a screen can ask for its content at once. */
interface User {
  name: string;
  capabilities: Capability[];
}

interface WordPressConfig {
  mode: 'wordpress';
  restRoot: string;
  user: User;
  nonce: string;
  nonceUrl: string;
  connectionUrl: string | null;
  connected: boolean;
  locale: string;
  localeData: LocaleData<'ct-scan'> | null;
}

interface StandaloneConfig {
  mode: 'standalone';
  restRoot: string;
  user: User;
  signOutUrl: string;
  /** Absent for English, whose dates then follow the browser. */
  locale?: string;
  localeData: LocaleData<'ct-scan'> | null;
}

const element = document.getElementById('ct-scan-admin');
if (!element?.dataset.config) throw new Error('The page has no #ct-scan-admin with a data-config.');

export const mountPoint = element;
export const config = JSON.parse(element.dataset.config) as WordPressConfig | StandaloneConfig;

if (config.localeData) setLocaleData(config.localeData, 'ct-scan');

/** For Intl. WordPress has variants such as `de_DE_formal` and `pt_PT_ao90`, which Intl refuses. */
export const locale = /^[a-z]{2,3}(-[A-Z]{2})?/.exec(config.locale?.replace('_', '-') ?? '')?.[0];
