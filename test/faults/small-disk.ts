import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { Spool } from '../../worker/supervisor/spool';
import type { Lab } from '../lab/lab';

const SIZE = 4 * 1024 * 1024;

/** A small file system of its own for a spool, mounted inside the lab, so that it can really fill. */
export class SpoolDisk {
  readonly spool: Spool;
  private readonly filler: string;

  constructor(lab: Lab) {
    const folder = mkdtempSync(`${lab.folder}/disk-`);
    execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${SIZE}`, 'none', folder]);
    lab.onStop(() => execFileSync('umount', ['--lazy', folder]));
    this.spool = new Spool(`${folder}/spool`);
    this.filler = `${folder}/filler`;
  }

  fill(): void {
    try {
      writeFileSync(this.filler, Buffer.alloc(SIZE), { flag: 'a' });
    } catch (error) {
      if (error.code !== 'ENOSPC') throw error;
    }
  }

  makeRoom(): void {
    rmSync(this.filler, { force: true });
  }
}
