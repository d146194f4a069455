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
