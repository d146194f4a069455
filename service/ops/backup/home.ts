import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { randomHex } from '../../../plugin/contract/hashing';
import { type Config, homePath } from '../../../runtime/config';
import { writeDurably } from '../../../runtime/durable-file';
import { unlessMissing } from '../../../runtime/errors';
import { INSTALLATION_KEY } from '../../../runtime/home';
import { isLocalSetting, PLACES, type Settings, settingsSchema } from '../../../runtime/settings';
import { readJsonObject } from '../../../runtime/text-file';
import { secretFingerprint } from '../../platform/db/installation';
import { OWN_LANGUAGES } from '../../platform/language/translations';
import type { Home } from './format';

const FILE_SETTINGS = ['terms_file', 'wording_file'] as const;
const SECRET = basename(INSTALLATION_KEY);

async function keyNames(config: Config): Promise<string[]> {
  const names = [];
  for (const name of (await unlessMissing(readdir(homePath(config, 'keys')))) ?? []) {
    if (name.startsWith('.') || name.endsWith('.tmp')) continue;
    if ((await stat(homePath(config, 'keys', name))).isFile()) names.push(name);
  }
  return names;
}

async function languageFiles(config: Config): Promise<string[]> {
  const folder = homePath(config, OWN_LANGUAGES);
  const names = [];
  for (const name of (await unlessMissing(readdir(folder, { recursive: true }))) ?? []) {
    if (/(^|\/)\.|\\/.test(name)) continue;
    if ((await unlessMissing(stat(join(folder, name))))?.isFile()) names.push(name);
  }
  return names;
}

export async function readHome(config: Config): Promise<Home> {
  const read = (...path: string[]): Promise<string> =>
    readFile(homePath(config, ...path), 'base64');
  const home: Home = { settings: {}, files: {}, languages: {}, keys: {} };
  for (const key of config.fixed as (keyof Settings)[])
    if (!PLACES.test(key)) home.settings[key] = config[key];
  for (const key of FILE_SETTINGS) if (config[key]) home.files[key] = await read(config[key]);
  for (const name of await languageFiles(config))
    home.languages[name] = await read(OWN_LANGUAGES, name);
  for (const name of await keyNames(config)) home.keys[name] = await read('keys', name);
  return home;
}

function secretOf({ keys }: Home): string {
  return Buffer.from(keys[SECRET] ?? '', 'base64')
    .toString()
    .trim();
}

export function fingerprintOf(home: Home): string {
  return secretFingerprint(secretOf(home));
}

export async function whoseHome(config: Config, home: Home): Promise<'new' | 'ours' | 'other'> {
  const secret = await unlessMissing(readFile(homePath(config, INSTALLATION_KEY), 'utf8'));
  if (secret === undefined) return 'new';
  return secret.trim() === secretOf(home) ? 'ours' : 'other';
}

export interface RestoredHome {
  keys: string[];
  settings: string[];
  /** Where keys that were in the way are now. */
  replaced_keys: string | null;
}

/** The installation's own home keeps its settings and keys: a key that was retired stays so. */
export async function restoreHome(config: Config, home: Home): Promise<RestoredHome> {
  const isOurs = (await whoseHome(config, home)) === 'ours';
  const hasSettings = isOurs && existsSync(homePath(config, 'config.json'));
  const settings = hasSettings ? [] : await addSettings(config, home);

  for (const [name, content] of Object.entries(home.languages)) {
    const path = homePath(config, OWN_LANGUAGES, name);
    if (existsSync(path)) continue;
    await mkdir(dirname(path), { recursive: true });
    await writeDurably(path, Buffer.from(content, 'base64'));
  }

  const present = await keyNames(config);
  const aside =
    isOurs || present.length === 0 ? null : homePath(config, 'keys', `replaced-${randomHex(8)}`);
  await mkdir(aside ?? homePath(config, 'keys'), { recursive: true, mode: 0o700 });
  if (aside)
    for (const name of present) await rename(homePath(config, 'keys', name), `${aside}/${name}`);

  const roleOf = (name: string): string => name.replace(/\..*/, '');
  const kept = new Set(isOurs ? present.map(roleOf) : []);
  // The secret goes last, so that a home which has it is complete.
  const keys = Object.entries(home.keys)
    .filter(([name]) => !kept.has(roleOf(name)))
    .sort(([a], [b]) => Number(a === SECRET) - Number(b === SECRET));
  for (const [name, key] of keys)
    await writeDurably(homePath(config, 'keys', name), Buffer.from(key, 'base64'));
  return { keys: keys.map(([name]) => name), settings, replaced_keys: aside };
}

/** Adds those that neither the home's file nor the environment gives. */
async function addSettings(config: Config, home: Home): Promise<string[]> {
  const added = Object.fromEntries(
    Object.entries(home.settings).filter(
      ([key]) =>
        Object.hasOwn(settingsSchema.shape, key) &&
        !isLocalSetting(key) &&
        !config.fixed.includes(key),
    ),
  );
  for (const key of FILE_SETTINGS) {
    if (!(key in added)) continue;
    const name = `restored-${basename(String(added[key]))}`.replace(/^(restored-)+/, '$1');
    await writeDurably(homePath(config, name), Buffer.from(home.files[key] ?? '', 'base64'));
    added[key] = name;
  }
  const file = homePath(config, 'config.json');
  const own = existsSync(file) ? readJsonObject(file, 'Configuration') : {};
  if (Object.keys(added).length > 0)
    await writeDurably(file, `${JSON.stringify({ ...added, ...own }, null, 2)}\n`);
  return Object.keys(added);
}
