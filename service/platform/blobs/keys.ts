import { randomHex } from '../../../plugin/contract/hashing';

export const VARIANTS = ['original', 'thumbnail', 'report'] as const;
export type Variant = (typeof VARIANTS)[number];

const KEY = /^([0-9a-f]{32}\.[a-z]{2,4})(?:\.thumbnail|\.report)?$/;

/** Only an image has copies. */
export function variantsOf({ image }: { image: number }): readonly Variant[] {
  return image ? VARIANTS : ['original'];
}

export function newDiskName(extension: string): string {
  return `${randomHex(32)}.${extension}`;
}

export function keyOf(diskName: string, variant: Variant): string {
  // A key becomes a path, so not even a stored row is trusted to hold a good name.
  if (diskNameOf(diskName) !== diskName) throw new Error('That is not the disk name of an upload.');
  return variant === 'original' ? diskName : `${diskName}.${variant}`;
}

/** Undefined for a key that we would not have made. */
export function diskNameOf(key: string): string | undefined {
  return KEY.exec(key)?.[1];
}
