import { execFileSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { Daemon } from './daemon';
import { isListening } from './ports';

export interface Php {
  /** As the binary itself prints it. */
  version: string;
  socket: string;
  stop(): Promise<unknown>;
}

/** Starts the system's PHP-FPM with these php.ini settings. */
export async function startPhp(parent: string, settings: Record<string, string>): Promise<Php> {
  const program = systemFpm();
  const folder = mkdtempSync(`${parent}/php-`);
  const socket = `${folder}/socket`;
  writeFileSync(
    `${folder}/fpm.conf`,
    [
      '[global]',
      `error_log = ${folder}/error.log`,
      '[lab]',
      `listen = ${socket}`,
      'pm = ondemand',
      'pm.max_children = 8',
      // Or a child could be ended for idling just as it takes a request.
      'pm.process_idle_timeout = 1d',
      'catch_workers_output = yes',
    ].join('\n'),
  );
  const fpm = new Daemon(program, [
    ...['--nodaemonize', '--force-stderr', '--allow-to-run-as-root', '-y', `${folder}/fpm.conf`],
    ...Object.entries(settings).flatMap(([name, value]) => ['-d', `${name}=${value}`]),
  ]);
  await fpm.ready(() => fpm.output.includes('ready to handle connections'));
  return { version: versionOf(program), socket, stop: () => fpm.stop() };
}

/** For builds of PHP that come without FPM: php-cgi speaks FastCGI too. */
export async function startPhpCgi(parent: string, program: string): Promise<Php> {
  const socket = `${mkdtempSync(`${parent}/php-`)}/socket`;
  const cgi = await new Daemon(program, ['-b', socket]).ready(() => isListening({ path: socket }));
  return { version: versionOf(program), socket, stop: () => cgi.stop() };
}

function versionOf(program: string): string {
  return /^PHP (\S+)/.exec(execFileSync(program, ['-v'], { encoding: 'utf8' }))[1];
}

function systemFpm(): string {
  const printBranch = 'echo PHP_MAJOR_VERSION, ".", PHP_MINOR_VERSION;';
  return `php-fpm${execFileSync('php', ['-r', printBranch], { encoding: 'utf8' })}`;
}
