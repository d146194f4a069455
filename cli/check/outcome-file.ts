import { closeSync, readSync, writeFileSync } from 'node:fs';
import { openScratchFile } from '../../runtime/scratch-file';
import type { LocalOutcome } from '../../worker/local/checker';

/** Holds a list's outcomes on disk until they are printed, so that a longer list takes no more memory. */
export class OutcomeFile {
  private readonly descriptor = openScratchFile();
  private readonly places = new Map<string, { start: number; length: number }>();
  private size = 0;

  write(target: string, outcome: LocalOutcome): void {
    const bytes = Buffer.from(JSON.stringify(outcome));
    writeFileSync(this.descriptor, bytes);
    this.places.set(target, { start: this.size, length: bytes.length });
    this.size += bytes.length;
  }

  read(target: string): LocalOutcome {
    const place = this.places.get(target);
    if (place === undefined) throw new Error(`${target} has no outcome`);
    const bytes = Buffer.alloc(place.length);
    readSync(this.descriptor, bytes, 0, place.length, place.start);
    return JSON.parse(bytes.toString()) as LocalOutcome;
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
