import {
  type AdminAnswer,
  type AdminInput,
  EDITABLE_SETTINGS,
} from '../../../plugin/contract/admin-routes';
import { settingsSchema } from '../../../runtime/settings';
import type { Context } from '../../platform/context';
import { readFacts, writeFactOnce } from '../../platform/db/installation';
import { transact } from '../../platform/context/transaction';
import type { DraftRef } from '../../results/drafts/drafts';
import { forgetQuotaWaits } from '../../authorization/queue/claim-job';
import { ActionRefusal } from '../../platform/refusal';
import { commitLogo, readLogo } from '../../results/report/logo';
import { refresh, savedSettings, type SavedSettings } from '../../platform/settings/refresh';
import { installation } from '../../platform/tables/db';
import { writeLastingFact } from '../../platform/journal/lasting-facts';
import { demandLanguage } from '../../authorization/clients/language';
import { phrased } from '../../platform/language/phrased';
import { inputFault } from '../http/input-fault';

type Shown = AdminAnswer<'showSettings'>;

export async function showSettings(ctx: Context): Promise<Shown> {
  const { revision } = savedSettings(await refresh(ctx));
  const logo = await readLogo(ctx);
  return {
    values: Object.fromEntries(
      EDITABLE_SETTINGS.map((key) => [key, ctx.config[key] ?? '']),
    ) as Shown['values'],
    locked: EDITABLE_SETTINGS.filter((key) => ctx.config.fixed.includes(key)),
    revision,
    logo: logo ? `data:${logo.type};base64,${logo.bytes.toString('base64')}` : null,
  };
}

/** All or nothing, and only on top of the revision that the admin saw. */
export async function saveSettings(
  ctx: Context,
  { revision, values }: AdminInput<'saveSettings'>,
  logo: DraftRef | undefined,
): Promise<void> {
  await writeFactOnce(ctx.db, 'settings', JSON.stringify(savedSettings({})));
  await transact(ctx, async (tx) => {
    await installation(tx.db).where({ name: 'settings' }).forUpdate();
    const saved = savedSettings(await readFacts(tx.db));
    const next: SavedSettings = {
      revision: revision + 1,
      values: { ...saved.values, ...checked(ctx, values) },
    };
    if (saved.revision !== revision) {
      throw new ActionRefusal('stale', phrased('refusal.someone_else_changed'));
    }
    await writeLastingFact(tx, 'settings', JSON.stringify(next));
    if (logo) await commitLogo(tx, logo);
  });
  await refresh(ctx);
  await forgetQuotaWaits(ctx);
  ctx.signals.emit('work');
}

function checked(ctx: Context, values: Partial<Shown['values']>): SavedSettings['values'] {
  const result: Record<string, unknown> = {};
  for (const key of EDITABLE_SETTINGS) {
    const typed = values[key];
    if (typed === undefined) continue;
    const parsed = settingsSchema.shape[key].safeParse(
      typeof typed === 'string' ? typed.trim() || undefined : typed,
    );
    if (!parsed.success)
      throw new ActionRefusal('setting_invalid', inputFault(key, parsed.error), key);
    if (key === 'agency_language' && typeof parsed.data === 'string')
      demandLanguage(ctx, parsed.data, key);
    if (!ctx.config.fixed.includes(key)) result[key] = parsed.data;
    else if (JSON.stringify(parsed.data) !== JSON.stringify(ctx.config[key])) {
      throw new ActionRefusal(
        'setting_locked',
        phrased('refusal.fixed_service_configuration', { key }),
        key,
      );
    }
  }
  return result;
}
