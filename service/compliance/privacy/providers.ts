import { z } from 'zod';
import {
  exportSection,
  type ExportSection,
  planSection,
  type PlanSection,
  type ProviderAnswer,
  type ProviderCall,
  type ProviderError,
} from '../../../plugin/contract/privacy';
import { timedSignature } from '../../../plugin/contract/timed-signature';
import type { Provider } from '../../../runtime/privacy-settings';
import { readUpTo } from '../../../runtime/read-up-to';
import { SECOND } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { type ProviderRoute, sharedSecret, SIGNATURE_HEADER } from './protocol';
import { demandMayAct } from '../../platform/journal/guard';

/** Well inside the 300 seconds that a provider allows. */
const MAX_LEAD_S = 60;

const lastSigned = new WeakMap<Provider, number>();

class Failed extends Error {
  constructor(readonly kind: ProviderError) {
    super(kind);
  }
}

/** As configured, but whichever holds the account last: the others may need it to find their rows. */
export function providersInOrder({ config }: Context): Provider[] {
  return config.privacy_providers.toSorted((a, b) => Number(a.account) - Number(b.account));
}

export function exportFromProviders(
  ctx: Context,
  call: ProviderCall,
): Promise<ProviderAnswer<ExportSection>[]> {
  return askEach(ctx, 'export', call, exportSection);
}

export async function planWithProviders(
  ctx: Context,
  call: ProviderCall,
): Promise<{ providers: ProviderAnswer<PlanSection>[]; plannedAt: number }> {
  const providers = await askEach(ctx, 'erase/plan', call, planSection);
  const times = providersInOrder(ctx).map((provider) => lastSigned.get(provider) ?? 0);
  return { providers, plannedAt: Math.max(0, ...times) };
}

/** Null if it has applied. The body is the plan's, so a later `t` keeps the signatures apart. */
export async function applyAtProvider(
  ctx: Context,
  provider: Provider,
  call: ProviderCall,
  plannedAt: number,
): Promise<ProviderError | null> {
  try {
    const answer = await post(ctx, provider, 'erase/apply', call, plannedAt + 1);
    await answer.body?.cancel().catch(() => undefined);
    return null;
  } catch (error) {
    return noted(ctx, provider, 'erase/apply', error);
  }
}

async function askEach<Section>(
  ctx: Context,
  route: ProviderRoute,
  call: ProviderCall,
  section: z.ZodType<Section>,
): Promise<ProviderAnswer<Section>[]> {
  const answers: ProviderAnswer<Section>[] = [];
  for (const provider of providersInOrder(ctx)) {
    try {
      const body = await bodyOf(await post(ctx, provider, route, call), provider);
      answers.push({ provider: provider.name, status: 'ok', sections: sectionsIn(body, section) });
    } catch (cause) {
      const error = noted(ctx, provider, route, cause);
      answers.push({ provider: provider.name, status: 'failed', error });
    }
  }
  return answers;
}

/** Only the kind is passed on or logged: a provider's own words may repeat the subject. */
function noted(
  ctx: Context,
  provider: Provider,
  route: ProviderRoute,
  cause: unknown,
): ProviderError {
  const error = cause instanceof Failed ? cause.kind : 'unavailable';
  ctx.log.warn({ provider: provider.name, route, error }, 'a privacy provider failed');
  return error;
}

function nextTime(ctx: Context, provider: Provider, atLeast: number): number {
  const now = Math.floor(ctx.clock.local() / SECOND);
  const later = Math.min((lastSigned.get(provider) ?? 0) + 1, now + MAX_LEAD_S);
  const seconds = Math.max(now, later, atLeast);
  lastSigned.set(provider, seconds);
  return seconds;
}

async function post(
  ctx: Context,
  provider: Provider,
  route: ProviderRoute,
  { subject, request_id }: ProviderCall,
  atLeast = 0,
): Promise<Response> {
  await demandMayAct(ctx);
  const secret = sharedSecret(ctx, provider);
  if (secret === undefined) throw new Failed('not_configured');
  const body = JSON.stringify({ subject, request_id });
  const answer = await fetch(`${provider.url}/${route}`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      [SIGNATURE_HEADER]: timedSignature(secret, nextTime(ctx, provider, atLeast), body),
    },
    body,
    // A redirect would hand the address and a usable signature to whoever it names.
    redirect: 'manual',
    signal: AbortSignal.timeout(provider.timeout_seconds * SECOND),
  });
  if (answer.ok) return answer;
  await answer.body?.cancel();
  const { status } = answer;
  throw new Failed(status >= 500 ? 'unavailable' : status >= 400 ? 'rejected' : 'invalid_response');
}

async function bodyOf(answer: Response, provider: Provider): Promise<Buffer> {
  const chunks = (answer.body ?? []) as AsyncIterable<Uint8Array>;
  const body = await readUpTo(chunks, provider.max_response_bytes);
  if (body === null) throw new Failed('invalid_response');
  return body;
}

function sectionsIn<Section>(body: Buffer, section: z.ZodType<Section>): Section[] {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(body);
    // With a reviver, nesting that is too deep to pass on fails here.
    const json: unknown = JSON.parse(text, (_key, value: unknown) => value);
    return z.object({ sections: z.array(section) }).parse(json).sections;
  } catch {
    throw new Failed('invalid_response');
  }
}
