import { signSiteCall, type SitePurpose } from '../../../plugin/contract/bridge';
import type { SigningKey } from '../../../plugin/contract/signing';
import { keyFile, readKey } from '../../../runtime/keys';
import { MINUTE } from '../../../runtime/time';
import type { Context } from '../context';
import { demandMayAct } from '../journal/guard';

/** Gives a function that posts signed JSON to the connected site. */
export function siteCaller(
  ctx: Context,
  purpose: SitePurpose,
  url: string | URL,
): (payload: object, stopped?: AbortSignal) => Promise<Response> {
  const post = (key: SigningKey, body: string, stopped?: AbortSignal): Promise<Response> => {
    const headers = signSiteCall(key, purpose, body, ctx.clock.local());
    const timeout = AbortSignal.timeout(MINUTE);
    const signal = stopped ? AbortSignal.any([timeout, stopped]) : timeout;
    return fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
  };
  return async (payload, stopped) => {
    await demandMayAct(ctx);
    await ctx.keys.refresh().catch(() => undefined);
    const [current = readKey(keyFile(ctx.config, 'bridge')), ...earlier] = ctx.keys.valid.bridge;
    const body = JSON.stringify(payload);
    let answer = await post(current, body, stopped);
    // After a rotation the site keeps its key until it is given the new one.
    for (const key of earlier) {
      if (answer.status !== 401) break;
      await answer.body?.cancel();
      answer = await post(key, body, stopped);
    }
    return answer;
  };
}
