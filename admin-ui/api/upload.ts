import { __, sprintf } from '@wordpress/i18n';
import { formatSize } from '../wording/format';
import { Failure, refusalIn, unanswered } from './failure';

export interface Transfer {
  file: File;
  /** From 0 to 1. */
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}

/** As `fetch`, which cannot say how much it has sent. A refusal is thrown. */
export async function postFile(
  url: string,
  headers: HeadersInit | undefined,
  body: File | FormData,
  { file, onProgress, signal }: Transfer,
): Promise<Response> {
  signal?.throwIfAborted();
  const request = new XMLHttpRequest();
  await new Promise((resolve) => {
    request.open('POST', url);
    new Headers(headers).forEach((value, name) => request.setRequestHeader(name, value));
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(total ? loaded / total : 0);
    request.onloadend = resolve;
    signal?.addEventListener('abort', () => request.abort());
    request.send(body);
  });
  if (request.status === 0) throw unanswered('POST');
  const response = new Response(request.responseText, { status: request.status });
  if (response.ok) return response;
  const refusal = await refusalIn(response);
  throw refusal.status === 413 && refusal.code === 'unreadable' ? overServerLimit(file) : refusal;
}

/** A web server does not say what its limit is. */
function overServerLimit({ size }: File): Failure {
  const message = sprintf(
    /* translators: %s: a file's size. */
    __(
      'The web server refused the file (HTTP 413): its own upload limit is below %s. Raise client_max_body_size in nginx, or LimitRequestBody in Apache.',
      'ct-scan',
    ),
    formatSize(size),
  );
  return new Failure({ code: 'web_server_limit', message }, 413);
}
