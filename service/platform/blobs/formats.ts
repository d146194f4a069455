import { ActionRefusal } from '../refusal';
import { phrased } from '../language/phrased';

/** A file may carry any extension of its kind: people save a JPEG as .png, and RTF as .doc. */
export type Kind = 'image' | 'scan' | 'pdf' | 'office' | 'text';

export interface Format {
  extension: string;
  kind: Kind;
  type: string;
}

const OPEN_XML = 'application/vnd.openxmlformats-officedocument';
const OPEN_DOCUMENT = 'application/vnd.oasis.opendocument';

// Nothing that a browser runs, and no archive, which could hold anything.
const TYPES: Record<Kind, Record<string, string>> = {
  image: {
    jpg: 'image/jpeg',
    jpeg: 'image/jpeg',
    png: 'image/png',
    gif: 'image/gif',
    webp: 'image/webp',
  },
  pdf: { pdf: 'application/pdf' },
  // What scanners and phones make of a letter. These are kept as they are, and never decoded.
  scan: { tif: 'image/tiff', tiff: 'image/tiff', heic: 'image/heic' },
  office: {
    doc: 'application/msword',
    docx: `${OPEN_XML}.wordprocessingml.document`,
    odt: `${OPEN_DOCUMENT}.text`,
    rtf: 'application/rtf',
    xls: 'application/vnd.ms-excel',
    xlsx: `${OPEN_XML}.spreadsheetml.sheet`,
    ods: `${OPEN_DOCUMENT}.spreadsheet`,
    ppt: 'application/vnd.ms-powerpoint',
    pptx: `${OPEN_XML}.presentationml.presentation`,
    odp: `${OPEN_DOCUMENT}.presentation`,
    msg: 'application/vnd.ms-outlook',
  },
  text: {
    txt: 'text/plain',
    md: 'text/plain',
    log: 'text/plain',
    csv: 'text/csv',
    eml: 'message/rfc822',
  },
};

const FORMATS: Format[] = Object.entries(TYPES).flatMap(([kind, types]) =>
  Object.entries(types).map(([extension, type]) => ({ extension, kind: kind as Kind, type })),
);

export function extensionsFor(imagesOnly: boolean): string[] {
  return FORMATS.filter(({ kind }) => !imagesOnly || kind === 'image').map(
    ({ extension }) => extension,
  );
}

export function formatOf(extension: string | undefined): Format | undefined {
  return FORMATS.find((format) => format.extension === extension);
}

/** The format that a name claims, if the rules allow it. */
export function claimedFormat(name: string, imagesOnly: boolean): Format {
  const extension = /\.([a-z0-9]{1,10})$/i.exec(name)?.[1]?.toLowerCase();
  const allowed = extensionsFor(imagesOnly);
  const format = formatOf(extension);
  if (format && allowed.includes(format.extension)) return format;

  throw new ActionRefusal(
    'file_type_not_allowed',
    phrased(extension ? 'refusal.file_type' : 'refusal.no_extension', {
      extension: extension ?? '',
      allowed: allowed.join(', '),
    }),
    'file',
  );
}
