import express, { type ErrorRequestHandler, type Request } from 'express';
import type { z } from 'zod';
import type { ApiError } from '../../../plugin/contract/bridge';
import { OperatorError } from '../../../runtime/errors';
import type { Context } from '../../platform/context';
import { isBusy } from '../../platform/db/faults';
import { SchemaMismatch } from '../../platform/db/schema';
import { ActionRefusal } from '../../platform/refusal';
import { SECOND } from '../../../runtime/time';
import { phrased } from '../../platform/language/phrased';
import { type Say, sayEnglish } from '../../platform/language/wording';
import { inputFault } from './input-fault';

// What the bridge's routes and the admin routes have in common.

/** Room for the largest terms or logo, once escaped. */
const MAX_BODY = '4mb';

export const readBody = express.raw({ type: () => true, inflate: false, limit: MAX_BODY });

export function bodyOf(req: Request): Buffer {
  return (req.body as Buffer | undefined) ?? Buffer.alloc(0);
}

export function bearerToken(req: Request): string | undefined {
  return /^bearer +(\S+)$/i.exec(req.get('authorization') ?? '')?.[1];
}

export function jsonOf(req: Request): unknown {
  try {
    // With a reviver, nesting that is too deep to store fails here.
    return JSON.parse(bodyOf(req).toString() || '{}', (_key, value: unknown) => value);
  } catch {
    throw new ActionRefusal('json_invalid', 'The body is not valid JSON, or is nested too deeply.');
  }
}

export function parseInput<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0]?.path.join('.') || undefined;
  throw new ActionRefusal('input_invalid', inputFault(field, parsed.error), field);
}

export function apiErrors(
  ctx: Context,
  sayFor: (req: Request) => Say = () => sayEnglish,
): ErrorRequestHandler {
  return (error: unknown, req, res, next) => {
    // A browser shows no answer until it has sent all of an upload.
    req.resume();
    const refusal = refusalFor(ctx, error);
    const { reason: code, field, status } = refusal;
    const body: ApiError = { code, message: refusal.said(sayFor(req)), field };
    if (code === 'clock_skew') body.server_time = Math.floor(ctx.clock.local() / SECOND);
    if (res.headersSent) next(error);
    else res.status(status).set('cache-control', 'no-store').json(body);
  };
}

function refusalFor(ctx: Context, error: unknown): ActionRefusal {
  if (error instanceof ActionRefusal) return error;
  if (error instanceof SchemaMismatch) return new ActionRefusal('schema_mismatch', error.message);
  if (error instanceof OperatorError) return new ActionRefusal('needs_operator', error.message);
  // As Express gives it, for a body or an address that it cannot read.
  const { status = 500 } = error as { status?: number };
  if (status === 413) return new ActionRefusal('too_large', 'The body may have 4 MB at most.');
  if (status === 415)
    return new ActionRefusal('encoding_unsupported', 'The body must not be compressed.');
  if (status < 500) return new ActionRefusal('request_invalid', 'The request could not be read.');
  if (isBusy(error)) return new ActionRefusal('busy', phrased('refusal.busy'));
  ctx.log.error({ err: error }, 'an API call failed');
  return new ActionRefusal('internal_error', phrased('refusal.internal'));
}
