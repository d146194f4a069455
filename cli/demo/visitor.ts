import { Parser } from 'htmlparser2';

export interface VisitedPage {
  url: string;
  html: string;
}

/** Plays a customer's browser, so that the demo goes through the real pages. */
export async function visit(url: string, form?: Record<string, string>): Promise<VisitedPage> {
  const answer = await fetch(url, form && { method: 'POST', body: new URLSearchParams(form) });
  if (!answer.ok) throw new Error(`The demo's own service answered ${answer.status}.`);
  return { url: answer.url, html: await answer.text() };
}

export function hiddenFieldsOf(page: VisitedPage): Record<string, string> {
  return fieldsOf(page, ({ type }) => type === 'hidden');
}

export function tickedFieldsOf(page: VisitedPage): Record<string, string> {
  return fieldsOf(page, ({ type, checked }) => type === 'checkbox' && checked !== undefined);
}

/** Where two forms have a field of one name, the first form's counts: that is the page's main one. */
function fieldsOf(
  { html }: VisitedPage,
  isWanted: (attributes: Record<string, string>) => boolean,
): Record<string, string> {
  const fields: Record<string, string> = {};
  new Parser({
    onopentag(_tag, attributes) {
      const { name, value = '' } = attributes;
      if (name && isWanted(attributes)) fields[name] ??= value;
    },
  }).end(html);
  return fields;
}
