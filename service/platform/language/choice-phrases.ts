/** For choosing a language. */
export const CHOICE_WORDING = {
  'common.language': 'Language',
  'sign.unoffered_title': 'Choose a language for the terms',
  'sign.unoffered':
    'Our terms are not available in this language. Please read and sign them in another one that you understand, or contact us.',
  'form.unoffered':
    'Our terms are not available in this language. You can read and sign them in: {languages}.',
} as const;
