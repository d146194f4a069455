import { useEffect, useState } from '@wordpress/element';
import { config } from '../config';

const PREFIX = `ct-scan ${config.restRoot} `;

/** The texts that closing the tab would lose, and that the person has not walked away from. */
const atRisk = new Set<string>();

window.addEventListener('beforeunload', (event) => {
  if (atRisk.size > 0) event.preventDefault();
});

/**
 * Typed text that outlives a closed dialog, a reload and a new sign-in, for as long as the tab.
 * Closing the tab asks first while the text is on the screen, or with `isPromised` until it is cleared.
 */
export function useDraft(
  name: string,
  { isPromised = false } = {},
): [string, (text: string) => void] {
  const [text, setText] = useState(() => read(name));
  useEffect(() => {
    if (read(name)) atRisk.add(name);
    return () => {
      if (!isPromised) atRisk.delete(name);
    };
  }, [name, isPromised]);

  function change(next: string): void {
    setText(next);
    write(name, next);
  }
  return [text, change];
}

/** For a request whose data is gone. The names are those that its forms use. */
export function forgetDrafts(id: number, forms: ('review' | 'authority' | 'purpose')[]): void {
  for (const form of forms) write(`${form} ${id}`, '');
}

function read(name: string): string {
  try {
    return sessionStorage.getItem(PREFIX + name) ?? '';
  } catch {
    return '';
  }
}

function write(name: string, text: string): void {
  if (text) atRisk.add(name);
  else atRisk.delete(name);
  try {
    if (text) sessionStorage.setItem(PREFIX + name, text);
    else sessionStorage.removeItem(PREFIX + name);
  } catch {
    // Storage is full or forbidden. The text is still on the screen.
  }
}
