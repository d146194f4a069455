import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { createDatabase } from './mariadb';

const run = promisify(execFile);

const SOURCE_TREE = process.env.TEST_WORDPRESS ?? '/usr/share/wordpress';
const THEME = process.env.TEST_WORDPRESS_THEME ?? 'twentytwentythree';
const DEFAULT_HOST = 'wordpress.example.com';

export interface WordPress {
  root: string;
  title: string;
  version: string;
  admin: { user: string; password: string };
  /** Runs PHP with WordPress loaded, and gives what it prints. */
  evaluate(code: string, host?: string): Promise<string>;
  /** Replaces the lines that tests add to wp-config.php. */
  configure(code: string): void;
  /** Every warning, notice and error that PHP has logged. */
  errorLog(): string;
}

/** Installs a private copy of WordPress. It answers under whichever host name it is asked by. */
export async function installWordPress(parent: string, databaseServer: string): Promise<WordPress> {
  const root = mkdtempSync(`${parent}/wordpress-`);
  await copyTree(root);
  writeFileSync(`${root}/wp-config.php`, configuration(await createDatabase(databaseServer)));

  const php = async (code: string) => (await run('php', ['-r', code], { cwd: root })).stdout;
  const title = 'Corner Bakery';
  const admin = { user: 'admin', password: randomBytes(12).toString('hex') };
  const version = await php(`
    define('WP_INSTALLING', true);
    function wp_new_blog_notification() {}
    require 'wp-load.php';
    require 'wp-admin/includes/upgrade.php';
    wp_install('${title}', '${admin.user}', 'admin@example.com', true, '', '${admin.password}');
    update_option('permalink_structure', '/%postname%/');
    delete_option('rewrite_rules');
    echo $wp_version;
  `);
  const log = `${root}/wp-content/debug.log`;
  return {
    root,
    title,
    version,
    admin,
    evaluate: (code, host = DEFAULT_HOST) =>
      php(`$_SERVER['HTTP_HOST'] = '${host}'; require 'wp-load.php'; ${code}`),
    configure: (code) => writeFileSync(`${root}/lab-config.txt`, code),
    errorLog: () => (existsSync(log) ? readFileSync(log, 'utf8') : ''),
  };
}

/** Debian's tree links into other packages, and some links dangle when those are not installed. */
async function copyTree(root: string): Promise<void> {
  const copy = 'find -L . -type f -print0 | xargs -0 cp --dereference --parents -t "$0"';
  await run('sh', ['-c', copy, root], { cwd: SOURCE_TREE });
}

function configuration(databaseUrl: string): string {
  const { host, username, password, pathname } = new URL(databaseUrl);
  return `<?php
define('DB_HOST', '${host}');
define('DB_USER', '${username}');
define('DB_PASSWORD', '${password}');
define('DB_NAME', '${pathname.slice(1)}');
define('DB_CHARSET', 'utf8mb4');
$table_prefix = 'wp_';

$_SERVER['HTTP_HOST'] ??= '${DEFAULT_HOST}';
$_SERVER['REQUEST_URI'] ??= '/';
define('WP_HOME', (empty($_SERVER['HTTPS']) ? 'http://' : 'https://') . $_SERVER['HTTP_HOST']);
define('WP_SITEURL', WP_HOME);
define('WP_DEFAULT_THEME', '${THEME}');

// WordPress would otherwise call itself, and its calls would stand in the access log.
define('DISABLE_WP_CRON', true);
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('WP_ACCESSIBLE_HOSTS', '127.0.0.1');

define('WP_DEBUG', true);
define('WP_DEBUG_LOG', true);
define('WP_DEBUG_DISPLAY', false);
define('FS_METHOD', 'direct');

// Not a PHP file, of which the opcode cache would keep an old copy.
if (is_file(__DIR__ . '/lab-config.txt')) eval(file_get_contents(__DIR__ . '/lab-config.txt'));

defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';
`;
}
