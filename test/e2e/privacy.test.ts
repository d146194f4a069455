import { writeFileSync } from 'node:fs';
import { filesNaming } from '../support/files-naming';
import { Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { describeWith } from '../lab/requirements';
import { waitFor } from '../lab/wait';

describeWith(['lab'], 'erasure at a provider', () => {
  let lab: Lab;
  beforeAll(async () => (lab = await Lab.start()));
  afterAll(() => lab?.stop());

  test('one installation erases through another that is down at first, across a restart', async () => {
    const secret = `${lab.folder}/shared.secret`;
    writeFileSync(secret, 'a secret that both ends know');
    const provider = await Installation.create(lab, {
      settings: { privacy_provider_secret_file: secret },
    });
    const branch = {
      name: 'branch',
      url: `${provider.url}/v1/privacy/provider`,
      secret_file: secret,
    };
    const caller = await Installation.create(lab, {
      settings: { privacy_providers: JSON.stringify([branch]) },
    });
    const [providing] = await Promise.all([provider.serve(), caller.start()]);

    const site = await lab.addSite();
    const customer = await caller.customer(site.host).signAndConfirm();
    await customer.proveByDns();
    const { id } = await caller.finished(customer);
    await caller.command('report', 'send', `${id}`);
    await Object.assign(provider.customer(lab.newHost()), { email: customer.email }).sign();

    const preview = await caller.command('privacy', 'erase', customer.email.toUpperCase());
    expect(preview.kept).toMatchObject([{ id, as: 'evidence' }]);
    expect(preview.providers[0].sections).toContainEqual({
      name: 'requests (unconfirmed)',
      action: 'delete',
    });
    await providing.stop();
    const { code, stdout } = await caller
      .command('privacy', 'confirm', preview.confirm_token)
      .catch((error) => error);
    expect([code, JSON.parse(stdout).providers]).toEqual([
      3,
      [{ provider: 'branch', status: 'pending', error: 'unavailable' }],
    ]);
    const address = new RegExp(customer.email, 'i');
    expect(filesNaming(caller.home, address)).toEqual(['ct-scan.sqlite']);

    await caller.stop();
    await provider.serve();
    expect(filesNaming(provider.home, address)).not.toEqual([]);
    await caller.serve();
    await waitFor('the provider to erase', () => filesNaming(provider.home, address).length === 0);
    await waitFor('the queue to empty', () =>
      caller.command('privacy', 'pending').catch(() => false),
    );
    expect((await caller.command('privacy', 'export', customer.email)).complete).toBe(true);
  });
});
