import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { Installation } from './installation';
import type { Lab } from './lab';
import { PRODUCT } from './product';
import type { Site } from './site';
import type { WordPress } from './wordpress';

export interface AgencyOptions {
  plugin?: 'active' | 'must-use' | 'absent';
  /** More directives for the site's `server` block. */
  nginx?: string;
  databaseServer?: string;
  /** Settings of php.ini. */
  php?: Record<string, string>;
}

// On a busy machine the plugin's short timeouts would take a slow service for a silent one.
const PATIENCE = `defined('REAL_TIMEOUTS') ||
  add_filter('http_request_args', fn($request) => ['timeout' => 60] + $request);`;

/** What a signed-in browser sends. */
export type Session = { cookie: string; 'x-wp-nonce': string };

/** A value as a PHP expression, whatever bytes it holds. */
export function php(value: unknown): string {
  return `json_decode(base64_decode('${Buffer.from(JSON.stringify(value)).toString('base64')}'), true)`;
}

/** An agency's WordPress site, on nginx and PHP-FPM. */
export class Agency {
  readonly url: string;
  readonly pagesUrl: string;

  constructor(
    readonly wordpress: WordPress,
    readonly site: Site,
    private readonly addHost: (nginx?: string) => Promise<Site>,
  ) {
    this.url = `http://${site.host}`;
    this.pagesUrl = `${this.url}/wp-admin/admin-post.php?action=ct_scan&path=`;
  }

  static async create(
    lab: Lab,
    { plugin = 'active', nginx, databaseServer, php }: AgencyOptions = {},
  ) {
    const wordpress = await lab.installWordPress(databaseServer);
    const application = { root: wordpress.root, php: await lab.startPhp(php) };
    const addHost = (nginx?: string) => lab.addSite({ application, nginx });
    const agency = new Agency(wordpress, await addHost(nginx), addHost);

    agency.addSnippet('patience', PATIENCE);

    const content = `${wordpress.root}/wp-content`;
    if (plugin === 'active') {
      cpSync(`${PRODUCT}/plugin`, `${content}/plugins/ct-scan`, { recursive: true });
      await agency.setActive(true);
    } else if (plugin === 'must-use') {
      cpSync(`${PRODUCT}/plugin`, `${content}/mu-plugins/ct-scan`, { recursive: true });
      cpSync(`${PRODUCT}/plugin/must-use`, `${content}/mu-plugins`, { recursive: true });
    }
    return agency;
  }

  /** The same WordPress under a further host name. */
  async alias(nginx?: string): Promise<Agency> {
    return new Agency(this.wordpress, await this.addHost(nginx), this.addHost);
  }

  /** A further host name that an administrator has connected on purpose. */
  async connectedAlias(nginx?: string): Promise<Agency> {
    const alias = await this.alias(nginx);
    await alias.press(await alias.signIn(), 'join');
    return alias;
  }

  /** Runs the body of a PHP function in this site, and gives what it returns. */
  async run(code: string) {
    const script = `require_once ABSPATH . 'wp-admin/includes/admin.php';
      echo json_encode((function () { ${code} })());`;
    return JSON.parse(await this.wordpress.evaluate(script, this.site.host));
  }

  setActive(active: boolean) {
    return this.run(`${active ? 'activate_plugin' : 'deactivate_plugins'}('ct-scan/ct-scan.php');`);
  }

  /** Code of the site's own, loaded on every request. */
  addSnippet(name: string, code: string): void {
    mkdirSync(`${this.wordpress.root}/wp-content/mu-plugins`, { recursive: true });
    writeFileSync(`${this.wordpress.root}/wp-content/mu-plugins/${name}.php`, `<?php\n${code}`);
  }

  /** As an SMTP plugin would. The constant SMTP_PORT names another server on loopback. */
  sendMailBySmtp(lab: Lab): void {
    const { hostname, port, username, password } = new URL(lab.mail.url);
    this.addSnippet(
      'smtp',
      `add_action('phpmailer_init', function ($mailer) {
        $mailer->isSMTP();
        [$mailer->Host, $mailer->Port] = defined('SMTP_PORT') ? ['127.0.0.1', SMTP_PORT] : ['${hostname}', ${port}];
        [$mailer->SMTPAuth, $mailer->Username, $mailer->Password] = [true, '${username}', '${password}'];
        $mailer->SMTPOptions = ['ssl' => ['cafile' => '${lab.authority.file}']];
      });`,
    );
  }

