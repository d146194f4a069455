import type { CareDocument } from '../../platform/tables/care-document';
import type { Logo } from '../report/logo';

// A report is composed without these two, so that one logo can be stored for many reports, and a
// note can be changed without reading a month of checks again.

export function withLogo(document: CareDocument, logo: Logo | undefined): CareDocument {
  const image = logo ? { type: logo.type, base64: logo.bytes.toString('base64') } : null;
  return { ...document, agency: { ...document.agency, logo: image } };
}

export function withNote(document: CareDocument, text: string | null): CareDocument {
  return { ...document, note: { ...document.note, text: text?.trim() ? text.trim() : null } };
}
