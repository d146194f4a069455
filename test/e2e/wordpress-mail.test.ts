import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import PostalMime from 'postal-mime';
import { siteCallSignature, type WordPressMail } from '../../plugin/contract/bridge';
import { randomHex } from '../../plugin/contract/hashing';
import { parseKey, type SigningKey } from '../../plugin/contract/signing';
import { DAY } from '../../runtime/time';
import { SQLITE_FILE } from '../../service/platform/db/connect';
import { button, inspect } from '../admin-ui/rig';
import { launchChromium } from '../lab/chromium';
import type { Installation } from '../lab/installation';
import { inviteClients } from '../lab/invitation';
import { Lab } from '../lab/lab';
import { Page } from '../lab/page';
import { freePort } from '../lab/ports';
import { REFUSALS, startRefusingServer } from '../lab/refusals';
import { waitFor } from '../lab/wait';
import { describeWith } from '../lab/requirements';
import { type Agency, connectedAgency } from '../lab/wordpress-agency';
import { constant } from '../lab/wordpress-recorder';

const PDF = Buffer.from([0x25, 0x50, 0x44, 0x46, 0, 0xff, 0x0a, 0x0d]);
const TERMS = Buffer.from('One\nTwo\r\n');
const MAIL: WordPressMail = {
  to: "o'neil@example.net",
  from_name: 'Zoë, "Checks" & Co',
  reply_to: 'help@example.org',
  subject: 'Vérification \\ done',
  text: 'Plain é',
  html: `<p>Rich é ${'x'.repeat(1200)}</p>`,
  attachments: [
    { filename: 'report.pdf', type: 'application/pdf', content_base64: PDF.toString('base64') },
    { filename: '../terms.txt', type: 'text/plain', content_base64: TERMS.toString('base64') },
  ],
};

