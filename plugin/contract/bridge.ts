import { z } from 'zod';
import { hmac, randomHex, sha256 } from './hashing';
import { mailHealth } from './mail';
import { HEADER, type SigningKey } from './signing';

/** Raised when a plugin and a service of different releases can no longer work together. */
export const CONTRACT_VERSION = 1;

/** Beside the timestamp, nonce and signature headers of a worker's call. */
export const BRIDGE_HEADER = {
  contract: 'x-ct-contract',
  context: 'x-ct-context',
  /** `callingSite` as JSON, in base64. It is apart from the context, which 0.2.0 reads strictly. */
  site: 'x-ct-site',
  /** For an upload, which is streamed: the digest that was signed, checked when the last byte has come. */
  bodyDigest: 'x-ct-body-sha256',
} as const;

export const CAPABILITIES = ['view', 'review', 'manage'] as const;
export type Capability = (typeof CAPABILITIES)[number];

/** The context header is this, as JSON, in base64. */
export const bridgeContext = z.strictObject({
  user: z
    .strictObject({ name: z.string().min(1).max(150), capabilities: z.array(z.enum(CAPABILITIES)) })
    .nullable(),
  /** X-Forwarded-For as WordPress got it, then a comma and its peer's address. Empty from cron. */
  visitor: z.string().max(2048),
});
export type BridgeContext = z.infer<typeof bridgeContext>;

const webUrl = z.url({ protocol: /^https?$/ }).max(500);

export const callingSite = z.object({
  /** WordPress's own address as it is configured, which no plugin's filter has changed. */
  address: webUrl,
  pages_url: webUrl,
  /** Its site language, such as `de_DE`. */
  locale: z.string().max(35).optional(),
});
export type CallingSite = z.infer<typeof callingSite>;

export interface BridgeCall {
  timestamp: string;
  nonce: string;
  method: string;
  /** From `/ct-scan/v1/` on, with the query exactly as it is sent. */
  path: string;
  context: string;
  bodyDigest: string;
}

export function bridgeSignature(key: SigningKey, call: BridgeCall): string {
  const { timestamp, nonce, method, path, context, bodyDigest } = call;
  return hmac(
    key.secret,
    ['ct-scan-bridge', timestamp, nonce, method, path, context, bodyDigest].join('\n'),
  );
}

export type SitePurpose = 'mail' | 'delete-posts';

/** For calls in the other direction: the service asks WordPress to send a mail, or to delete posts. */
export function siteCallSignature(
  key: SigningKey,
  purpose: SitePurpose,
  call: { timestamp: string; nonce: string; body: string | Uint8Array },
): string {
  return hmac(
    key.secret,
    [`ct-scan-${purpose}`, call.timestamp, call.nonce, sha256(call.body)].join('\n'),
  );
}

/** The headers of such a call. */
export function signSiteCall(
  key: SigningKey,
  purpose: SitePurpose,
  body: string,
  nowMs: number,
): Record<string, string> {
  const timestamp = String(Math.floor(nowMs / 1000));
  const nonce = randomHex(32);
  return {
    'content-type': 'application/json',
    [HEADER.timestamp]: timestamp,
    [HEADER.nonce]: nonce,
    [HEADER.signature]: siteCallSignature(key, purpose, { timestamp, nonce, body }),
  };
}

/** What `ct-scan connect wordpress` prints: a prefix, then `{url, key}` as JSON in base64url. */
export function connectionString(url: string, key: SigningKey): string {
  return `ctscan1_${Buffer.from(JSON.stringify({ url, key: key.secret })).toString('base64url')}`;
}

/**
 * Every refusal of a bridge or admin route, in the shape of WordPress's own. Authentication gives
 * 401 `auth_invalid` or `clock_skew` (with `server_time`), 403 `other_site`, 409 `replay` or `contract_mismatch`.
 */
export const apiError = z.object({
  code: z.string(),
  message: z.string(),
  field: z.string().optional(),
  server_time: z.int().optional(),
});
export type ApiError = z.infer<typeof apiError>;

const details = { website: z.string(), name: z.string(), email: z.string() };

