import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { resolve } from 'node:path';
import type { z } from 'zod';
import { OperatorError } from './errors';
import { type Settings, settingsSchema } from './settings';
import { readJsonObject } from './text-file';

export interface Config extends Settings {
  /** The absolute path of the home folder. Relative paths in settings start here. */
  home: string;
  /** The settings that the file or the environment gives. An admin screen cannot change these. */
  fixed: string[];
}

type Environment = Record<string, string | undefined>;

/** Reads the home's config.json, if there is one, and lets the environment override it. */
export function loadConfig(env: Environment = process.env): Config {
  const home = resolve(env.CT_SCAN_HOME || '.ct-scan');
  const file = resolve(home, 'config.json');
  const given = existsSync(file) ? readJsonObject(file, 'Configuration') : {};
  for (const key of Object.keys(settingsSchema.shape)) {
    const value = env[variableOf(key)]?.trim();
    if (value) given[key] = value;
  }

  const parsed = settingsSchema.safeParse(given);
  if (parsed.success) return { ...parsed.data, home, fixed: Object.keys(given) };
  const faults = parsed.error.issues.flatMap((issue) => describeIssue(issue, env));
  throw new OperatorError([`The configuration (${file}) is not valid.`, ...faults].join('\n  '));
}

export function homePath(config: Pick<Config, 'home'>, ...segments: string[]): string {
  return resolve(config.home, ...segments);
}

/** Where this machine reaches the service. */
export function localUrl({ listen, port }: Pick<Config, 'listen' | 'port'>): string {
  const host = { '0.0.0.0': '127.0.0.1', '::': '::1' }[listen] ?? listen;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

export function listensEverywhere({ listen }: Pick<Config, 'listen'>): boolean {
  return listen === '0.0.0.0' || listen === '::';
}

export function isLoopbackUrl(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

export function variableOf(key: string): string {
  return `CT_SCAN_${key.toUpperCase()}`;
}

function describeIssue(issue: z.core.$ZodIssue, env: Environment): string[] {
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => `${key}: there is no such setting`);
  }
  const variable = variableOf(String(issue.path[0]));
  const source = env[variable] ? ` (from ${variable})` : '';
  return [`${issue.path.join('.')}${source}: ${issue.message}`];
}
