import { FINDING_WORDING } from '../../../core/checks/wording';
import { ENGLISH, type InLanguage } from '../../../core/language/formats';
import { compileMessage, type Message, type Values } from '../../../core/language/message';
import { readableHost } from '../../../core/readable-host';
import type { Config } from '../../../runtime/config';
import { CATALOGUE } from './catalogue';

export {
  sayDate,
  sayLabel,
  sayList,
  sayMonth,
  sayNumber,
  sayTime,
} from '../../../core/language/formats';
export type { Values };

export type Phrase = keyof typeof CATALOGUE;

/** Gives plain text. Whoever puts it into a page or a header escapes it there. */
export interface Say extends InLanguage {
  (phrase: Phrase, values?: Values): string;
}

const HOSTS = ['host', 'hosts', 'twin', 'domain'];
const HOST_TO_READ = new RegExp(`(?<!/)\\{\\s*(${HOSTS.join('|')})\\s*\\}`, 'g');

/**
 * `wordingOf` gives a phrase's message and the language that it is in. Each is parsed when it is
 * first said. The organization is read each time, because an admin can change it.
 */
export function sayFrom(
  tag: string,
  wordingOf: (phrase: Phrase) => { text: string; tag: string } | undefined,
  config: Pick<Config, 'organization'>,
): Say {
  const messages = new Map<Phrase, Message>();
  const compile = (phrase: Phrase): Message => {
    const found = wordingOf(phrase) ?? { text: CATALOGUE[phrase], tag: ENGLISH };
    // In an address, and in a finding's quotations and commands, a host stays exactly as it is.
    const text = Object.hasOwn(FINDING_WORDING, phrase)
      ? found.text
      : found.text.replace(HOST_TO_READ, '{$1_to_read}');
    const message = compileMessage(text, found.tag);
    messages.set(phrase, message);
    return message;
  };
  const say = (phrase: Phrase, values: Values = {}): string => {
    const all: Values = { ...values, organization: config.organization };
    for (const name of HOSTS) {
      const value = values[name];
      if (value === undefined) continue;
      all[`${name}_to_read`] =
        typeof value === 'object' ? value.map(readableHost) : readableHost(String(value));
    }
    return (messages.get(phrase) ?? compile(phrase))(all);
  };
  return Object.assign(say, { tag });
}

/** The shipped English, for commands and logs. */
export const sayEnglish = sayFrom(ENGLISH, () => undefined, { organization: '' });

export function isPhrase(text: string): text is Phrase {
  return Object.hasOwn(CATALOGUE, text);
}
