import type { Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { startRelay } from '../lab/relay';
import { describeWith } from '../lab/requirements';
import { type Agency, connectedAgency, php } from '../lab/wordpress-agency';
import { constant } from '../lab/wordpress-recorder';

// Slashing, kses and the formatting filters would each change one of these.
const NAME = 'Zoë O\'Neil \\\\ "Z" & Co 🙂';
const TERMS = 'Fees < 5 & <b onclick="x">rising</b>.\r\nC:\\new\\"terms" &amp; more.\n';

describeWith(['lab'], 'a WordPress site with a form of its own', () => {
  let lab: Lab;
  let product: Installation;
  let agency: Agency;

  const outcomeOf = (call: string) =>
    agency.run(`$result = ${call};
      return is_wp_error($result)
        ? ['error' => $result->get_error_code(), 'field' => $result->get_error_data()['field'] ?? null]
        : $result;`);
  const offer = (host = lab.newHost(), name = NAME) =>
    outcomeOf(
      `ct_scan_offer(...${php([` ${host.toUpperCase()}/about `, name, `${host}@example.net`])})`,
    );
  const submit = (ticket: string, signature = NAME, accepted = true) =>
    outcomeOf(`ct_scan_submit(...${php([ticket, signature, accepted, 'Spring Fair'])})`);
  const metaOf = (id: number) => agency.run(`return array_map('current', get_post_meta(${id}));`);
  const requestsFor = async ({ target }) =>
    (await product.command('requests', 'list')).filter((request) => request.target === target);
  const runCron = () =>
    agency.run(`
      $is_due = (bool) wp_next_scheduled('ct_scan_hand_over');
      wp_clear_scheduled_hook('ct_scan_hand_over');
      if ($is_due) do_action('ct_scan_hand_over');
      return $is_due;`);

  /** What a site's own recorder does. `changes` may give a key no row, or several. */
  function record(shown, changes: Record<string, string[]> = {}): Promise<number> {
    const fields = { target: shown.target, name: shown.name, email: shown.email, referrer: 'fair' };
    const contract = `${shown.summary_text}Referred by: fair\n`;
    const meta = {
      _ct_scan_target: [fields.target],
      _ct_scan_name: [fields.name],
      _ct_scan_email: [fields.email],
      _ct_ref: ['fair'],
      _ct_terms_saved: ['1'],
      _ct_terms_version: [shown.terms_version],
      _ct_terms_accepted_at: [new Date().toISOString().replace(/\.\d+/, '')],
      _ct_terms_contract: [contract],
      _ct_terms_binding: ['1'],
      _ct_terms_snapshot: [shown.terms_text],
      _ct_terms_sha256: [shown.terms_sha256],
      _ct_terms_shown_digest: [shown.terms_sha256],
      _ct_summary_text: [shown.summary_text],
      _ct_summary_sha256: [shown.summary_sha256],
      _ct_summary_shown_digest: [shown.summary_sha256],
      ...changes,
    };
    return agency.run(`
      kses_remove_filters();
      $id = wp_insert_post(wp_slash(['post_type' => 'ct_promo_request', 'post_status' => 'private', 'post_content' => ${php(contract)}]));
      foreach (${php(meta)} as $key => $rows) foreach ($rows as $row) add_post_meta($id, $key, wp_slash($row));
      do_action('ct_promo_request_ready', $id, ${php(fields)});
      do_action('ct_promo_request_ready', "$id", ${php(fields)});
      return $id;`);
  }

  beforeAll(async () => {
    lab = await Lab.start();
    ({ product, agency } = await connectedAgency(lab));
    const published = await agency.rest('/admin/terms', {
      method: 'POST',
      headers: { ...(await agency.signIn()), 'content-type': 'application/json' },
      body: JSON.stringify({ version: '2027-01-01-r9', text: TERMS }),
    });
    expect(published.status).toBe(200);
  });
  afterEach(() => expect(agency.faults()).toEqual([]));
  afterAll(() => lab?.stop());

  test('ct_scan_submit() keeps the evidence byte for byte, and a second click adds nothing', async () => {
    const shown = await offer();
    expect(shown.terms_text).toContain('C:\\new\\"terms" &amp; more.');

    const id = await submit(shown.ticket);

    expect(await submit(shown.ticket)).toBe(id);
    const requests = await requestsFor(shown);
    expect(requests).toHaveLength(1);
    expect(await metaOf(id)).toMatchObject({
      _ct_scan_job_id: `${requests[0].id}`,
      _ct_scan_status: 'awaiting_confirmation',
      _ct_scan_name: NAME,
      _ct_ref: 'spring-fair',
      _ct_terms_typed_signature: NAME,
      _ct_terms_snapshot: shown.terms_text,
    });
    await lab.mail.waitForMail(shown.email, ({ text }) => text.includes('/confirm/'));
  });

  test('what an own form showed in German is what is signed, and its mail is in German', async () => {
    const added = await agency.rest('/admin/terms/texts', {
      method: 'POST',
      headers: { ...(await agency.signIn()), 'content-type': 'application/json' },
      body: JSON.stringify({ language: 'de', text: 'Unsere AGB' }),
    });
    expect(added.status).toBe(200);
    const details = [lab.newHost(), NAME, 'deutsch@example.net', 'de_AT'];
    const shown = await outcomeOf(`ct_scan_offer(...${php(details)})`);
    expect(shown).toMatchObject({ language: 'de', terms_text: 'Unsere AGB' });
    expect(shown.summary_text).toContain('Prüfumfang');

    await submit(shown.ticket);

    const [{ id }] = await requestsFor(shown);
    const { acceptance } = await product.command('requests', 'show', `${id}`);
    expect(acceptance).toMatchObject({ language: 'de', summary: shown.summary_text });
    await lab.mail.waitForMail(shown.email, ({ html }) => html.includes('lang="de"'));
  });

  test('bad details, an altered ticket, no signature and no tick each name their field', async () => {
    const { ticket, name } = await offer(lab.newHost(), 'Pat <script>');
    const countPosts = () => agency.run("return wp_count_posts('ct_promo_request')->private;");
    const before = await countPosts();

    expect(name).toBe('Pat script');
    expect(await offer('not a site')).toEqual({ error: 'details_invalid', field: 'website' });
    expect(await submit(`A${ticket}`)).toEqual({ error: 'ticket_invalid', field: 'ticket' });
    expect(await submit(ticket, ' \u00a0')).toEqual({
      error: 'signature_invalid',
      field: 'signature',
    });
    expect(await submit(ticket, NAME, false)).toEqual({ error: 'not_accepted', field: 'accept' });
    expect(await countPosts()).toBe(before);
  });

  test('ct_promo_request_ready queues a complete post once, and says why it refuses another', async () => {
    const [good, altered, doubled] = [await offer(), await offer(), await offer()];

    expect(await metaOf(await record(good))).toMatchObject({
      _ct_scan_status: 'awaiting_confirmation',
    });
    expect(
      await metaOf(await record(altered, { _ct_terms_snapshot: ['Other terms'] })),
    ).toMatchObject({
      _ct_scan_status: 'not_queued',
      _ct_scan_status_detail: 'binding_mismatch',
    });
    expect(await metaOf(await record(doubled, { _ct_terms_binding: ['1', '1'] }))).toMatchObject({
      _ct_scan_status: 'not_queued',
      _ct_scan_status_detail: 'evidence_duplicate',
    });
    expect(await Promise.all([good, altered, doubled].map(requestsFor))).toMatchObject([
      [{}],
      [],
      [],
    ]);
  });

  test('an acceptance whose answer was lost is handed over again, and makes one request', async () => {
    const shown = await offer();
    const relayUrl = await startRelay(lab, [product.url], () => ({ loses: 'answer' }));
    const { connection } = await product.command('connect', 'wordpress', '--url', relayUrl);

    agency.wordpress.configure(constant('CT_SCAN_CONNECTION', connection));
    const id = await record(shown);
    agency.wordpress.configure('');
    expect(await metaOf(id)).toMatchObject({ _ct_scan_status: 'waiting_for_service' });
    const [request] = await requestsFor(shown);

    expect(await runCron()).toBe(true);

    expect(await metaOf(id)).toMatchObject({ _ct_scan_job_id: `${request.id}` });
    expect(await requestsFor(shown)).toHaveLength(1);
  });

  test('while the service is down acceptances wait, as signed, until an admin looks', async () => {
    const [submitted, recorded, trashed] = [await offer(), await offer(), await offer()];
    const admin = await agency.signIn();
    await product.stop();

    expect(await offer()).toMatchObject({ error: 'unavailable' });
    const ids = [await submit(submitted.ticket), await record(recorded), await record(trashed)];
    await agency.run(
      `update_post_meta(${ids[1]}, '_ct_scan_email', 'edited@example.net'); wp_trash_post(${ids[2]});`,
    );
    expect([await runCron(), await runCron()]).toEqual([true, true]);
    expect(await agency.adminPage(admin, 'edit.php')).toContain('3 signed requests are waiting');
    expect(await agency.adminPage(admin)).toContain(`${submitted.target}, signed`);

    await product.serve();
    await agency.run("delete_transient('ct_scan_handover_tried');");
    expect(await agency.adminPage(admin, 'edit.php')).not.toContain('are waiting');

    await lab.mail.waitForMail(recorded.email, ({ text }) => text.includes('/confirm/'));
    expect(await Promise.all([submitted, recorded, trashed].map(requestsFor))).toMatchObject([
      [{}],
      [{}],
      [],
    ]);
    expect([await runCron(), await runCron()]).toEqual([true, false]);
  });

  test('in a flood the form is told that no mail left, and where its visitor gets one', async () => {
    const headers = { ...(await agency.signIn()), 'content-type': 'application/json' };
    const setLimit = async (unconfirmed_daily_limit: number) => {
      const { revision } = await (await agency.rest('/admin/settings', { headers })).json();
      const body = JSON.stringify({ revision, values: { unconfirmed_daily_limit } });
      await agency.rest('/admin/settings', { method: 'POST', headers, body });
    };
    await submit((await offer()).ticket);
    await setLimit(1);

    const { ticket, email } = await offer();
    for (let click = 1; click <= 2; click += 1) {
      const error = await agency.run(`$error = ct_scan_submit(${php(ticket)}, 'Pat', true);
        return [$error->get_error_code(), $error->get_error_message()];`);
      expect(error).toEqual(['mail_held', expect.stringContaining(`${agency.pagesUrl}/sent/`)]);
      expect(await (await fetch(/http\S+/.exec(error[1])[0])).text()).toContain('One more step');
    }
    expect(lab.mail.mailTo(email)).toEqual([]);
    await setLimit(100);
  });

  test('uninstalling removes the key and the capabilities, and leaves the evidence', async () => {
    const id = await submit((await offer()).ticket);
    const evidence = await metaOf(id);
    await agency.run("get_role('editor')->add_cap('ct_scan_review');");

    await agency.setActive(false);
    await agency.run("uninstall_plugin('ct-scan/ct-scan.php');");

    const leftovers = `global $wpdb; return $wpdb->get_col("SELECT option_name FROM $wpdb->options WHERE CONCAT(option_name, option_value) LIKE '%ct\\\\_scan%'");`;
    expect(await agency.run(leftovers)).toEqual([]);
    expect(await metaOf(id)).toEqual(evidence);
    expect(await agency.run(`return get_post(${id})->post_content;`)).toBe(
      evidence._ct_terms_contract,
    );
  });
});