  /** As during an update: every call is answered with 503. */
  async inMaintenance(meanwhile: () => Promise<unknown>): Promise<void> {
    const file = `${this.wordpress.root}/.maintenance`;
    writeFileSync(file, '<?php $upgrading = time();');
    await meanwhile().finally(() => rmSync(file));
  }

  publishPage(content = '<!-- wp:ct-scan/form /-->'): Promise<string> {
    return this.run(`return get_permalink(wp_insert_post(wp_slash([
      'post_type' => 'page', 'post_status' => 'publish',
      'post_title' => 'Free website check', 'post_content' => ${php(content)},
    ])));`);
  }

  /** Signs in a user of this name, who is made a subscriber with `capabilities` if they are new. */
  signIn(login = 'admin', capabilities: string[] = []): Promise<Session> {
    return this.run(`
      $id = username_exists('${login}') ?: wp_create_user('${login}', wp_generate_password());
      array_map([wp_set_current_user($id), 'add_cap'], ${php(capabilities)});
      $until = time() + HOUR_IN_SECONDS;
      $token = WP_Session_Tokens::get_instance($id)->create($until);
      $_COOKIE = [
        AUTH_COOKIE => wp_generate_auth_cookie($id, $until, 'auth', $token),
        LOGGED_IN_COOKIE => wp_generate_auth_cookie($id, $until, 'logged_in', $token),
      ];
      return ['cookie' => http_build_query($_COOKIE, '', '; '), 'x-wp-nonce' => wp_create_nonce('wp_rest')];`);
  }

  /** Signs a browser in as the administrator. `url` is the site's, with the scheme that it will use. */
  async signInBrowser(page: Page, url = this.url): Promise<void> {
    const { user: log, password: pwd } = this.wordpress.admin;
    await page.request.post(new URL('/wp-login.php', url).href, {
      form: { log, pwd },
      maxRedirects: 0,
    });
  }

  async adminPage(session: Session, path = 'admin.php?page=ct-scan-connection'): Promise<string> {
    return (await fetch(`${this.url}/wp-admin/${path}`, { headers: session })).text();
  }

  /** Presses a button of the connection page, and gives the page that follows. */
  async press(session: Session, task: string, fields = {}): Promise<string> {
    const page = await this.adminPage(session, 'admin.php?page=ct-scan-connection&ask=join');
    const [, _wpnonce] = /name="_wpnonce" value="(\w+)"/.exec(page);
    const body = new URLSearchParams({ action: 'ct_scan_connection', _wpnonce, task, ...fields });
    const url = `${this.url}/wp-admin/admin-post.php`;
    return (await fetch(url, { method: 'POST', headers: session, body })).text();
  }

  async connect(product: Installation): Promise<void> {
    const { connection } = await product.command('connect', 'wordpress');
    const page = await this.press(await this.signIn(), 'connect', { connection });
    if (!page.includes('Working, with ct-scan'))
      throw new Error(`Not connected: ${/notice-error.*?<\/div>/.exec(page)?.[0] ?? page}`);
  }

  rest(path: string, request: RequestInit = {}): Promise<Response> {
    return fetch(`${this.url}/wp-json/ct-scan/v1${path}`, request);
  }

  /** What PHP logged about the plugin's code, or about its use of WordPress. */
  faults(): string[] {
    const lines = new Set(
      this.wordpress
        .errorLog()
        // The scratch folder's name would match too.
        .replaceAll(this.wordpress.root, '')
        .replace(/^\[.*?\] /gm, '')
        .split('\n'),
    );
    return [...lines].filter((line) => /ct.scan|Fatal|incorrectly|database error/i.test(line));
  }
}

/** A running service, without a worker, and a site that is connected to it. */
export async function connectedAgency(
  lab: Lab,
  options: AgencyOptions & { settings?: Record<string, string | number> } = {},
) {
  const product = await Installation.create(lab, { settings: options.settings });
  const [service, agency] = await Promise.all([product.serve(), Agency.create(lab, options)]);
  await agency.connect(product);
  return { product, service, agency };
}
