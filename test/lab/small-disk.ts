import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A file system of its own, which can really fill. Only the lab's namespace may mount one. */
export class SmallDisk {
  readonly folder = mkdtempSync(join(tmpdir(), 'disk-'));

  constructor(private readonly bytes: number) {
    execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${bytes}`, 'none', this.folder]);
  }

  fill(): void {
    try {
      writeFileSync(join(this.folder, 'filler'), Buffer.alloc(this.bytes), { flag: 'a' });
    } catch (error) {
      if (error.code !== 'ENOSPC') throw error;
    }
  }

  makeRoom(): void {
    rmSync(join(this.folder, 'filler'), { force: true });
  }

  remove(): void {
    execFileSync('umount', ['--lazy', this.folder]);
  }
}