/** All are POSTs under `/ct-scan/v1/bridge/`, and only the bridge key opens them. Accept-Language is the reader's. */
export const BRIDGE_ROUTES = {
  /** Lets the calling site act, or ends that. Needs `manage`, and is all that another site may call. */
  connect: {
    body: z.strictObject({ connected: z.boolean() }),
    answer: z.object({ connected: z.boolean() }),
  },
  /** Tests the connection. The first site to call, or one that asks to, becomes the registered one. */
  hello: {
    body: z.strictObject({
      /** A page's address is this followed by its path: `…/admin-post.php?action=ct_scan&path=`. */
      pages_url: webUrl,
      /** Where the service may post mail for `wp_mail`; null if it may not. */
      mail_url: webUrl.nullable(),
      /** Needs `manage`. Without it, a staging copy of a site cannot draw customers' links to itself. */
      take_over: z.boolean(),
    }),
    answer: z.object({
      contract: z.int(),
      version: z.string(),
      registered_pages_url: z.string(),
      mail_transport: z.enum(['smtp', 'wordpress', 'local']),
      mail: mailHealth.optional(),
      enabled: z.boolean(),
      worker_seen_seconds_ago: z.int().nullable(),
      /** How long the oldest job that could run has been waiting. */
      queue_age_seconds: z.int().nullable(),
    }),
  },
  /** A customer page. The bridge sends the answer's status, headers and body on as they are. */
  page: {
    body: z.strictObject({
      pages_url: webUrl,
      method: z.enum(['GET', 'POST']),
      path: z.string().max(500),
      /** The form's body on a POST, the query on a GET, still URL-encoded. */
      fields: z.string(),
    }),
    answer: z.object({
      status: z.int(),
      headers: z.record(z.string(), z.string()),
      body_base64: z.string(),
    }),
  },
  /** The first step of the form as a fragment, the same for all who ask in one language; or a notice if closed. */
  form: {
    body: z.strictObject({ pages_url: webUrl }),
    answer: z.object({
      open: z.boolean(),
      html: z.string(),
      /** Of the fragment. */
      language: z.string().optional(),
      direction: z.enum(['ltr', 'rtl']).optional(),
      /** All that can be asked for. */
      languages: z.array(z.object({ tag: z.string(), name: z.string() })).optional(),
    }),
  },
  /** For a site's own form: the details made canonical, and the texts to show. 422 names a field. */
  offer: {
    body: z.strictObject(details),
    answer: z.object({
      target: z.string(),
      name: z.string(),
      email: z.string(),
      terms_version: z.string(),
      terms_text: z.string(),
      terms_sha256: z.string(),
      summary_text: z.string(),
      summary_sha256: z.string(),
      statement: z.string(),
      /** Of these texts. */
      language: z.string().optional(),
      /** Empty, unless they are not in the language that was asked for. Then it says so, in that one. */
      notice: z.string().optional(),
    }),
  },
  /**
   * A request post as it is stored; the service judges it. The same `submission` again gives the same
   * request. A 422 is final, and its code belongs in `_ct_scan_status_detail`; retry anything else.
   */
  acceptance: {
    body: z.strictObject({
      submission: z.string().regex(/^[0-9a-f]{32}$/),
      fields: z.object({
        target: z.string(),
        name: z.string(),
        email: z.string(),
        referrer: z.string(),
      }),
      post: z.strictObject({ type: z.string(), status: z.string(), content: z.string() }),
      /** Every row of each `_ct_` key. `_ct_terms_typed_signature`, `_ct_terms_statement` and `_ct_scan_language` are optional. */
      meta: z.record(z.string(), z.array(z.string())),
    }),
    /** Each entry is written to the post as `_ct_scan_` and its name. */
    answer: z.object({
      job_id: z.int(),
      identity: z.string(),
      status: z.string(),
      authorization_expires_at: z.string(),
      confirmation_email_status: z.string(),
      /** Only if that status is `held`: the page on which the signer gets the mail. */
      continue_url: z.string().optional(),
    }),
  },
} as const;

export type BridgeRoute = keyof typeof BRIDGE_ROUTES;
export type BridgeBody<Route extends BridgeRoute> = z.infer<(typeof BRIDGE_ROUTES)[Route]['body']>;
export type BridgeAnswer<Route extends BridgeRoute> = z.infer<
  (typeof BRIDGE_ROUTES)[Route]['answer']
>;

/** The plugin sets it before it calls `wp_mail`, so an answer from WordPress without it sent nothing. */
export const MAIL_BEGUN_HEADER = 'x-ct-mail-begun';

/** `{"sent":true}`, or an error. `mail_deferred` and a 4xx come before `wp_mail` is called. */
export const mailAnswer = z
  .object({
    sent: z.boolean(),
    code: z.string(),
    message: z.string(),
    /** With `mail_failed`: how far it got. */
    data: z
      .object({
        /** PHPMailer's name for the error. */
        error: z.string().nullable(),
        /** The SMTP command that failed last, and the server's answer to it. */
        command: z.string().nullable(),
        reply: z.string().nullable(),
        /** The server asked for the message. */
        data_sent: z.boolean(),
      })
      .partial()
      .nullable(),
  })
  .partial();

/** Posted to `mail_url`. */
export interface WordPressMail {
  to: string;
  from_name: string;
  reply_to: string | null;
  /** For one-click unsubscribe (RFC 8058). */
  unsubscribe_url?: string;
  subject: string;
  text: string;
  html: string;
  attachments: { filename: string; type: string; content_base64: string }[];
}

/** Those of deleted requests, or those of one address that never became a request, up to a Unix time. */
export type PostsToDelete = { identities: string[] } | { email: string; signed_until: number };

/** `PostsToDelete` is posted to `pages_url` with this `action`. `kept` names the posts that are still there. */
export const postDeletion = {
  action: 'ct_scan_delete_posts',
  atOnce: 100,
  answer: z.object({ kept: z.array(z.string()) }),
};

/** Follows a WordPress user's name in every record, so that it is never taken for an operator's. */
export const WORDPRESS_USER_MARK = ' (WordPress)';
