import { __, sprintf } from '@wordpress/i18n';
import type { ApiError } from '../../plugin/contract/bridge';
import { config } from '../config';

/** Why something did not happen, in words for the person. `status` is 0 if nothing answered. */
export class Failure extends Error {
  readonly code: string;
  readonly field: string | undefined;

  constructor(
    { code, message, field }: ApiError,
    readonly status = 0,
  ) {
    super(message);
    this.code = code;
    this.field = field;
  }
}

export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure({
    code: 'unexpected',
    message: error instanceof Error ? error.message : String(error),
  });
}

export function unanswered(method: string | undefined): Failure {
  return new Failure({
    code: 'no_answer',
    message:
      method === 'GET'
        ? __('The server did not answer. Check your connection.', 'ct-scan')
        : __(
            'The server did not answer, so this may or may not have been done. Check before you try again.',
            'ct-scan',
          ),
  });
}

export function unreadable(status: number): Failure {
  const message = sprintf(
    /* translators: %d: an HTTP status code. */
    __(
      'The server’s answer (HTTP %d) could not be read. A proxy, a firewall or another plugin may be in the way.',
      'ct-scan',
    ),
    status,
  );
  return new Failure({ code: 'unreadable', message }, status);
}

export async function refusalIn(response: Response, method = 'POST'): Promise<Failure> {
  const { status } = response;
  const { code, message, field } = ((await response.json().catch(() => null)) ??
    {}) as Partial<ApiError>;
  if (typeof code !== 'string' || typeof message !== 'string') {
    // A proxy or PHP gave up waiting, which does not stop the service.
    return status >= 500 && method !== 'GET' ? unanswered(method) : unreadable(status);
  }
  return new Failure({ code, message: signInAdvice(code, status) ?? message, field }, status);
}

function signInAdvice(code: string, status: number): string | null {
  if (config.mode === 'standalone' && status === 401) {
    return __(
      'You are not signed in. Run “ct-scan operators link NAME” on the server, open the link that it prints, then try again.',
      'ct-scan',
    );
  }
  return code === 'rest_cookie_invalid_nonce'
    ? __(
        'Your WordPress session has ended. Log in again in another tab, then try again.',
        'ct-scan',
      )
    : null;
}
