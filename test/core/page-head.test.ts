import fc from 'fast-check';
import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import { SkippingTokenizer } from '../../core/html-tokenizer';
import { readHead } from '../../core/page-head';

const TAG = '<meta name=x content=1>';
const isInHead = (html: string) => readHead(html).metas.some((meta) => meta.get('name') === 'x');

test.each([
  `<!doctype html><html lang=en><head><title>a</title>${TAG}</head>`,
  `<?xml version="1.0"?>\n<!-- a --><link title="a>b"><META NAME='x' CONTENT="1"/>`,
  `<head></head>\n${TAG}<body>`,
  `<noscript><img src=a></noscript>${TAG}`,
  `<script>if (a<b) write('<body>')</script ><style>p>a{}</style>${TAG}`,
  `<script><!-- a </script>${TAG}`,
  `<template><p>a<template></template></body></template></p>${TAG}`,
  `<!-->${TAG}`,
])('a browser puts the tag of %j into the head', (html) => {
  expect(isInHead(html)).toBe(true);
});

test.each([
  `<head></head><body>${TAG}`,
  `<body><head>${TAG}</head>`,
  `<head>a${TAG}`,
  `<head>\u00a0${TAG}`,
  `<head><div></div>${TAG}</head>`,
  `<head></br>${TAG}`,
  `<head></head><noscript></noscript>${TAG}`,
  `<!-- > ${TAG} -->`,
  `<!-- > ${TAG}`,
  `<title>${TAG}</title>`,
  `<title/>${TAG}`,
  `<script>'${TAG}'</script>`,
  `<script><!--<script></script>${TAG}</script>`,
  `<style></stylex>${TAG}</style>`,
  `<noscript>${TAG}</noscript>`,
  `<template><template></template>${TAG}</template>`,
  `<template><textarea></template>${TAG}</textarea></template>`,
  `<template><svg><![CDATA[></template>${TAG}]]></svg></template>`,
  `<link title="> ${TAG}">`,
  `<meta name=y name=x>`,
  `<meta name=x content=1`,
])('and not that of %j', (html) => {
  expect(isInHead(html)).toBe(false);
});

test('a head is whole only once the body has begun', () => {
  const texts = ['<title>a', '<link><', '<link><me', '<link><p>'];
  expect(texts.map((html) => readHead(html).isWhole)).toEqual([false, false, false, true]);
});

test('skipping gives the events that htmlparser2 gives step by step', () => {
  const pieces = [
    ...'< </ > /> / = " \' - <!-- --> <! <? a p h1 x-y B script style title xmp span é'.split(' '),
    ...[' ', '\n', '\f', '\0', '<a', '<p>', '</p>', '<br/>', ' id="', ' b="c"', ' d=""', '<img'],
    ...['<script>', '</script>', '<title', '</title>', '<plaintext>', '<noscript>', '<a b="<i>">'],
  ];
  function events(html: string, create: (callbacks: TokenizerCallbacks) => Tokenizer): unknown[] {
    const seen: unknown[] = [];
    const note = (name: string | symbol, values: unknown[]) => void seen.push([name, ...values]);
    const callbacks = new Proxy({} as TokenizerCallbacks, {
      get: (_, name) =>
        name === 'isInForeignContext' ? undefined : (...values) => note(name, values),
    });
    const tokenizer = create(callbacks);
    tokenizer.write(html);
    tokenizer.end();
    return seen;
  }
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' }), (parts) => {
      const html = parts.join('');
      expect(events(html, (callbacks) => new SkippingTokenizer(callbacks))).toEqual(
        events(html, (callbacks) => new Tokenizer({ decodeEntities: false }, callbacks)),
      );
    }),
    { numRuns: 1000, seed: 1 },
  );
});