describeWith(['lab'], 'mail through wp_mail', () => {
  let lab: Lab;
  let product: Installation;
  let agency: Agency;
  let key: SigningKey;
  let folder: string;

  const timestampIn = (seconds: number) => `${Math.floor(Date.now() / 1000) + seconds}`;
  const allow = async (allowed: boolean) =>
    agency.press(await agency.signIn(), 'mail', allowed ? { wp_mail: 'on' } : {});

  async function post(
    mail: object,
    { signer = key, timestamp = timestampIn(0), nonce = randomHex(32) } = {},
  ) {
    const body = JSON.stringify(mail);
    const signature = siteCallSignature(signer, 'mail', { timestamp, nonce, body });
    const headers = {
      'x-ct-timestamp': timestamp,
      'x-ct-nonce': nonce,
      'x-ct-signature': signature,
    };
    const answer = await agency.rest('/mail', { method: 'POST', headers, body });
    const { code, sent } = await answer.json();
    return [answer.status, code ?? sent];
  }

  beforeAll(async () => {
    lab = await Lab.start();
    ({ product, agency } = await connectedAgency(lab, {
      settings: {
        smtp_url: '',
        profile: 'passive-site-v1',
        operator_email: 'team@example.org',
        // Mail that the service wrote by the clock would be taken for a test's.
        care_day: 0,
        digest: 'off',
      },
    }));
    key = parseKey(readFileSync(`${product.home}/keys/bridge.key`, 'utf8'));
    folder = mkdtempSync(`${lab.folder}/mail-`);
    agency.sendMailBySmtp(lab);
    agency.addSnippet(
      'mail-hooks',
      `if (defined('COPY_TO')) add_action('phpmailer_init', fn($mailer) => $mailer->addBCC(COPY_TO));
      add_action('wp_mail_succeeded', fn() => file_put_contents('${folder}.eml', $GLOBALS['phpmailer']->getSentMIMEMessage()));
      if (defined('MAIL_FAILS')) add_filter('pre_wp_mail', '__return_false');
      if (defined('DIES_ON')) add_action(DIES_ON, fn() => wp_die('Gone', 500));`,
    );
  });
  afterEach(() => {
    agency.wordpress.configure('');
    expect(agency.faults()).toEqual([]);
  });
  afterAll(() => lab?.stop());

  test('is refused until an admin allows it, and then carries the service’s mail', async () => {
    expect(await post(MAIL)).toEqual([403, 'mail_disabled']);

    expect(await allow(true)).toContain('Sent by WordPress.');
    const owner = await product
      .customer(lab.newHost(), await agency.publishPage())
      .signAndConfirm();

    expect((await product.request(owner)).state).toBe('awaiting_control');
    await lab.mail.waitForMail('team@example.org', ({ subject }) => subject.includes(owner.host));
  });

  test('carries an invitation, which is imported, signed and stopped through the site', async () => {
    const [hosts, email] = [[lab.newHost(), lab.newHost()], 'invited@example.net'];
    const body = new FormData();
    body.set(
      'file',
      new Blob([hosts.map((host) => `${host};${email}\r\n`).join('')]),
      'clients.csv',
    );
    const request = { method: 'POST', headers: await agency.signIn(), body };
    const { plan } = await (await agency.rest('/admin/invitations/preview', request)).json();
    expect((await agency.rest(`/admin/invitations?plan=${plan}`, request)).status).toBe(200);

    const { text } = await lab.mail.waitForMail(email, () => true);
    const [invite, leave] = text.match(/^http\S+/gm);
    expect(invite).toContain(agency.pagesUrl);
    const sites = await (await Page.open(invite)).submit({ signature: 'Anna Berg', accept: true });
    for (const host of hosts) expect(sites.text).toContain(`Stop checking ${host}`);
    expect((await sites.submit({ to: '' })).text).toContain(hosts[0]);
    expect((await Page.open(leave, { method: 'POST' })).text).toContain('The checks are stopped');
  });

  describeWith(['chromium'], 'a care report', () => {
    test('is released in wp-admin, mailed with its PDF, and opened through the site', async () => {
      const [host, email] = [lab.newHost(), 'cared-for@example.net'];
      await inviteClients(product, [{ host, email }]);
      const { text } = await lab.mail.waitForMail(email, () => true);
      const invitation = await Page.open(text.match(/^http\S+/m)[0]);
      await invitation.submit({ signature: 'Pat Doe', accept: true });
      // As if its checks had begun before this month. There is no worker here to make one.
      const db = new Database(`${product.home}/${SQLITE_FILE}`);
      db.prepare(
        'update series set started_at = ? where request_id in (select id from requests where host = ?)',
      ).run(Date.now() - 40 * DAY, host);
      db.close();
      // Two processes that draft at once make one draft.
      const previews = await Promise.all([1, 2].map(() => product.command('care', 'preview')));
      expect(previews.map(({ reports }) => reports.length)).toEqual([1, 1]);

      const browser = await launchChromium();
      lab.onStop(() => browser.close());
      const page = await browser.newPage({ baseURL: agency.url, reducedMotion: 'reduce' });
      await agency.signInBrowser(page);
      await page.goto('/wp-admin/admin.php?page=ct-scan&view=care');
      const client = page.getByRole('button', { name: 'Pat Doe' }).first();
      await client.waitFor();
      for (const width of [360, 1280]) {
        await page.setViewportSize({ width, height: 800 });
        await inspect(page, 'wordpress-care', '#ct-scan-admin');
      }
      await client.click();
      await page.frameLocator('.ct-preview').getByText('No check was made').waitFor();
      await inspect(page, 'wordpress-care-report', '.ct-dialog');
      await button(page, 'Release this report').click();

      const mail = await lab.mail.waitForMail(email, ({ text }) => text.includes('No check was'));
      expect(`${Buffer.from(mail.attachments[0].content as ArrayBuffer)}`).toMatch(/^%PDF/);
      const [link, pdf] = mail.text.match(/http\S+care\S+/g);
      expect(link).toContain(agency.pagesUrl);
      expect((await Page.open(link)).text).toContain('No check was made');
      expect((await fetch(pdf)).headers.get('content-type')).toBe('application/pdf');
    });
  });

  test('has both parts and exact attachments, and leaves no file behind', async () => {
    agency.wordpress.configure(constant('WP_TEMP_DIR', folder));

    expect(await post(MAIL)).toEqual([200, true]);

    const [{ subject, text, html }] = lab.mail.mailTo(MAIL.to);
    expect([subject, text.trim(), html.trim()]).toEqual([MAIL.subject, MAIL.text, MAIL.html]);
    const { from, replyTo, attachments } = await PostalMime.parse(readFileSync(`${folder}.eml`));
    expect([from.name, replyTo[0].address]).toEqual([MAIL.from_name, MAIL.reply_to]);
    expect(
      attachments.map(({ filename, content }) => [filename, Buffer.from(content as ArrayBuffer)]),
    ).toEqual([
      ['report.pdf', PDF],
      ['terms.txt', TERMS],
    ]);
    expect(readdirSync(folder)).toEqual([]);
  });

  test('sends nothing for a wrong key, an old call or a bad mail, and once for a repeat', async () => {
    const mail = { ...MAIL, to: 'once@example.net' };
    const workerKey = parseKey(readFileSync(`${product.home}/keys/worker.key`, 'utf8'));

    expect(await post(mail, { signer: workerKey })).toEqual([401, 'auth_invalid']);
    for (const seconds of [-400, 400])
      expect(await post(mail, { timestamp: timestampIn(seconds) })).toEqual([401, 'clock_skew']);
    for (const change of [
      { reply_to: 'a@example.net\nBcc: b@example.net' },
      { attachments: ['x'] },
      { html: null },
    ])
      expect(await post({ ...mail, ...change })).toEqual([422, 'mail_invalid']);
    const twoAddresses = { ...mail, to: `${mail.to}, b@example.net` };
    expect(await post(twoAddresses)).toEqual([422, 'recipient_invalid']);

    const call = { nonce: randomHex(32), timestamp: timestampIn(0) };
    const answers = await Promise.all([1, 2, 3].map(() => post(mail, call)));
    expect(answers.sort()).toEqual([
      [200, true],
      [409, 'replay'],
      [409, 'replay'],
    ]);
    expect(lab.mail.mailTo(mail.to)).toHaveLength(1);
  });

  describe('when it fails', () => {
    let server: Awaited<ReturnType<typeof startRefusingServer>>;
    let token: string;

    /** The service's own verdict on one mail, which it sends through the site. */
    async function stateOfOneMail(): Promise<string> {
      const headers = { authorization: `Bearer ${token}` };
      await fetch(`${product.url}/ct-scan/v1/admin/mail/test`, { method: 'POST', headers });
      const db = new Database(`${product.home}/${SQLITE_FILE}`, { readonly: true });
      const { state } = db
        .prepare("select state from outbox where kind = 'test' order by id desc")
        .get();
      db.close();
      return state;
    }
    const useServer = (more = '') =>
      agency.wordpress.configure(`define('SMTP_PORT', ${server.port}); ${more}`);

    beforeAll(async () => {
      server = await startRefusingServer();
      ({ token } = await product.command('operators', 'add', 'tester'));
    });
    afterAll(() => server.stop());

    test('a provider’s refusal means what it means by SMTP', async () => {
      useServer();
      for (const refusal of REFUSALS) {
        server.refuse(refusal);
        expect([...refusal.slice(0, 3), await stateOfOneMail()]).toEqual(refusal);
      }
      expect(server.accepted).toEqual([]);
    });

    test('a mail is tried again only if it cannot have left', async () => {
      agency.wordpress.configure(`define('SMTP_PORT', ${await freePort()});`);
      expect(await stateOfOneMail()).toBe('pending');
      agency.wordpress.configure("define('MAIL_FAILS', true);");
      expect(await stateOfOneMail()).toBe('unknown');
      agency.wordpress.configure("define('DIES_ON', 'wp_mail_succeeded');");
      expect(await stateOfOneMail()).toBe('unknown');

      useServer("define('COPY_TO', 'archive@example.org');");
      server.answer = (step, line) =>
        step === 'RCPT' && line.includes('archive') ? '451 Try later' : undefined;
      expect([await stateOfOneMail(), server.accepted.length]).toEqual(['unknown', 1]);
    });

    test('during an update, and without its database, the mail waits and then leaves', async () => {
      const { root } = agency.wordpress;
      const sentBefore = lab.mail.mailTo('team@example.org').length;
      await agency.inMaintenance(async () => expect(await stateOfOneMail()).toBe('pending'));

      const closed = `127.0.0.1:${await freePort()}`;
      const dropIn = `${root}/wp-content/db.php`;
      // A drop-in is looked for on each request, whereas the opcode cache would keep wp-config.php.
      writeFileSync(dropIn, `<?php $wpdb = new wpdb(DB_USER, DB_PASSWORD, DB_NAME, '${closed}');`);
      expect(await stateOfOneMail().finally(() => rmSync(dropIn))).toBe('pending');

      await waitFor('the mail', () => lab.mail.mailTo('team@example.org').length > sentBefore);
      expect(lab.mail.mailTo('team@example.org')).toHaveLength(sentBefore + 1);
    });

    test('Site Health and Connection say so, until a test mail works', async () => {
      const admin = await agency.signIn();
      const health = () => agency.run("return CT_Scan\\Site_Health::test_connection()['status'];");
      useServer();
      server.refuse(REFUSALS.find(([, , reply]) => reply.includes('not verified')));
      const page = await agency.press(admin, 'test_mail');
      expect(page).toMatch(/test mail to team@example.org failed.*not verified.*Failing\./s);
      expect(await health()).toBe('critical');

      server.refuse();
      expect(await agency.press(admin, 'test_mail')).toMatch(/was accepted.*Sent by WordPress/s);
      expect(await health()).toBe('good');
    });
  });

  test.each(['smtp', 'mail'])(
    'an unsubscribe address stays readable when PHPMailer uses %s',
    async (mailer) => {
      // PHP's mail() has no server here, so the message is built for it and then sent by SMTP.
      agency.addSnippet(
        'unsubscribe',
        `if (defined('MAILER')) {
        add_action('phpmailer_init', fn($mailer) => $mailer->Mailer = MAILER, 20);
        add_action('phpmailer_init', fn() => add_action('phpmailer_init', function ($mailer) {
          $mailer->preSend();
          file_put_contents('${folder}-built.eml', $mailer->getSentMIMEMessage());
          $mailer->isSMTP();
        }, PHP_INT_MAX));
      }`,
      );
      agency.wordpress.configure(`define('MAILER', '${mailer}');`);
      await allow(true);
      const url = `https://agency.example.com/wp-admin/admin-post.php?action=ct_scan&path=/stop/${'a'.repeat(64)}`;
      expect(await post({ ...MAIL, unsubscribe_url: url })).toEqual([200, true]);
      const built = readFileSync(`${folder}-built.eml`, 'utf8');
      expect(built).toContain(`List-Unsubscribe: <${url}>`);
      expect(built).toContain('List-Unsubscribe-Post: List-Unsubscribe=One-Click');
      const injected = { ...MAIL, unsubscribe_url: `${url}\r\nBcc: other@example.net` };
      expect(await post(injected)).toEqual([422, 'mail_invalid']);
    },
  );
});
