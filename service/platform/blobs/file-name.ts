import { ActionRefusal } from '../refusal';
import { type Phrased, phrased } from '../language/phrased';

const MAX_NAME_LENGTH = 255;

/** The name to show and to download under. It never reaches a path or a key. */
export function cleanFileName(given: string): string {
  // Systems in right-to-left languages add these marks unseen, and they can disguise an extension.
  const name = given
    .replace(/\p{Bidi_Control}/gu, '')
    .normalize('NFC')
    .trim();
  const fault = faultOf(name);
  if (fault) throw new ActionRefusal('file_name_invalid', fault, 'file');
  return name;
}

function faultOf(name: string): Phrased | undefined {
  if (name === '') return phrased('refusal.name_empty');
  if (name.length > MAX_NAME_LENGTH) return phrased('refusal.name_long', { most: MAX_NAME_LENGTH });
  if (/[/\\]/.test(name)) return phrased('refusal.name_path');
  if (/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/u.test(name)) return phrased('refusal.name_control');
  return undefined;
}
