import { mkdirSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { sha256 } from '../../plugin/contract/hashing';
import { DAY } from '../../runtime/time';
import { PROOF_FILE } from '../lab/customer';
import { isOpen } from '../lab/installation';
import type { Lab } from '../lab/lab';
import { ADDRESSES } from '../lab/network';
import { Page } from '../lab/page';
import { Site } from '../lab/site';
import type { Board, Progress } from './board';
import type { Deployment } from './deployment';
import type { Random } from './random';

const NAME = 'Pat Doe';
const MAIL_PATIENCE_MS = 8000;
/** A mail that was written before a Stop may take this long to arrive. */
const HAND_OFF_MS = 30_000;
/** About as long as a run takes from falling due to its last request. */
const LAST_RUN_MS = 8000;
/** In the past, but after the last restore: a run that fell due before that waits for a person. */
export const DUE = "coalesce((select value + 1 from installation where name = 'restored_at'), 0)";
export const EVIDENCE = 'The registrar confirmed the owner by letter.';

/** What one customer and the admin were told. The product must stand by all of it. */
export interface Promises {
  host: string;
  email: string;
  /** How many signatures were acknowledged. */
  signatures: number;
  confirmed: boolean;
  standing: boolean;
  /** When the answer to a Stop or a revocation arrived. */
  stoppedAt?: number;
  /** No alert or care report about their site may arrive after this. */
  mailEndsAt?: number;
  /** Whether the last signature was made after that. */
  signedAfterStop?: boolean;
  revokedAt?: number;
  reportReleased: boolean;
  /** They signed for site-care-v1, which allows further checks. */
  isInCare?: boolean;
  /** How many the admin was told had started. */
  furtherChecks?: number;
  /** Their site was defaced until then. */
  repairedAt?: number;
  /** They are due a care report, and name two people to get it too. */
  care?: {
    reader: string;
    /** Never answers. */
    bystander: string;
    saidYes?: boolean;
    hasLeft?: boolean;
    /** By address: how the admin was shown each copy that was due, once none waited any more. */
    copies?: Record<string, string>;
  };
  /** A restore undid part of its record, so it is judged by what the site and the owner saw. */
  rewound?: boolean;
  /** Why the job was not seen to its end. */
  unfinished?: string;
}

/** Through WordPress, a page's path is a parameter. */
export function linksIn(mails: { text: string }[], kind: 'confirm' | 'stop' | 'status' | 'join') {
  const pattern = new RegExp(`http://\\S+(?:/|%2F)${kind}(?:/|%2F)([\\w.-]+)`, 'g');
  return mails.flatMap(({ text }) =>
    [...text.matchAll(pattern)].map(([url, token]) => ({ url, token })),
  );
}

/** Call it once a Stop has been answered. Only a mail whose hand-off had begun is given time to arrive. */
export async function noteEndOfMail(deployment: Deployment, owner: Promises): Promise<void> {
  const begun = await deployment.query(
    `select id from outbox where state = 'unknown' and (
      care_report_id in (select id from care_reports where mailbox = ?)
      or kind = 'site_alerts' and id in (
        select mail_id from alerts join requests on requests.id = request_id where recipient = ?))`,
    owner.email,
    owner.email,
  );
  owner.mailEndsAt = Date.now() + (begun.length > 0 ? HAND_OFF_MS : 0);
}

/** Every name is a site. The homepages of `hops-…` are three redirects away, so their scans last. */
export async function publishSites(lab: Lab): Promise<void> {
  const root = `${lab.folder}/sites`;
  mkdirSync(root, { recursive: true });
  writeFileSync(`${root}/index.html`, '<!doctype html><title>A site</title>');
  const certificate = lab.authority.issue(['*.example.com']);
  const common = `root ${root}; location = ${PROOF_FILE} { root ${root}/$host; }
    location = /index.html { try_files /$host/index.html /index.html =404; }`;
  const hops = ['/', '/1', '/2'].map(
    (path, n) => `location = ${path} { return 302 ${n < 2 ? `/${n + 1}` : '/index.html'}; }`,
  );
  await lab.nginx.addServer(['~^plain-'], certificate, common);
  await lab.nginx.addServer(['~^hops-'], certificate, [common, ...hops].join('\n'));
  await lab.dns.publish({ name: '*.example.com', type: 'A', value: ADDRESSES.web });
}

/** One site's way from the form to the report. Whoever gets no answer tries again, as people do. */
export class Job {
  readonly promises: Promises;
  /** Never rejects. */
  readonly ended: Promise<void>;
  private readonly rewound = new AbortController();
  private readonly abandoned: AbortSignal;
  private isOver = false;
  private lastFailure = 'nothing failed';

  constructor(
    number: number,
    protected readonly deployment: Deployment,
    private readonly board: Board,
    protected readonly random: Random,
    abandoned: AbortSignal,
  ) {
    this.promises = {
      host: `${random.chance(0.1) ? 'hops' : 'plain'}-${number}.example.com`,
      email: `owner-${number}@example.net`,
      signatures: 0,
      confirmed: false,
      standing: random.stream('standing').chance(0.25),
      reportReleased: false,
    };
    this.abandoned = AbortSignal.any([abandoned, this.rewound.signal]);
    this.ended = this.act()
      .catch((error) => {
        if (this.rewound.signal.aborted) return;
        this.promises.unfinished = `${error.message} (last failure: ${this.lastFailure})`;
      })
      .finally(() => (this.isOver = true));
  }

  /** Gives up, because the database is about to be put back. False if it had ended already. */
  rewind(): boolean {
    this.rewound.abort();
    return !this.isOver;
  }

  protected async act(): Promise<void> {
    const { random } = this;
    // Most are vouched for by the admin: a proof costs a DNS reload or a second sandbox.
    const proof = random.chance(0.2) ? random.pick(['dns_txt', 'https_file']) : undefined;
    const [isStopped, isRevoked, isReported] = [0.15, 0.1, 0.25].map((p) => random.chance(p));
    const { standing } = this.promises;
    const signed = await this.sign(standing);
    const status = await this.confirm(signed);
    await Promise.all([
      this.prove(signed, status, proof),
      !standing && isStopped && this.stop(random.stream('stop'), signed),
      !standing && isRevoked && this.revoke(random.stream('revoke')),
    ]);
    const { id, state } = await this.until((request) => !isOpen(request));
    // A report of an unknown outcome would rightly shut out a late receipt.
    if (isReported && state !== 'failed_unknown') {
      this.promises.reportReleased = (await this.admin(`/requests/${id}/report`)) === 200;
    }
    if (standing) await this.keepUp(id, random.stream('series'));
  }

  /** A run or two, and then a Stop, a revocation or the last day, while a further run falls due. */
  private async keepUp(id: number, random: Random): Promise<void> {
    const fallDue = () => this.persist(() => this.fallDue(id));
    const nextRun = async () => {
      const last = await this.until((request) => !isOpen(request));
      // Again and again, because a late receipt sets the next date anew.
      do await fallDue();
      while ((await this.until()).id === last.id);
    };
    await nextRun();
    if (random.chance(0.3)) await nextRun();
    const ending = random.pick(['stop', 'revoke', 'last day'] as const);
    if (ending === 'last day') await this.reachLastDay(id, random);
    else {
      const further = this.until((request) => !isOpen(request)).then(fallDue);
      await Promise.all([this[ending](random, id), further]);
    }
    await this.persist(async () => {
      const [{ ended_at }] = await this.deployment.query(
        'select ended_at from series where request_id = ?',
        id,
      );
      if (ended_at === null) throw new Error('The series has not ended.');
    });
  }

  /** Days cannot be waited out, so the series' own dates are brought forward. False while a run is open. */
  protected async fallDue(id: number, endsAt?: number): Promise<boolean> {
    const { affectedRows } = (await this.deployment.query(
      `update series set next_run_at = ${DUE}, due_at = 0, ends_at = coalesce(?, ends_at)
        where request_id = ? and next_run_at is not null`,
      endsAt ?? null,
      id,
    )) as unknown as { affectedRows: number };
    return affectedRows > 0;
  }

  /**
   * The end comes before the run that is due, or in the middle of it. It is moved only between runs,
   * because a run takes its expiry from it: moving it under an open one is tampering, and is seen as such.
   */
  private async reachLastDay(id: number, random: Random): Promise<void> {
    const leftMs = random.chance(0.2) ? 1 : Math.round(random.between(1000, LAST_RUN_MS));
    await this.persist(async () => {
      // The database's clock may have been set back, and what has run was within its term.
      const [{ now, ends_at }] = await this.deployment.query(
        `select greatest(round(unix_timestamp(now(3)) * 1000), max(at)) as now, max(ends_at) as ends_at
          from series join requests on series_id = series.request_id
          join events on events.request_id = requests.id where series_id = ?`,
        id,
      );
      // An earlier try may have been stored without an answer.
      const isMoved = ends_at - now < DAY;
      if (!isMoved && !(await this.fallDue(id, Number(now) + leftMs)))
        throw new Error('A run is still open.');
    });
  }

  /** Gives the request's id. */
  protected async sign(standing: boolean, profile = 'passive-site-v1'): Promise<number> {
    const { host, email } = this.promises;
    const often = standing ? { repeat: 'daily', months: '12' } : {};
    const release = await this.persist(() => this.deployment.offer.hold(profile));
    try {
      const form = await this.persist(() => Page.open(this.deployment.product.url));
      const terms = await this.persist(() =>
        form.submit({ website: host, name: NAME, email, ...often }),
      );
      await this.persist(() => terms.submit({ signature: NAME, accept: true }));
    } finally {
      release();
    }
    const earlier = this.promises.signatures++;
    const signed = (all: Progress[]) => all.filter(({ run_number }) => run_number === 1)[earlier];
    return (await this.untilFound(signed)).id;
  }

  /** Gives the status page, unless the answer that held it was lost. */
  protected async confirm(id: number): Promise<Page | undefined> {
    const link = await this.mailedLink('confirm', id);
    if (link === undefined) return undefined;
    return this.persist(async () => {
      try {
        const status = await Page.open(link, { method: 'POST' });
        this.promises.confirmed = true;
        return status;
      } catch (error) {
        if ((await this.untilOf(id)).state === 'awaiting_confirmation') throw error;
      }
    });
  }

  protected async prove(id: number, status?: Page, method?: string): Promise<void> {
    if (status && method) {
      await this.publishProof(method, /ct-scan-verify=(\w+)/.exec(status.text)[1]);
      await status.submit({ method }).catch(() => undefined);
    }
    await this.persist(async () => {
      const { state } = await this.untilOf(
        id,
        ({ control_state }) => control_state !== 'requested' && control_state !== 'checking',
      );
      if (state !== 'awaiting_control') return;
      const answer = await this.admin(`/requests/${id}/authorize`, { evidence: EVIDENCE });
      if (answer !== 200) throw new Error(`The authority review was refused with ${answer}.`);
    });
  }

  private async publishProof(method: string, challenge: string): Promise<void> {
    const { lab } = this.deployment;
    const { host } = this.promises;
    if (method === 'https_file') {
      new Site(host, `${lab.folder}/sites`, lab.nginx).publishFile(PROOF_FILE, challenge);
    } else {
      await lab.dns.publish(
        // With a name below it, the wildcard no longer answers for the host.
        { name: host, type: 'A', value: ADDRESSES.web },
        { name: `_ct-scan-challenge.${host}`, type: 'TXT', value: `ct-scan-verify=${challenge}` },
      );
    }
  }

  private async stop(random: Random, id: number): Promise<void> {
    const link = await this.mailedLink('stop', id);
    await this.someMoment(random);
    if (link !== undefined) await this.pressStop(link);
  }

  protected async pressStop(link: string): Promise<void> {
    await this.persist(() => Page.open(link, { method: 'POST' }));
    this.promises.stoppedAt = Date.now();
    await this.persist(() => noteEndOfMail(this.deployment, this.promises));
  }

  private async revoke(random: Random): Promise<void> {
    const { id } = await this.someMoment(random);
    const answer = await this.admin(`/requests/${id}/revoke`);
    if (answer !== 200) throw new Error(`A revocation was refused with ${answer}.`);
    this.promises.revokedAt = Date.now();
  }

  /** Mostly during the scan, where a Stop has the most to prove. */
  private async someMoment(random: Random): Promise<Progress> {
    const isDuringScan = random.chance(0.8);
    const request = await this.until(
      (now) => !isDuringScan || now.state === 'running' || !isOpen(now),
    );
    await sleep(random.between(0, 1500));
    return request;
  }

  /** If the mail was lost, the admin sends another. Undefined if the request ended without one. */
  protected async mailedLink(kind: 'confirm' | 'stop', id: number): Promise<string | undefined> {
    do {
      const patientUntil = performance.now() + MAIL_PATIENCE_MS;
      while (performance.now() < patientUntil) {
        this.abandoned.throwIfAborted();
        const found = linksIn(this.deployment.lab.mail.mailTo(this.promises.email), kind);
        // The mails about two requests read alike.
        const own = found.length > 0 ? await this.persist(() => this.linksOf(id)) : [];
        const link = found.find(({ token }) => own.includes(sha256(token)));
        if (link) return link.url;
        await sleep(150);
      }
      await this.admin(`/requests/${id}/resend`);
    } while (isOpen(await this.untilOf(id)) || (kind === 'stop' && this.promises.standing));
    return undefined;
  }

  private async linksOf(id: number): Promise<string[]> {
    const rows = await this.deployment.query('select hash from links where request_id = ?', id);
    return rows.map(({ hash }) => hash);
  }

  private admin(path: string, input?: object): Promise<number> {
    return this.persist(() => this.deployment.admin(path, input));
  }

  /** The latest request, once it fits. */
  private until(fits: (request: Progress) => boolean = () => true): Promise<Progress> {
    return this.untilFound((all) => all.slice(-1).find(fits));
  }

  protected untilOf(
    id: number,
    fits: (request: Progress) => boolean = () => true,
  ): Promise<Progress> {
    return this.untilFound((all) => all.find((each) => each.id === id && fits(each)));
  }

  protected async untilFound(find: (all: Progress[]) => Progress | undefined): Promise<Progress> {
    for (;;) {
      this.abandoned.throwIfAborted();
      const request = find(await this.board.look(this.promises.email));
      if (request) return request;
    }
  }

  protected async persist<T>(action: () => Promise<T>): Promise<T> {
    for (;;) {
      this.abandoned.throwIfAborted();
      try {
        return await action();
      } catch (error) {
        this.lastFailure = error.message.slice(0, 200);
        await sleep(300);
      }
    }
  }
}
