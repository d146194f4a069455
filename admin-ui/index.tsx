// First, so that translations are loaded before any label is made.
import { config, mountPoint } from './config';
import { createRoot, flushSync } from '@wordpress/element';
import { App } from './shell/app';
import './styles/index.css';

if (config.mode === 'standalone') document.body.classList.add('ct-standalone');
// At once, so that the screen's requests are under way while the browser lays out the first frame.
flushSync(() => createRoot(mountPoint).render(<App />));

// Without an export the build takes this for CommonJS, and wraps each module, which is slower to start.
export {};
