/** For choosing a language. */
export const CHOICE_WORDING = {
  'common.language': 'Language',
  'sign.unoffered_title': 'Choose a language to sign in',
  'sign.unoffered':
    'Our terms are not available in this language, so you cannot sign in it. Please continue only in a language that you understand, or contact us.',
  'form.unoffered':
    'Our terms are not available in this language. You can read and sign them in: {languages}.',
} as const;
