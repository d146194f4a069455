import fc from 'fast-check';
import { merge } from '../../core/merge';

const summary = (base, mine, theirs, onClash) =>
  merge({ summary: base }, { summary: mine }, { summary: theirs }, onClash).summary;

test.each([
  [
    'apart',
    'Update PHP. Call us.',
    'Update PHP now. Call us.',
    'Update PHP. Call Ana.',
    'Update PHP now. Call Ana.',
    'Update PHP now. Call Ana.',
  ],
  ['both add', 'Hello.', 'Hello. Mine.', 'Hello. Theirs.', 'Hello. Mine.', 'Hello. Theirs. Mine.'],
  ['both begin', '', 'Mine.', 'Theirs.', 'Mine.', 'Theirs. Mine.'],
  ['a repeat after a lost answer', 'Up', 'Update PHP', 'Updat', 'Update PHP', 'Update PHP'],
  ['no spaces', '', '更新', '请', '更新', '请 更新'],
])('text: %s', (_name, base, mine, theirs, over, both) => {
  expect([summary(base, mine, theirs, 'mine'), summary(base, mine, theirs, 'both')]).toEqual([
    over,
    both,
  ]);
});

test('fields that I did not touch stay theirs, and a choice is never joined like text', () => {
  const base = { a: { action: 'confirm' }, b: { action: 'confirm' }, gone: { action: 'dismiss' } };
  const mine = { ...base, a: { action: 'rerate' }, c: { action: 'confirm' } };
  const theirs = { a: { action: 'dismiss' }, b: { action: 'dismiss' } };
  expect(merge<object>(base, mine, theirs, 'both')).toEqual({
    a: { action: 'rerate' },
    b: { action: 'dismiss' },
    c: { action: 'confirm' },
  });
});

test('two tabs lose no word that either has added', () => {
  const places = fc.array(fc.tuple(fc.nat(8), fc.boolean()), { maxLength: 4 });
  const edit = (name, changes) => {
    const words = [...'abcdefgh'];
    changes.forEach(([at, replaces], n) => words.splice(at, Number(replaces), `${name}${n}.`));
    return words.join(' ');
  };
  fc.assert(
    fc.property(places, places, (a, b) => {
      const [mine, theirs] = [edit('M', a), edit('T', b)];
      const merged = summary(edit('', []), mine, theirs, 'both');
      for (const word of `${mine} ${theirs}`.match(/[MT]\d\./g) ?? [])
        expect(merged).toContain(word);
    }),
    { seed: 1 },
  );
});
