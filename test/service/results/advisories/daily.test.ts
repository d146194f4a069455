import { DAY } from '../../../../runtime/time';
import { updateAdvisories } from '../../../../service/results/advisories/daily';
import {
  saveWordfenceKey,
  showWordfence,
} from '../../../../service/results/advisories/wordfence-key';
import { showSettings } from '../../../../service/entry/admin/settings';
import { sourceStatuses } from '../../../../service/results/advisories/status';
import { journalRows } from '../../../../service/platform/tables/journal';
import { backUpToFile, restoreFile } from '../../../support/restore';
import { TestService } from '../../../support/service';
import { feed } from './given';
import { standInSources } from './stand-in';

const KEY = 'the-operators-key';
const standIn = standInSources();
const start = (settings) => TestService.start({ wordfence_api_key: KEY, ...settings });
const look = (s, stop = new AbortController()) =>
  updateAdvisories(s.ctx, stop.signal, standIn.sources);
const logged = (s) =>
  s.logs.map((line) => JSON.parse(line)).filter(({ msg }) => msg === 'advisory update');

test.each([
  [{}, false],
  [{ url: 'http://localhost:8787' }, false],
  [{ url: 'https://checks.example.com' }, true],
  [{ url: 'https://checks.example.com', advisory_updates: false }, false],
  [{ advisory_updates: true }, true],
])('with %j it runs: %s', async (settings, runs) => {
  const s = await start(settings);
  s.ctx.config.advisory_updates = settings.advisory_updates;
  await look(s);
  expect(standIn.requests).toHaveLength(runs ? 8 : 0);
});

test('it fetches only what has not been fetched today, and logs a failure', async () => {
  const s = await start({ advisory_updates: true });
  s.advance(DAY - (s.now() % DAY));
  standIn.answers['php.net'] = 'down';
  await look(s);
  await look(s);
  expect(standIn.requests.slice(8)).toMatchObject([{ name: 'php.net' }]);
  expect(logged(s).filter(({ outcome }) => outcome !== 'updated')).toMatchObject(
    Array(2).fill({ source: 'php.net', outcome: 'failed' }),
  );

  s.advance(DAY);
  await look(s);
  expect(standIn.requests).toHaveLength(17);
  expect(s.logs.join()).not.toContain(KEY);
});

test('a key from the Settings screen is used at once, and is shown nowhere', async () => {
  const s = await TestService.start();
  s.ctx.config.advisory_updates = undefined;
  // The task would ask the real sources.
  s.ctx.signals.removeAllListeners('wordfence');
  const woken = jest.fn();
  s.ctx.signals.on('wordfence', woken);
  await expect(saveWordfenceKey(s.ctx, 'two words')).rejects.toMatchObject({
    reason: 'setting_invalid',
  });

  await saveWordfenceKey(s.ctx, 'a-mistyped-key');
  standIn.answers.wordfence = (response) => response.writeHead(403).end();
  await look(s);
  expect(await showWordfence(s.ctx)).toMatchObject({
    key: 'saved',
    failure: expect.stringContaining('403'),
  });

  await saveWordfenceKey(s.ctx, ` ${KEY}\n`);
  standIn.answers.wordfence = feed();
  await look(s);
  expect(standIn.requests.at(-1)).toEqual({ name: 'wordfence', authorization: `Bearer ${KEY}` });
  const shown = await showWordfence(s.ctx);
  expect(shown).toMatchObject({ as_of: expect.any(String), failure: null });
  expect(JSON.stringify([shown, await showSettings(s.ctx), s.logs])).not.toContain(KEY);
  expect(woken).toHaveBeenCalledTimes(2);

  await saveWordfenceKey(s.ctx, '');
  expect((await showWordfence(s.ctx)).key).toBe('none');
  expect(await sourceStatuses(s.ctx, s.now() + 9 * DAY)).toContainEqual(
    expect.objectContaining({ source: 'wordfence', using: 'stored', stale: false }),
  );
});

test('a saved key is sealed, and a restore does not undo its removal', async () => {
  const s = await TestService.start();
  await saveWordfenceKey(s.ctx, KEY);
  expect(JSON.stringify([await s.db('installation'), await journalRows(s.db)])).not.toContain(KEY);
  const file = await backUpToFile(s);
  await saveWordfenceKey(s.ctx, '');
  await s.stop();
  await restoreFile(file, s.home);
  expect((await showWordfence((await TestService.startIn(s.home)).ctx)).key).toBe('none');
});

test('a shutdown ends a download at once, and quietly', async () => {
  const s = await start({ advisory_updates: true });
  const stop = new AbortController();
  standIn.answers['php.net'] = (response) => response.write('{', () => stop.abort());
  await look(s, stop);
  expect(logged(s)).toEqual([]);
  expect(standIn.requests).toHaveLength(1);
});
