import type { Socket } from 'node:net';
import type { NetworkObstacle } from '../channel';
import type { AddressLimits } from './address-limits';
import { ADMISSION_EXPIRED, PROTOCOL_VIOLATION, RunFailure } from './failure';
import { demandFresh, type Guard, type Permit } from './guard';
import { findDestinations } from './network/destination';
import { Dialling, obstacleOfSocket } from './network/dialling';
import type { Network } from './network/network';
import type { Pacer } from './pacer';
import type { Release } from './slots';

/** Room for a TLS handshake and one GET with the longest address. */
const MAX_SENT_BYTES = 16 * 1024;
/** A silent site is given up this long before the deadline, so the scanner can still report it. */
const REPORTING_TIME_MS = 500;
/** A site that the scanner kept waiting for longer has not had its time to answer in. */
const MAX_OWN_DELAY_MS = 1000;
/** Shorter silences make no site slow, and are not worth a message. */
const NOTABLE_SILENCE_MS = 100;

/** What a run's requests go through. */
export interface SiteAccess {
  guard: Guard;
  network: Network;
  pacer: Pacer;
  limits: AddressLimits;
  spacingMs: number;
  /** On one connection. */
  maxReceivedBytes: number;
  /** A control check spends its admission even when there is nowhere to connect to. */
  admitsUnresolved: boolean;
}

export interface SiteListener {
  opened(): void;
  /** The site took this long over the bytes that follow. */
  silence(ms: number): void;
  bytes(bytes: Buffer): void;
  /** What to wait for before reading on, if the scanner has fallen behind. */
  backlog(): Promise<void> | null;
  ended(obstacle: NetworkObstacle | null): void;
}

/** One admitted connection to a site, from the pause before it until the scanner closes it. */
export class SiteRequest {
  private state: 'opening' | 'open' | 'ended' = 'opening';
  private dialling: Dialling | null = null;
  private release: Release = () => undefined;
  private socket: Socket | null = null;
  private timers: NodeJS.Timeout[] = [];
  private sent = 0;
  private received = 0;
  /** When the connection opened, or bytes last passed in either direction. */
  private stirredAt = 0;
  /** How long the site has waited for the scanner, which a busy machine may starve. */
  private ownDelayMs = 0;

  constructor(
    private readonly access: SiteAccess,
    private readonly origin: URL,
    private readonly listener: SiteListener,
  ) {}

  get isOpening(): boolean {
    return this.state === 'opening';
  }

  /** Throws a RunFailure when the request is not admitted. */
  async open(delayMs: number): Promise<void> {
    const { guard, network, pacer, limits, spacingMs, admitsUnresolved } = this.access;
    const host = this.origin.hostname;
    await guard.waitUntil(pacer.quietAt(host, Math.max(spacingMs, delayMs)));
    const found = await findDestinations(network.resolver, host, guard.signal);
    if (!Array.isArray(found)) {
      if (admitsUnresolved) await guard.admit(host);
      this.end(found);
      return;
    }
    this.release = await limits.takeConnection(found, guard.signal);
    try {
      guard.signal.throwIfAborted();
      this.dial(found, await guard.admit(host));
    } catch (error) {
      this.release();
      throw error;
    }
  }

  write(bytes: Buffer): void {
    this.sent += bytes.length;
    if (this.isOpening || this.sent > MAX_SENT_BYTES) throw new RunFailure(PROTOCOL_VIOLATION);
    this.ownDelayMs += this.stir();
    this.socket?.write(bytes);
  }

  close(): void {
    for (const timer of this.timers) clearTimeout(timer);
    this.hangUp();
  }

  private dial(addresses: string[], permit: Permit): void {
    const { guard, network } = this.access;
    guard.signal.throwIfAborted();
    demandFresh(permit);
    const { connectBy: dialBy, finishBy, closeBy = finishBy } = permit;
    const port = this.origin.protocol === 'https:' ? 443 : 80;
    this.dialling = new Dialling(
      network,
      { addresses, port, dialBy },
      { connected: (socket) => this.relay(socket), failed: (obstacle) => this.end(obstacle) },
    );

    const until = (moment: number): number => Math.max(0, moment - performance.now());
    const giveUp = (): void => {
      if (this.ownDelayMs <= MAX_OWN_DELAY_MS + closeBy - finishBy)
        this.end({ reason: 'timeout', detail: '' });
      else if (this.state === 'open') guard.abort('request_deadline_exceeded');
    };
    this.timers = [
      setTimeout(giveUp, until(finishBy - REPORTING_TIME_MS)),
      setTimeout(() => guard.abort('request_deadline_exceeded'), until(closeBy)),
    ];
  }

  private relay(socket: Socket): void {
    const { maxReceivedBytes } = this.access;
    this.socket = socket;
    this.state = 'open';
    this.stir();
    socket.on('data', (bytes: Buffer) => {
      const silenceMs = this.stir();
      if (silenceMs >= NOTABLE_SILENCE_MS) this.listener.silence(silenceMs);
      this.received += bytes.length;
      if (this.received > maxReceivedBytes) this.end({ reason: 'bad_response', detail: '' });
      else if (this.state === 'open') this.listener.bytes(bytes);
      const backlog = this.listener.backlog();
      if (backlog === null) return;
      socket.pause();
      void backlog.then(() => {
        this.ownDelayMs += this.stir();
        socket.resume();
      });
    });
    socket.on('end', () => this.end(null));
    socket.on('error', (error) => this.end(obstacleOfSocket(error)));
    this.listener.opened();
  }

  /** Gives the time since the last call. */
  private stir(): number {
    const before = this.stirredAt;
    this.stirredAt = performance.now();
    return this.stirredAt - before;
  }

  private end(obstacle: NetworkObstacle | null): void {
    if (this.state === 'ended') return;
    // An address that was never tried may work, so the failure is not the site's.
    const isOurFault = this.dialling?.isUnfinished === true;
    this.hangUp();
    if (isOurFault) this.access.guard.abort(ADMISSION_EXPIRED);
    else this.listener.ended(obstacle);
  }

  private hangUp(): void {
    this.state = 'ended';
    if (this.dialling === null) return;
    this.dialling.cancel();
    this.socket?.destroy();
    this.dialling = this.socket = null;
    this.release();
    this.access.pacer.noteEnd(this.origin.hostname);
  }
}
